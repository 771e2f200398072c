"""The environments: `BatchEnv`, and thin adapters over it.

- `batch`: many games at once, as arrays.
- `single_agent`: a batch with one learner in each game, against bots.
- `many_sides`: batches in which the trainer plays several sides of each game, or all.
- `options`: the keywords that every environment takes.
- `steps`: the arrays that a step returns.
- `rewards`: the outcome, the shaping and weights for counters.
- `registry`: the ids for `gymnasium.make` and `pettingzoo.make`.
- `sides`: who sits where around one agent, here and in evaluations.
- `expert`: what a bot would do in the learner's seats, for imitation.
- `adapters/`: a module each for Gymnasium, PettingZoo and Stable-Baselines3.
- `text/`: a game in words, for language models.
- `_core/`: the private workings.
"""
