"""`BatchEnv` and the thin Gymnasium, PettingZoo and SB3 adapters over it."""
