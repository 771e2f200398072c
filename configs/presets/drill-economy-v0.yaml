description: For the drills, whose games are short and whose goals give the shaping.
extends: duel

network: {hidden: [64, 64]}
num_envs: 256
n_steps: 64
batch_size: 2048
vf_coef: 0.5
learning_rate: 0.002
final_learning_share: 0.1
gamma: 0.995
gae_lambda: 0.95
ent_coef: 0.03  # with less, a raider settles on the nearest city before it learns to read walls
final_entropy_share: 0.1
reward: shaped
growth_weight: 0
anchor: {after_steps: null}
