"""Trained agents.

A `policy` plays with one of the shipped `networks` or a `user_network`, as its `architecture` says,
by compiled `inference` where it can, and picks its actions by `sampling`. It comes from a file of
`weights` or an `sb3_zip`. `champion` is the shipped policies.
"""
