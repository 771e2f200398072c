"""A veteran that takes part in politics.

The `bot` weighs its `situation`, and turns to `diplomacy`, `campaigns` and its `economy`.
"""
