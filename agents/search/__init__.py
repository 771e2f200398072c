"""Bots that plan by playing imagined worlds forward: `osla`, `mcts` and `rhea`."""
