"""Whole worlds, built from what one player knows. `building.py` reads top to bottom."""
