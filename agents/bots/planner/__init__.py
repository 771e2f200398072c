"""Barata's player: a strategy agent sets goals, and economy and military agents plan for them.

The `bot` asks `strategy`, `command`, `military` and `economy` in turn. It remembers an `influence`
map, `command` searches for a `schedule` of marches, and `trading` prices the economy's sales.
"""
