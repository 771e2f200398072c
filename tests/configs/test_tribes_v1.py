"""`tribes-v1`: how it differs from `tribes`, and that the two stand side by side."""

import gymnasium as gym
import pytest
from typer.testing import CliRunner

import fiefdom
from fiefdom.cli.main import app
from fiefdom.orders import Downgrade, Upgrade

GAME = "tribes-v1"


def staged(**keys):
    return fiefdom.World(GAME, 0, overrides={"starting_cities": {"home": {"seat": 0} | keys}})


def test_defending_scouts_lose_nobody_to_scouts():
    armies = {"pathfinder": 100}, {"equites_legati": 10}
    old, new = (fiefdom.battle(game, *armies) for game in ("tribes", GAME))
    assert (old.defenders_lost, new.defenders_lost) == (
        {"equites_legati": 10},
        {"equites_legati": 0},
    )
    assert new.attackers_lost == {"pathfinder": round(100 * (200 / 3500) ** 1.5)}


@pytest.mark.parametrize(
    ("game", "army", "dead"),
    [
        (GAME, {"imperian": 1}, 1),  # with an attack of 70
        (GAME, {"imperian": 2}, 0),
        (GAME, {"theutates_thunder": 1}, 0),  # of 100
        ("tribes", {"imperian": 1}, 0),
    ],
)
def test_a_weak_unit_that_attacks_alone_dies_even_at_an_empty_city(game, army, dead):
    result = fiefdom.battle(game, army)
    assert (sum(result.attackers_lost.values()), result.attack_won) == (dead, not dead)


def test_a_field_of_level_0_yields_2_an_hour():
    world = staged(levels={"woodcutter": 1, "clay_pit": 0, "iron_mine": 0, "cropland": 0})
    world.order(0, Downgrade(city=world.view(0).city.place, building="woodcutter"))
    world.advance(world.scenario.step_seconds)
    assert world.view(0).city.income == dict.fromkeys(["wood", "clay", "iron", "crop"], 2)


def test_one_city_can_store_the_cost_of_the_wonders_last_level_and_win_by_it():
    wonder = fiefdom.load_game(GAME).buildings["wonder"]
    levels = {"warehouse": 20, "main_building": 10, "wonder": wonder.max_level - 1}
    last = wonder.at(wonder.max_level)
    world = staged(levels=levels, stock=last.cost)
    world.order(0, Upgrade(city=world.view(0).city.place, building="wonder"))
    world.advance(last.seconds)
    assert world.over
    assert world.standings()[0].outcome == 1


def test_cities_fall_in_spite_of_loyalty():
    game = fiefdom.match("rule", GAME)
    kinds = [entry.kind for entry in game.journal]
    assert kinds.count("loyalty_lowered") >= 3 * kinds.count("captured") // 2 > 0


def test_a_bare_name_means_v0_and_each_version_has_its_environment():
    assert fiefdom.load_scenario("tribes").game.name == "tribes-v0"
    for version in (0, 1):
        names = gym.make(f"fiefdom/Tribes-v{version}").unwrapped.action_names
        assert ("upgrade:wonder" in names) == bool(version)


def test_check_names_the_political_rules_of_a_game_that_has_any():
    old, new = (CliRunner().invoke(app, ["check", name]).stdout for name in ("tribes", GAME))
    assert "a valid scenario" in old
    assert "politics" not in old
    rules = "alliances, wonder, shipments, market, words, loyalty, protection, morale"
    assert new.endswith(f"; politics: {rules}\n")
