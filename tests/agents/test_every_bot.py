"""What every shipped bot keeps to. Each plays one seat, and briefly: some think for long."""

import pickle

import pytest
from support.bots import QUICK_BOTS
from support.games import over_random_games

import fiefdom


def played(env, steps):
    """The digest after some steps in which the learners wait."""
    for _ in range(steps):
        if env.step(0 * env.seats).world_done[0]:
            break
    return env.world().digest()


@pytest.mark.slow
@pytest.mark.parametrize("name", QUICK_BOTS)
@over_random_games(5)
def test_a_bot_plays_any_game_legally(name, scenario, seed):
    agents = [name, *["random"] * (scenario.players - 1)]
    brief = {"ending.steps": 30, "cities_per_step": 1}
    game = fiefdom.match(agents, scenario, seed, overrides=brief)
    assert not any(seat.illegal_actions for seat in game.standings)


@pytest.mark.parametrize("name", QUICK_BOTS)
def test_a_bot_plays_on_as_before_once_its_game_has_been_pickled(name):
    env = fiefdom.BatchEnv("duel", 1, {1: name})
    env.reset(0)
    played(env, 15)
    assert played(pickle.loads(pickle.dumps(env)), 15) == played(env, 15)
