"""Verifying names the first step that no longer plays as it was recorded."""

import copy
import re

import pytest
from support.recordings import BRAWL, brawl_replay, replay_of, transcribed

from fiefdom import InputError, Replay, load_scenario, orders
from fiefdom.viewer.replays.verification import first_difference


def under_other_rules(replay, overrides):
    """As if the engine had changed since the game was played."""
    scenario = load_scenario(replay.header.scenario, overrides).model_dump(mode="json")
    return Replay(replay.header.model_copy(update={"scenario": scenario}), replay.tables)


def test_a_changed_rule_shows_at_the_first_step_that_it_touches():
    world = transcribed(load_scenario(BRAWL), 0)
    for step in range(9):
        world.step({1: "train:lord:1"} if step == 5 else {})
    replay = under_other_rules(replay_of(world), {"game.units.lord.cost.gold": 101})
    difference = first_difference(replay)
    assert difference.step == 6
    stock = 1000 + 6 * 20 - 100
    assert difference.what == (
        f"stocks, tile {world.view(1).city.place}: "
        f"stock was {{'gold': {stock}}}, and is now {{'gold': {stock - 1}}}"
    )
    assert replay.knowledge(1, 6).cities[0].stock == {"gold": stock}


def test_a_game_that_now_ends_sooner_differs_where_it_ends():
    assert first_difference(under_other_rules(brawl_replay(), {"ending.steps": 7})).step == 7


def test_an_exact_order_that_is_now_refused_is_a_difference():
    world = transcribed(load_scenario(BRAWL), 0)
    world.order(0, orders.Train(city=world.view(0).city.place, unit="lord", count=9))
    world.step()
    dearer = under_other_rules(replay_of(world), {"game.units.lord.cost.gold": 200})
    assert first_difference(dearer).step == 1


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("armies", "arrival_second"),
        ("reports", "wall_after"),
        ("journal", "amount"),
        ("standings", "income"),
    ],
)
def test_an_edited_row_is_found(table, column):
    replay = copy.deepcopy(brawl_replay())
    replay.tables[table][column][-1] += 1
    difference = first_difference(replay)
    assert difference.step == replay.tables[table]["step"][-1]
    assert re.match(f"{table}, .*: {column} was", difference.what)


def test_an_edited_ranking_is_found():
    replay = copy.deepcopy(brawl_replay())
    replay.header.players[0] = replay.header.players[0].model_copy(update={"outcome": 0.123})
    assert first_difference(replay).step == replay.header.steps


def test_a_scenario_that_no_longer_loads_can_be_shown_but_not_verified():
    header = brawl_replay().header
    old = header.model_copy(update={"scenario": header.scenario | {"weather": "rain"}})
    replay = Replay(old, brawl_replay().tables)
    assert replay.cities(9) == brawl_replay().cities(9)
    with pytest.raises(InputError, match=r"cannot play the replay's scenario.*weather"):
        first_difference(replay)


def test_a_replay_cannot_name_another_file_as_its_scenario():
    header = brawl_replay().header.model_copy(update={"scenario": {"extends": str(BRAWL)}})
    with pytest.raises(InputError, match="cannot play the replay's scenario"):
        first_difference(Replay(header, brawl_replay().tables))


def test_a_scenario_with_other_seats_is_refused():
    with pytest.raises(InputError, match="not those of its scenario"):
        first_difference(under_other_rules(brawl_replay(), {"players": 2}))
