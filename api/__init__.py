"""Fiefdom."""
