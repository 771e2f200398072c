description: For the duel on a CPU. Every other preset starts from this one.

network: {hidden: [64, 64], activation: relu}  # of the actor, and of the critic beside it
num_envs: 256  # games played at once
n_steps: 128  # of each game between updates
batch_size: 8192  # steps in one gradient step
n_epochs: 1  # passes over each update's steps
optimizer: muon  # for the hidden layers, with Adam for the rest; or adam throughout
learning_rate: 0.004  # at the start
final_learning_share: 0.02  # the rate falls in a line to this share of it as the budget is spent
gamma: 0.995  # the discount, which the reward's shaping uses too
gae_lambda: 0.97  # upgrades and marches pay off dozens of steps later
clip_range: 0.2
ent_coef: 0.02  # the weight of the entropy bonus, at the start
final_entropy_share: 0.02  # it falls in a line to this share
vf_coef: 0.5  # the weight of the critic's loss
max_grad_norm: 0.5
reward: outcome  # or shaped
growth_weight: 2  # of a further reward: the rise in the logarithm of the learner's own worth
final_growth_share: 0.2  # it falls in a line to this share, and leaves the outcome to decide
forbid: ["downgrade:*"]  # actions that the policy never takes, in training or after it
threads: 1  # PyTorch's and the engine's; more than there are idle cores is much slower
checkpoint_seconds: 10  # the most training that a kill can lose

pool:  # for --self-play
  size: 20  # snapshots; the one with the lowest rating makes room for a new one
  live: 2  # of them take seats in new games, and are drawn anew with each snapshot
  snapshot_steps: 1000000

imitation:  # for --imitate
  cloning_steps: 4000000  # before PPO begins
  learning_rate: 0.012  # while it clones
  tether: 0.3  # PPO's first bonus for doing as the teacher would, in deviations of the advantage
  tether_steps: 8000000  # over which the bonus falls to nothing
