"""The benchmark: one score, against a fixed ladder of opponents, on seeds that are kept for it.

`running` plays one of the `protocols`, and gives its `scores` as `results`, with any `breaches`.
"""
