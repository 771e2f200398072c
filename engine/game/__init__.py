"""Worlds, and their contents as Python values.

- `world`: one game, and `worlds`: many in one array. `exclusive` keeps a second thread out
- `values`, `view_values`, `knowledge`, `history` and `atlas`: what a world shows Python
- `calculator`: one battle with no world
- `determinize`: worlds sampled from what a player knows
- `storage`: saved worlds
"""
