"""The parts of `speed.py`. Each measure is a function that yields rows of its table."""
