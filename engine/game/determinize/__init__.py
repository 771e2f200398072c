"""Determinization: whole worlds that agree with what one player knows. Begin at `build.py`."""
