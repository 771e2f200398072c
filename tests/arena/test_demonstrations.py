from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fiefdom
from fiefdom import InputError
from fiefdom.envs.adapters.gym import GymEnv

SHORT = {"ending.steps": 200}


@pytest.mark.slow
def test_demonstrations_are_what_an_environment_gives_for_the_same_actions():
    shown = fiefdom.demonstrations("rule", "duel", "random", 3, 5, overrides=SHORT)
    env = GymEnv("duel", "random", overrides=SHORT)
    assert shown.starts[-1] == len(shown.actions)
    for game, (first, last) in enumerate(pairwise(shown.starts)):
        seen, info = env.reset(seed=int(shown.seeds[game]))
        for row in range(first, last):
            assert_array_equal(shown.observations[row], seen)
            assert_array_equal(shown.masks[row], info["action_mask"])
            seen, reward, done, _, info = env.step(shown.actions[row])
            assert (reward, done) == (shown.rewards[row], row == last - 1)
        assert (info["outcome"], info["illegal_actions"]) == (shown.outcomes[game], 0)


@pytest.mark.parametrize("bot", ["random", "rule", "veteran"])
def test_a_bot_advises_what_it_would_play_in_the_seat(bot):
    shown = fiefdom.demonstrations(bot, "duel", "rule", 1, 2)
    seed, env = int(shown.seeds[0]), GymEnv("duel", "rule")
    env.reset(seed=seed)
    for action in shown.actions:
        env.step(action)
    game = fiefdom.match(np.roll([bot, "rule"], seed % 2).tolist(), "duel", seed)
    assert env.world.digest() == game.world.digest()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"games": 10**6}, "past the limit of 4"),
        ({"games": 0}, "games is a whole number"),
        ({"seed": -1}, "a seed is"),
        ({"reward": "dense"}, "reward"),
        ({"overrides": {"ending.steps": None}}, "no step limit"),
    ],
)
def test_bad_input_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        fiefdom.demonstrations("rule", **changes)
