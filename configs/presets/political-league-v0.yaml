description: For core-hours of self-play in a crowd with politics, after --init from a short run of league.
extends: league

num_envs: 4096
batch_size: 16384
learning_rate: 0.004
final_learning_share: 0.1
# One seat's choices move its outcome little, so the usual entropy bonus would outweigh them, and
# the usual discount and growth reward would favour an early boom that attackers then take.
ent_coef: 0.003
gamma: 1
gae_lambda: 0.98
growth_weight: 0.5
final_growth_share: 1
aggression: 0
pool: {share: 0.3, majority_share: 0.7, exploiter_share: 0}
init: {schedule_start: 0}
anchor: {weight: 0.005}
