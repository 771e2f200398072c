"""Replays: recording a game, its file, reading any step of it, and playing it again.

- A `replay` is a `header` and `tables`. `state` reads one step of it, with the geometry of `grids`.
- The `recorder` plays an `action_log` again, and takes `snapshots`, `terrain` and `policies`.
- `files` stores it and `checks` what is read, `folders` numbers many, and `verification` replays.
"""
