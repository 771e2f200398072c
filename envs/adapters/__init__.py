"""`BatchEnv` in the forms that Gymnasium, PettingZoo and Stable-Baselines3 ask for."""
