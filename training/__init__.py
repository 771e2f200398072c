"""Masked PPO, from a preset to a saved policy.

- `ppo`: the call `train`. `exploiting` is that call, turned on one agent.
- `learner`: the algorithm. It improves a `trainee` with `muon` and `rule_scaling`, as its
  `schedules` say, and `checks` pick the best of its `versions`. `callbacks` store the run and show
  its progress.
- `sizing`, `devices`, `ranks`: how many games it plays at once, on what, and in which processes.
- `rollouts/`: playing the games that it learns from.
- `run/`: what a run is to do, and what it keeps.
"""
