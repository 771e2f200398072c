"""The keys of games and scenarios, and their checks.

`scenario` is the root, with `seats`, `terrain` and `frontier` for its parts. `game` has `buildings`
and `technologies` for its own. `game_checks` and `map_checks` test what spans several keys. `base`
holds what all settings classes share, and `numerals` reads numbers as people type them.
"""
