"""Worlds in files: `saves` in `archives`, checked on loading by `ranges` and `invariants`."""
