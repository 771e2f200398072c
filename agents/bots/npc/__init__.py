"""Engel's human-like player (2016): a strategy level over one decision maker for each town."""
