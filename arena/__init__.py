"""Matches, evaluation and tournaments."""
