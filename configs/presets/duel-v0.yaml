description: For the duel on a CPU. Every other preset starts from this one.

network:
  kind: shared  # or slots, mlp, memory or conv; --network also takes a class of your own
  hidden: [128, 128]
  activation: relu
  slot_units: 32  # of the scorer that rival slots share, in slots, memory and conv
  memory_units: 64  # in memory
  channels: 16  # in conv
  map_radius: 7  # of the planes that conv sees
num_envs: auto  # seats played at once, by all processes together; auto goes by the seats and memory
learner_seats: auto  # of each game, without --self-play; auto is 1, or a quarter of more than 8
n_steps: 128  # of each game between updates
batch_size: 8192  # choices in one gradient step
n_epochs: 1  # passes over each update's choices
advantage_share: 1  # it learns from this share of them, whose advantages are the largest
sequence_steps: 16  # turns that a gradient goes back through, in a network with memory
precision: auto  # of products: float32 or bfloat16; auto takes bfloat16 where the processor has it
optimizer: muon  # for the hidden layers, with Adam for the rest; or adam throughout
learning_rate: 0.008  # at the start
final_learning_share: 0.02  # the rate falls in a line to this share of it as the budget is spent
gamma: 0.997  # the discount for a step of the clock, which the reward's shaping uses too
gae_lambda: 0.99  # upgrades and marches pay off far later; at 0.9 it learns next to nothing
clip_range: 0.2
ent_coef: 0.01  # the weight of the entropy bonus, at the start
final_entropy_share: 0.1  # it falls in a line to this share
vf_coef: 1.5  # the weight of the critic's loss
max_grad_norm: 0.5
reward: outcome  # or shaped
growth_weight: 2  # of a further reward: the rise in the logarithm of the learner's own worth
final_growth_share: 0.2  # it falls in a line to this share, and leaves the outcome to decide
aggression: 1  # loot and captures count in that worth by this, over the number of rivals, at first
team_spirit: 0  # in a game with alliances, each point of an ally's counts in that worth by this
forbid: ["downgrade:*"]  # actions that the policy never takes, in training or after it
average_rate: 0.02  # how far each update moves the average of the weights towards them
checks: 10  # on held-out games, at most, spread over the budget; with 0, the last average is kept
threads: 1  # of each process; more in all than there are idle cores is much slower
checkpoint_seconds: 10  # the most training that a kill can lose

pool:  # for --self-play
  share: 0.15  # of the seats go to snapshots and to any opponents
  majority_share: 0  # of the games are seated otherwise: one of those has most of the sides
  size: 40  # snapshots; the one with the lowest rating makes room for a new one
  live: 1  # of them take seats in each process's new games, and are drawn anew every few games
  snapshot_steps: 5000000
  exploiter_share: 0.1  # of the seats go to an exploiter, which learns only to beat the learner
  exploiter_steps: 20000000  # of the run, after which it joins the pool and another begins

init:  # for --init
  schedule_start: 0.75  # the learning rate, entropy and growth start this far along their fall
  warm_up_steps: 1000000  # for the critic alone, and as many again for the rate to rise

anchor:  # an earlier policy that the learner stays near, so that it keeps what that one knew
  weight: 0.02  # of a penalty on its divergence (KL) from it. With --init, it is the starting policy
  after_steps: 40000000  # in other self-play, it is the average at this point; null is never

imitation:  # for --imitate
  cloning_steps: 4000000  # before PPO begins
  learning_rate: 0.012  # while it clones
  tether: 0.3  # PPO's first bonus for doing as the teacher would, in deviations of the advantage
  tether_steps: 8000000  # over which the bonus falls to nothing
  budget_share: null  # if given, both are hurried to end within this share of the budget
  schedule_end: 0.75  # after those steps, the rate, entropy, growth and aggression have fallen this far, at least
