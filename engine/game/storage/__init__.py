"""Saved worlds: the file, and the checks that a loaded world must pass."""
