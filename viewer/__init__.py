"""Replays, and every way to show a game or a result.

- `replays/` records a game, and stores, reads and verifies it.
- `frames/` draws pictures, `text` prints a game, and `page/` makes the replay page from `web/`.
- `palette`, `terrain`, `goals` and `stored_scenario` hold what these share.
- `report` and `balance` fill `templates/` with results, and `triangles` draws a ternary plot.
"""
