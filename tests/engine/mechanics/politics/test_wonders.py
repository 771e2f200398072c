"""The wonder: who knows of it, how it falls, and whom it ranks first."""

import pytest
from support.politics import ALLIANCES, FOUR, WONDER, D, ally, politics
from support.tiny import A, B, C, attack, build, city, conquer, give, tiny_world

from fiefdom import InputError, load_scenario
from fiefdom.orders import Upgrade

FAR = 14, 14


def ranks(world):
    return [standing.rank for standing in world.standings()]


def test_from_its_first_level_its_city_is_known_to_all_and_has_a_slot():
    world = tiny_world(WONDER | {"game.sight": 5, "slots.rivals": 2}, homes=(A, B, C, FAR))
    give(world, Upgrade(city=FAR, building="wonder"))
    world.advance(19)
    assert [one.place for one in world.view(0).rivals] == [C, B]
    world.advance(1)
    assert [one.place for one in world.view(0).rivals] == [C, FAR]
    assert [(one.place, one.owner, one.level) for one in politics(world, 0).wonders] == [
        (FAR, 3, 1)
    ]
    attack(world, A, FAR, axe=1, ram=2)
    assert [one.place for one in world.knowledge(0).rivals] == [C, B]


@pytest.mark.parametrize(("rams", "level"), [(1, 2), (3, 1), (9, 0)])
def test_each_two_rams_that_are_left_knock_a_level_down(rams, level):
    world = tiny_world(WONDER)
    build(world, C, wonder=2)
    attack(world, A, C, ram=rams)
    assert city(world, C).levels["wonder"] == level
    assert world.counters(0)["wonder_levels_rammed"] == 2 - level


def test_capture_takes_it_whole_and_the_captor_can_finish_it():
    world = tiny_world(WONDER)
    build(world, C, wonder=2)
    assert attack(world, A, C, ram=4, lord=1).captured
    assert [(one.owner, one.level) for one in politics(world, 1).wonders] == [(0, 2)]
    build(world, C, wonder=3)
    assert (world.ending, ranks(world)) == ("wonder", [1, 2, 3])
    assert world.counters(0)["wonders_captured"] == 1


@pytest.mark.parametrize(("wait", "expected"), [(140, [1, 2, 3, 4]), (139, [1, 3, 2, 4])])
def test_its_owner_is_first_then_allies_of_long_enough_standing_then_the_rest(wait, expected):
    world = tiny_world(WONDER | ALLIANCES, homes=FOUR)
    build(world, B, mill=2)
    build(world, C, mill=4, hall=3)
    ally(world, A, B)
    world.advance(wait)
    build(world, A, wonder=3)  # in 60 seconds
    assert (world.ending, ranks(world)) == ("wonder", expected)
    assert sum(standing.outcome for standing in world.standings()) == pytest.approx(0)


def test_two_wonders_in_one_second_both_win_and_points_order_each_group():
    world = tiny_world(WONDER | ALLIANCES, homes=(*FOUR, FAR))
    ally(world, A, C)
    build(world, FAR, mill=4, hall=3, farm=3)
    build(world, D, mill=2)
    for place in (A, D):
        build(world, place, wonder=2)
    for place in (A, D):
        give(world, Upgrade(city=place, building="wonder"))
    world.advance(20)
    assert ranks(world) == [2, 5, 3, 1, 4]


def test_a_team_shares_its_wonders_win():
    world = tiny_world(WONDER | {"teams": [2, 2]}, homes=FOUR)
    build(world, C, mill=4, hall=3)
    build(world, B, wonder=3)
    assert [standing.outcome for standing in world.standings()] == [1, 1, -1, -1]


def test_a_player_who_is_out_stays_behind_all_the_living():
    world = tiny_world(WONDER | ALLIANCES, homes=FOUR)
    ally(world, A, B)
    world.advance(200)
    conquer(world, C, B)
    build(world, A, wonder=3)
    assert ranks(world) == [1, 4, 2, 2]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"game.wonder.building": "wander"}, "did you mean 'wonder'"),
        (
            {
                "game.buildings.folly": WONDER["game.buildings.wonder"],
                "game.wonder.building": "folly",
            },
            "no nation has 'folly'",
        ),
        ({"game.buildings.wonder.start_level": 1}, "must be 0 for the wonder"),
        ({"game.buildings.wonder.housing": 5}, "no other role"),
        ({"starting_cities.won": {"seat": 0, "levels": {"wonder": 99}}}, "wonder"),
    ],
)
def test_a_wonder_that_makes_no_game_is_refused(overrides, message):
    with pytest.raises(InputError, match=message):
        load_scenario("council", overrides)
