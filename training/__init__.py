"""MaskablePPO, from a preset to a saved policy.

`ppo` is the call. It makes a `plan` from its arguments and `settings`, and keeps it in a folder of
`runs`. The `learner` updates on `rollouts`, with `muon` and in self-play a `league`, and the
`dashboard` shows how it goes.
"""
