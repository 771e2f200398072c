"""Worlds, and their contents as Python values.

- `world`: one game, and `worlds`: many in one array. `exclusive` keeps a second thread out
- `values`, `view_values`, `political_values`, `knowledge`, `history`, `atlas`: what Python is shown
- `calculator`: one battle with no world
- `determinize`: worlds sampled from what a player knows
- `storage`: saved worlds
"""
