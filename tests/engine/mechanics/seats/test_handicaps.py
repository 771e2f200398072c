"""A handicap scales what one seat's cities produce. The tiny mill gives 3,600 wood an hour."""

import pytest
from support.tiny import A, B, C, city, conquer, found, recruit, tiny_world

from fiefdom import ConfigError, World, load_scenario
from fiefdom.agents.bots.veteran.estimates import rival_income
from fiefdom.engine.game.view_values import look

UNEVEN = {"handicaps": {0: {"income": 1.1}, 2: {"income": 0.333}}}


def wood(world):
    return [city(world, place).income["wood"] for place in (A, B, C)]


def test_it_scales_its_own_seats_income_and_rounds_down():
    world = tiny_world(UNEVEN)
    assert wood(world) == [3960, 3600, 1198]
    assert world.view(0).income == 3960 + 1980
    world.advance(100)
    assert city(world, A).stock == {"wood": 1110, "iron": 1055}
    assert city(world, found(world, A, (6, 5))).income == city(world, A).income


def test_upkeep_is_not_scaled():
    world = tiny_world(UNEVEN | {"game.units.axe.upkeep.wood": 100})
    recruit(world, A, axe=5)
    assert city(world, A).income["wood"] == 3960 - 500


def test_it_is_exact_for_the_largest_output():
    most = 2**53 // 3600
    mill = {"production.wood": most, "bonus_growth": 0}
    overrides = {f"game.buildings.mill.{key}": value for key, value in mill.items()}
    assert wood(tiny_world(overrides | {"handicaps.0.income": 9.999}))[0] == most * 9999 // 1000


def test_a_captured_city_takes_its_captors_and_keeps_it_in_a_file(tmp_path):
    world = tiny_world(UNEVEN)
    conquer(world, A, C)
    assert wood(world) == [3960, 3600, 3960]
    assert world.view(0).income == 2 * (3960 + 1980)
    world.save(tmp_path / "world")
    assert World.load(tmp_path / "world").digest() == world.digest()


def test_a_bot_guesses_a_rivals_income_by_the_rivals_handicap_and_not_its_own():
    worlds, index = tiny_world(UNEVEN).location
    view, a_step = look(worlds, index, 0)[0][0], 5400 / 360
    guesses = [rival_income(worlds.book.rules, view, view.targets[slot]) for slot in (0, 1)]
    assert guesses == pytest.approx([0.333 * a_step, a_step])


def test_a_seat_is_the_same_as_a_number_or_as_text_and_in_any_order():
    one = load_scenario("duel", {"handicaps": {1: {"income": 2}, 0: {"income": 3}}})
    other = load_scenario("duel", {"handicaps.0.income": 3, "handicaps.1.income": 2})
    assert one.digest == other.digest != load_scenario("duel").digest
    assert load_scenario(one, {"handicaps.1.income": 4}).handicaps[1].income == 4
    assert list(load_scenario(one, {"handicaps.1": None}).handicaps) == [0]


@pytest.mark.parametrize(
    ("handicaps", "fault"),
    [
        ({2: {"income": 1.1}}, r"handicaps\S*2\S*: seats are 0 to 1, not 2"),
        ({-1: {"income": 1.1}}, r"handicaps\S*-1\S*: is no seat"),
        ({"player_0": {"income": 1.1}}, r"handicaps.player_0: is no seat"),
        ({0: {"income": -1}}, r"income: should be greater than or equal to 0.01"),
        ({0: {"income": 11}}, r"income: should be less than or equal to 10"),
        ({0: {"income": float("nan")}}, r"income: should be a finite number"),
        ({0: {"incom": 2}}, r"did you mean 'income'"),
        ({0: 1.1}, r"handicaps\S*0\S*: should be a mapping"),
    ],
)
def test_a_bad_handicap_is_refused_by_name(handicaps, fault):
    with pytest.raises(ConfigError, match=fault):
        load_scenario("duel", {"handicaps": handicaps})
