"""Players: where they start, their teams and turns, and how they finish."""
