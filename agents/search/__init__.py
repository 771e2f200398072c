"""Bots that plan by playing imagined worlds forward: `osla`, `mcts` and `rhea`.

They share `bot`, `parameters`, the forward `model`, its `moves` and its `evaluation`. An entrant's
digest holds the modules of its classes, so stored tournaments need those to stay where they are.
"""
