description: For the drills, whose games are short and whose goals give the shaping.
extends: duel

n_steps: 64
learning_rate: 0.002
gamma: 0.995
gae_lambda: 0.95
ent_coef: 0.03  # with less, a raider settles on the nearest city before it learns to read walls
reward: shaped
growth_weight: 0
