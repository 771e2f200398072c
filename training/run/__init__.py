"""What a run is to do, and what it keeps.

Its `plan` holds PPO's `settings`, and its `setup` the agents and the network that the plan names.
Its `folder` holds its policy and its `checkpoints`.
"""
