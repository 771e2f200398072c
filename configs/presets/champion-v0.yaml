description: For a long run that starts by imitating a bot. The shipped champions were made with it.
extends: duel

# Small steps, with the teacher at hand throughout. Without them the clone soon forgets what it
# seldom does, such as to conquer.
network: {hidden: [128, 128]}
n_steps: 64
batch_size: 4096
learning_rate: 0.003
final_learning_share: 0.1
ent_coef: 0.01
final_entropy_share: 0.1
gamma: 0.997
gae_lambda: 0.95
growth_weight: 1
imitation: {cloning_steps: 2000000, tether: 0.2, tether_steps: 20000000}
