"""Fibich's rule-directed player (section 3.9.2)."""
