"""`BatchEnv` in the forms that `gym`, `pettingzoo` and `sb3` ask for. They share `base`."""
