"""Rounds, steps and the current city."""

import pytest
from support.tiny import A, B, city, found, recruit, send, tiny_world

from fiefdom import InputError
from fiefdom.orders import Attack

D, E = (5, 4), (4, 5)


def empire(cities_per_step):
    """Player 0 has the cities A, D and E, and a step is about to begin at second 10."""
    world = tiny_world({"cities_per_step": cities_per_step})
    found(world, A, D)
    found(world, A, E)
    recruit(world, B, axe=10)
    return world


def rounds(world, count):
    played = []
    for _ in range(count):
        played.append((world.second, world.view(0).city.place, len(world.movers)))
        world.step()
    return played


@pytest.mark.parametrize(
    ("cities_per_step", "expected"),
    [
        (1, [(10, A, 3), (20, D, 3), (30, E, 3), (40, A, 3)]),
        (2, [(10, A, 3), (10, D, 1), (20, E, 3), (20, A, 1)]),
        ("all", [(10, A, 3), (10, D, 1), (10, E, 1), (20, A, 3)]),
    ],
)
def test_cities_take_turns_and_the_clock_moves_when_none_are_left(cities_per_step, expected):
    assert rounds(empire(cities_per_step), 4) == expected


@pytest.mark.parametrize(("cities_per_step", "order"), [(1, [E, A, D]), ("all", [A, D, E])])
def test_a_city_newly_under_attack_is_next_unless_every_city_has_a_turn(cities_per_step, order):
    world = empire(cities_per_step)
    send(world, Attack, B, E, axe=1)
    assert [place for _, place, _ in rounds(world, 3)] == order


def test_a_player_with_no_turn_left_can_only_wait():
    world = empire(2)
    world.step()
    assert world.action_mask(1).nonzero()[0].tolist() == [0]
    world.step({0: "upgrade:farm", 1: "upgrade:farm"})
    assert (len(city(world, D).build_queue), len(city(world, B).build_queue)) == (1, 0)


def test_a_masked_action_is_a_wait():
    masked, waiting = tiny_world(), tiny_world()
    masked.step({0: "attack:rival0:raid"})
    waiting.step()
    assert masked.digest() == waiting.digest()


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({1: "upgrade:mil"}, "did you mean 'upgrade:mill'"),
        ({1: 9999}, "outside 0 to"),
        ({1: -1}, "outside 0 to"),
        ({1: 1.0}, "an integer or a name"),
        ({3: "wait"}, "a player is a number from 0 to 2"),
    ],
)
def test_a_malformed_action_raises_before_anything_changes(actions, message):
    world = tiny_world()
    with pytest.raises(InputError, match=message):
        world.step({0: "upgrade:mill"} | actions)
    assert world.digest() == tiny_world().digest()
