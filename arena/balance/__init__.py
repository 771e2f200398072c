"""Whether a game is fair, varied and decisive.

`running` is the call. It plays each setting, takes `measures` of its games, and makes `tables` of
those and `findings` in words. `politics` tallies the use of politics as the games are played.
"""
