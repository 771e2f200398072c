"""Trained agents.

A `policy` comes from one of our `files` or an `sb3_zip`, and picks its actions by `sampling` what
its `model` gives. `shipped` is those that come with Fiefdom. By its `architecture`, a model is:

- `compiled`, and runs on `inference`, with no PyTorch; or
- a `torch_model`: one of the `networks` or a `user_network`, by `building` it from its `weights`.
"""
