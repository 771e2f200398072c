"""Tournaments: who plays whom, playing it, keeping the games and adding them up."""
