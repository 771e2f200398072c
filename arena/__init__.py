"""Matches and evaluation."""
