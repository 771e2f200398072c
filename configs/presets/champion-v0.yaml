description: For a long run that starts by imitating a bot, as the shipped champions did.
extends: duel

# Small steps, with the teacher at hand throughout. Without them the clone soon forgets what it
# seldom does, such as to conquer.
n_steps: 64
batch_size: 4096
learning_rate: 0.003
final_learning_share: 0.1
gae_lambda: 0.95
vf_coef: 0.5
growth_weight: 1
aggression: 0
imitation: {cloning_steps: 2000000, tether: 0.2, tether_steps: 20000000, schedule_end: 0}
