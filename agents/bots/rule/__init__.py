"""Fibich's rule-directed player (section 3.9.2): the `bot`, its `settings`, `growth` and `war`."""
