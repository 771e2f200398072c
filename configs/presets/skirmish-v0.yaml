description: For the skirmish, whose games are longer and cost more to step.
extends: duel

num_envs: 128
gamma: 0.998
