description: For the duel on a CPU. Every other preset starts from this one.

network: {hidden: [128, 128], activation: relu}  # of the actor, and of the critic beside it
num_envs: 256  # games played at once
n_steps: 64  # of each game between updates
batch_size: 2048  # steps in one gradient step
n_epochs: 2  # passes over each update's steps
learning_rate: 0.001  # Adam's, at the start
final_learning_share: 0.1  # the rate falls in a line to this share of it as the budget is spent
gamma: 0.997  # the discount, which the reward's shaping uses too
gae_lambda: 0.98  # upgrades and marches pay off dozens of steps later
clip_range: 0.2
ent_coef: 0.005  # the weight of the entropy bonus
vf_coef: 0.5  # the weight of the critic's loss
max_grad_norm: 0.5
reward: shaped  # or outcome
threads: 1  # PyTorch's and the engine's; more than there are idle cores is much slower
checkpoint_seconds: 10  # the most training that a kill can lose
