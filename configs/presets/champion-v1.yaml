description: For hours of the same on two cores, as champion-v1 had.
extends: league

network: {hidden: [192, 192]}
num_envs: 2048
batch_size: 16384
learning_rate: 0.006
ent_coef: 0.015
imitation: {schedule_end: 0}
pool: {snapshot_steps: 10000000, exploiter_steps: 40000000}
