"""`fiefdom battle`, and Travian's published battles."""

import json

import pytest
from support.tiny import GAME, A, B, attack, build, recruit, tiny_world
from typer.testing import CliRunner

from fiefdom import InputError
from fiefdom.cli.main import app
from fiefdom.engine.game.calculator import battle

# From kirilloid's articles on Travian's blog, in 2023. The first two leave out the base defence.
#   https://blog.travian.com/ru/2023/09/game-secrets-combat-system-formulas-written-by-kirilloid/
#   https://blog.travian.com/2023/10/game-secrets-combat-bonuses-own-village-defense/
BARE = "--set combat.base_defence=0"
PUBLISHED = {
    f"--attackers imperian=100,legionnaire=50 --defenders phalanx=150 {BARE}": (
        {"imperian": 54, "legionnaire": 27},
        {"phalanx": 150},
    ),
    f"--attackers imperian=100 --defenders praetorian=100 --raid {BARE}": (
        {"imperian": 47},
        {"praetorian": 53},
    ),
    "--attackers phalanx=2": ({"phalanx": 0}, {}),
}


def run(options, game="tribes"):
    return CliRunner().invoke(app, f"battle --game {game} {options}".split())


@pytest.mark.parametrize("game", ["tribes", "tribes-v1"])
@pytest.mark.parametrize("options", PUBLISHED)
def test_travians_published_battles_come_out_to_the_unit(options, game):
    result = json.loads(run(f"{options} --json", game).stdout)
    assert (result["attackers_lost"], result["defenders_lost"]) == PUBLISHED[options]


def test_it_agrees_with_the_same_battle_in_a_world():
    attackers, defenders = {"axe": 120, "rider": 40, "ram": 10, "lord": 1}, {"spear": 7, "axe": 3}
    world = tiny_world()
    build(world, B, wall=3)
    recruit(world, B, **defenders)
    report = attack(world, A, B, **attackers)
    result = battle(GAME, attackers, defenders, wall=3)
    assert {unit: dead for unit, dead in result.attackers_lost.items() if dead} == (
        report.attackers_lost
    )
    assert result.attack_won == report.attack_won
    assert result.defenders_lost == report.defenders_lost
    assert report.attackers_lost


@pytest.mark.parametrize(
    ("nation", "factor"), [(None, 1.03), ("romans", 1.03), ("gauls", 1.025), ("teutons", 1.02)]
)
def test_the_wall_is_that_of_the_defenders_nation(nation, factor):
    result = battle("tribes", {"imperian": 600}, {"phalanx": 300}, defender_nation=nation, wall=20)
    share = ((300 * 40 + 10) * factor**20 / (600 * 70)) ** 1.5
    assert result.attackers_lost == {"imperian": round(600 * share)}


def test_a_large_battle_costs_its_winner_more():
    result = battle("tribes", {"imperian": 10_000}, {"phalanx": 10_000})
    share = (400_010 / 700_000) ** (2 * (1.8592 - 20_000**0.015))
    assert result.attackers_lost == {"imperian": round(10_000 * share)}


@pytest.mark.parametrize(
    ("attacker", "defender", "morale"),
    [(400, 100, 4**0.2), (100, 400, 1), (10_000, 100, 1.5), (12, 0, 4**0.2), (0, 0, 1)],
)
def test_morale_goes_by_the_players_points(attacker, defender, morale):
    points = f"--attacker-points {attacker} --defender-points {defender}"
    options = f"--attackers imperian=600 --defenders phalanx=300 {points} --json"
    result = json.loads(run(options, "tribes-v1").stdout)
    share = ((300 * 40 + 10) * morale / (600 * 70)) ** 1.5
    assert result["attackers_lost"] == {"imperian": round(600 * share)}
    assert (result["attacker_points"], result["defender_points"]) == (attacker, defender)


def test_the_table_shows_who_is_left_and_what_the_rams_did():
    lines = run("--attackers imperian=100 --attackers roman_ram=20 --wall 5").stdout.splitlines()
    assert lines[0] == "tribes-v0: the attack wins"
    assert lines[2].split() == ["attackers", "imperian", "100", "0", "100"]
    assert lines[-1] == "wall of the romans: level 5, then 0"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--attackers imperain=1", "did you mean 'imperian'"),
        ("--attackers imperian", "expected key=value"),
        ("--attackers imperian=1,000", "1,000 has a comma"),
        ("--attackers imperian=1.000", "the dot in 1.000"),
        ("--attackers imperian=1,imperian=2", "given twice"),
        ("--attackers imperian=0", "at least one unit"),
        ("--attackers imperian=1 --defenders phalanx=-1", "defenders: phalanx: expected"),
        ("--attackers imperian=9999999999", "from 0 to 1,000,000"),
        ("--attackers imperian=1 --wall 21", "wall: expected a whole number from 0 to 20"),
        ("--attackers imperian=1 --defender-nation huns", "unknown nation 'huns'"),
        ("--attackers imperian=1 --set combat.base_defense=0", "base_defence"),
        ("--attackers imperian=1 --attacker-points 5", "the defender's are missing"),
        ("--attackers imperian=1 --attacker-points 5 --defender-points -1", "defender's points"),
        ("--attackers imperian=1 --attacker-points 5 --defender-points 1", "tribes-v0 lacks"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, cause):
    result = run(options)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_what_the_rules_lack_is_refused():
    with pytest.raises(InputError, match="only blended combat has raids"):
        battle(GAME, {"axe": 1}, raid=True)
    with pytest.raises(InputError, match="'south' builds none"):
        battle(GAME, {"axe": 1}, defender_nation="south", wall=1)


def test_a_game_whose_maps_must_be_drawn_has_battles_too():
    drawn_only = {"terrain": {"plain": {"symbol": ".", "share": 0}}}
    assert battle("compact", {"knight": 5}, overrides=drawn_only).attack_won
