"""The ways that a game ends, and the ranking."""

import pytest
from support.tiny import A, B, C, advance_to, build, conquer, found, give, recruit, send, tiny_world

from fiefdom import InputError
from fiefdom.orders import Attack, Upgrade


def ranking(world):
    return [(row.rank, row.outcome) for row in world.standings()]


def test_time_ends_a_game_with_points_deciding_and_equals_sharing_a_rank():
    world = tiny_world({"ending.steps": 10})
    build(world, B, wall=1)
    advance_to(world, 99)
    assert (world.ending, ranking(world)) == (None, [(None, 0)] * 3)
    world.advance(500)
    assert (world.ending, world.second, world.movers) == ("time", 100, [])
    assert ranking(world) == [(2, -0.5), (1, 1), (2, -0.5)]
    with pytest.raises(InputError, match="the game is over"):
        world.step()


def test_points_end_a_game_in_the_second_that_they_are_reached():
    world = tiny_world({"ending.points": 2})
    world.advance(3)
    for place in A, C, C:
        give(world, Upgrade(city=place, building="wall"))
    world.advance(500)
    assert (world.ending, world.second) == ("points", 43)
    assert ranking(world) == [(2, 0), (3, -1), (1, 1)]


def test_cities_founded_and_captured_end_a_game_and_outrank_points():
    world = tiny_world({"ending.cities_gained": 2})
    build(world, C, wall=3)
    conquer(world, A, B)
    assert not world.over
    found(world, A, (5, 4))
    assert (world.ending, ranking(world)) == ("cities_gained", [(1, 1), (3, -1), (2, 0)])


def test_enough_players_out_end_a_game():
    world = tiny_world({"ending.players_out": 1})
    conquer(world, A, B)
    assert (world.ending, ranking(world)) == ("players_out", [(1, 0.5), (3, -1), (1, 0.5)])


def test_the_last_player_wins_and_the_others_rank_by_when_they_fell():
    world = tiny_world()
    build(world, B, wall=3)
    conquer(world, A, B)
    assert ranking(world) == [(None, 0), (3, -1), (None, 0)]
    conquer(world, A, C)
    assert (world.ending, ranking(world)) == ("conquest", [(1, 1), (3, -1), (2, 0)])


def test_players_who_fall_in_one_second_share_a_rank():
    world = tiny_world()
    recruit(world, A, axe=2, lord=2)
    send(world, Attack, A, B, axe=1, lord=1)
    world.advance(20)
    advance_to(world, send(world, Attack, A, C, axe=1, lord=1))
    assert ranking(world) == [(1, 1), (2, -0.5), (2, -0.5)]


def test_a_player_who_is_out_sees_only_the_clock():
    world = tiny_world()
    conquer(world, A, B)
    seen = dict(zip(world.feature_names, world.observe(1).tolist(), strict=True))
    assert {name.partition(".")[0] for name, value in seen.items() if value} == {"clock"}
