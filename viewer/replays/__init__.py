"""Replays: recording a game, its file, reading any step of it, and playing it again."""
