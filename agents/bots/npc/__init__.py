"""Engel's human-like player (2016): a strategy level over one decision maker for each town.

The `bot` reads its `settings` and `state`, and then its `strategy`. `attack` moves troops, and
`spending` ranks what it and `recruitment` propose. `fights` rates the units before play begins.
"""
