"""Replays: recording a game, its file, reading any step of it, and playing it again.

- A `replay` is a `header` and `tables`. `state` and `political_state` read one step, with `grids`.
- The `recorder` plays an `action_log` again, for `snapshots`, `terrain`, `politics` and `policies`.
- `files` stores it and `checks` what is read, `folders` numbers many, and `verification` replays.
"""
