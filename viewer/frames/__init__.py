"""Pictures of a game, for `render()` and for GIFs."""
