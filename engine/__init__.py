"""The game, with no RL library and no bot. Each package imports only those listed before it.

- `jit`: all that knows of Numba or LLVM, and nothing of the game
- `state`: what a world and its rules are made of
- `mechanics`: the rules, a module each
- `maps`: terrain, routes and growing maps
- `view`: what one player is shown
- `actions`: a module for each verb
- `features`: a view as numbers
- `round`: the step, and where Python calls it
- `tables`: a scenario turned into `Rules`
- `game`: worlds, and their contents as Python values
"""
