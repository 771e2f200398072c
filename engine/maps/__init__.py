"""Terrain and growing maps, which are compiled only for the games that have them.

- `generation`: a map from the seed
- `paths` and `sight`: routes and lines of sight, which each city keeps in its `route_cache`
- `growth`: how a map grows as players join, and `zones`: the land that is then laid
"""
