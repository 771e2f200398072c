"""Terrain: what each tile is made of, the routes across it, and the lines of sight over it."""
