"""What a learner could find out by counting rounds, every player is told."""

import pytest
from support.tiny import STEP, A, found, tiny_world

import fiefdom


def with_three_cities(**keys):
    world = tiny_world({"game.sight": 2} | keys)
    found(world, A, (4, 4))
    found(world, A, (4, 5))
    world.advance(STEP)
    return world


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "rounds"),
    [
        ({"cities_per_step": 1}, 1),
        ({"cities_per_step": 2}, 2),
        ({"cities_per_step": "all"}, 3),
        ({"cities_per_step": "all", "turns": "sequential"}, 3 + 1 + 1),
    ],
)
def test_every_player_is_told_the_rounds_of_a_step(keys, rounds, tmp_path):
    world = with_three_cities(**keys)
    for played in range(rounds):
        assert world.second == STEP
        world.save(tmp_path / "world")
        twins = world, fiefdom.World.load(tmp_path / "world"), world.knowledge(1).imagine(0)
        for told in (read(1) for one in twins for read in (one.view, one.knowledge)):
            assert (told.rounds_played, told.step_rounds) == (played, rounds)
        world.step()
    assert world.second == 2 * STEP


class Founder:
    def act_view(self, view):
        return "found:site0" if view.city_count < 3 else "wait"


def test_learners_among_bots_count_the_public_rounds_and_not_each_others(brawl):
    env = fiefdom.parallel_env(brawl, {2: Founder}, overrides={"cities_per_step": "all"})
    env.reset(seed=0)
    counts = []
    for _ in range(4):
        second, told, rounds = env.world.second, env.world.view(0).step_rounds, 0
        while env.world.second == second:
            env.step(dict.fromkeys(env.agents, 0))
            rounds += 1
        counts.append((told, rounds))
    assert counts == [(1, 1), (2, 2), (3, 3), (3, 3)]
