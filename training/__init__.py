"""Masked PPO, from a preset to a saved policy.

- `ppo`: the call `train`. `exploiting` is that call, turned on one agent.
- `settings`, `plan`, `setup`: what a run is to do, and the agents and network that it does it with.
- `sizing`, `devices`, `ranks`: how many games it plays at once, on what, and in which processes.
- `learner`: the algorithm. It plays `games`, keeps its choices in a `buffer`, and improves a
  `trainee` with `muon`, as its `schedules` say. In self-play a `league` says who sits where.
  `checks` pick the best policy, and `episodes` sums up the games.
- `checkpoints`, `runs`: what is stored, and where. `callbacks` store it, and show progress.
"""
