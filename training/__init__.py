"""MaskablePPO, from a preset to a saved policy."""
