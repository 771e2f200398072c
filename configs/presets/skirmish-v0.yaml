description: A starting point for the skirmish, whose games are longer. It is not tuned.
extends: duel

num_envs: 128
gamma: 0.998
