"""Whole reports, on a game whose flaws are known."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import fiefdom
from fiefdom.arena.balance.running import AGENTS
from fiefdom.cli.main import app
from fiefdom.viewer.balance import render_balance

TESTS = Path(__file__).parents[2]
REALMS = TESTS / "support" / "realms.yaml"


def balance(games=80, agents=("random", "idle"), **options):
    return fiefdom.balance(REALMS, games, agents=agents, **{"workers": 1} | options)


def finding(variant, topic):
    return next(one for one in variant.findings if one.topic == topic)


@pytest.fixture(scope="module")
def report():
    return balance(vary={"ending.steps": [30, 20, 30]})


def test_a_nation_that_cannot_score_is_found_unfair_and_the_seats_are_not(report):
    variant = report.variants[0]
    poor, rich = variant.by_nation
    # Idle players draw, and of two random ones the rich one builds and wins.
    assert (poor["by_agent"], rich["by_agent"]) == ([-1, 0], [1, 0])
    assert rich["mean_outcome_low"] < rich["mean_outcome"] == rich["win_rate"] == 0.5
    assert finding(variant, "nations").warning
    assert "rich +0.500" in finding(variant, "nations").text
    assert not finding(variant, "seats").warning


def test_both_agents_play_each_map_from_both_sides(report):
    variant = report.variants[0]
    # Random wins as the rich and draws as the poor, so it scores exactly 3/4.
    assert variant.win_matrix == [[None, 0.75], [0.25, None]]
    assert variant.strongest == "random"
    assert finding(variant, "agents").text == "random beats every other agent."
    assert variant.draw_rate == (0 + 0.5 + 1) / 3
    assert [(row["ending"], row["games"]) for row in variant.endings] == [("time", 120)]


def test_games_are_counted_for_each_agent_and_rounded_up_to_whole_blocks():
    result = balance(7, ["random", "idle", "rule"])
    assignments = [{seat.agent for seat in game.seats} for game in result.variants[0].rows]
    assert result.games == 12  # two blocks of two games, against each of three
    assert [
        sum(agent["label"] in assignment for assignment in assignments) for agent in result.agents
    ] == [12] * 3


def test_what_nobody_can_pay_for_is_reported_unused(report):
    variant = report.variants[0]
    usage = {row["name"]: row for row in variant.usage}
    assert usage["giant"]["orders"] == usage["found"]["orders"] == 0
    assert usage["soldier"]["by_agent"][0] > usage["soldier"]["by_agent"][1] == 0
    assert "train:giant:1" in variant.unused_actions
    assert "upgrade:temple" not in variant.unused_actions
    assert "the unit giant;" in finding(variant, "usage").text


def test_orders_are_counted_for_each_seat_and_game():
    [variant] = balance(4, "random", nations="rich").variants
    temple = next(row for row in variant.usage if row["name"] == "temple")
    orders = 0
    for game in variant.rows:
        again = fiefdom.match("random", REALMS, game.seed, overrides={"nations": ["rich", "rich"]})
        orders += sum(entry.kind == "upgrade_ordered" for entry in again.journal)
    assert temple["orders"] == orders / (4 * 2) > 0


def test_settings_are_compared_on_the_same_seeds(report):
    first, shorter, same = report.variants
    assert [game.seed for game in first.rows] == [game.seed for game in shorter.rows]
    assert not first.differences
    assert {row["difference"] for row in same.differences} == {0}
    [change] = [row for row in shorter.differences if row["clear"] and not row["of"]]
    assert (change["measure"], change["difference"]) == ("steps", -10)
    assert "The length in steps falls from 30 to 20" in finding(shorter, "differences").text


def test_a_setting_that_changes_only_what_is_used_is_found_to_change_that(tmp_path):
    words = ["balance", str(REALMS), "--games", "40", "--agents", "random", "--workers", "1"]
    words += ["--vary", "game.units.soldier.cost.gold=10,100000", "--out", str(tmp_path)]
    printed = " ".join(CliRunner().invoke(app, words).stdout.split())
    first, dearer = json.loads((tmp_path / "balance.json").read_text())["report"]["variants"]
    [row] = [row for row in dearer["differences"] if row["of"] == "soldier"]
    before = next(row["orders"] for row in first["usage"] if row["name"] == "soldier")
    assert (row["verdict"], row["after"]) == ("falls", 0)
    assert row["difference_low"] < -before == pytest.approx(row["difference"])
    for text in (printed, (tmp_path / "balance.html").read_text("utf-8")):
        assert f"use of the unit soldier falls from {before:.2f} to 0.00" in text
        assert "too few games to tell" in text


def test_each_combination_of_the_varied_keys_is_played():
    vary = {"players": [2, 3], "nations": ["rich", ["poor", "rich"]]}
    variants = balance(2, vary=vary).variants
    nations = [[seat.nation for seat in one.rows[0].seats] for one in variants]
    assert nations == [["rich"] * 2, ["poor", "rich"], ["rich"] * 3, ["poor", "rich", "poor"]]
    assert variants[3].label == "players=3 nations=[poor, rich]"
    assert "pinned" in finding(variants[3], "seats").text


def test_a_measure_that_one_setting_lacks_is_left_blank():
    result = balance(2, vary={"nations": [["rich", "poor"], ["poor", "rich"], "rich"]})
    compared = [{row["measure"] for row in one.differences} for one in result.variants]
    assert compared[1] - compared[2] == {"nation"}
    nations = r"the outcome of \w+</bdi></th>(?:\s*<td data.*){2}\s*<td>\N{EN DASH}</td>"
    assert len(re.findall(nations, render_balance(result.to_json()))) == 2


def test_a_mirrored_start_says_that_nations_never_meet():
    [variant] = balance(2, overrides={"placement.kind": "mirrored"}).variants
    assert "--nations" in finding(variant, "nations").text


def test_a_game_for_one_has_endings_and_usage_and_no_rivalry():
    result = balance(2, ["idle", "random"], nations="rich", overrides={"players": 1})
    [variant] = result.variants
    assert {one.topic for one in variant.findings} == {"endings", "usage"}
    assert (variant.strongest, result.games, len(variant.rows)) == ("random", 2, 2 * 2)
    assert "Who beats whom" not in render_balance(result.to_json())


def test_under_a_goal_a_score_counts_wins_and_not_their_margins():
    goal = {"seat": 0, "score": "points", "par": 1}
    [variant] = balance(8, nations="rich", overrides={"goal": goal}).variants
    assert 0 < variant.rows[0].seats[0].outcome < 1
    assert variant.win_matrix[0][1] == 1


def test_under_a_goal_unequal_seats_and_the_clock_are_no_flaws():
    goal = {"seat": 0, "score": "points", "par": 1}
    [variant] = balance(40, ["random"], nations="rich", overrides={"goal": goal}).variants
    assert variant.by_seat[0]["clear"]
    assert [row["ending"] for row in variant.endings if row["share"] > 0.5] == ["time"]
    assert not finding(variant, "seats").warning
    assert not finding(variant, "endings").warning


def test_the_default_agents_play_a_users_game():
    result = fiefdom.balance(REALMS, 2, workers=1)
    assert tuple(agent["label"] for agent in result.agents) == AGENTS


def test_workers_change_nothing(report, pooled_jobs):
    assert balance(vary={"ending.steps": [30, 20, 30]}, workers=2) == report
    assert len(pooled_jobs) > 2


def test_a_report_is_replaced_only_on_request(tmp_path):
    first = balance(2, out=tmp_path)
    with pytest.raises(fiefdom.InputError, match="--overwrite"):
        balance(4, out=tmp_path)
    assert json.loads((tmp_path / "balance.json").read_text())["report"] == first.to_json()
    balance(8, out=tmp_path, overwrite=True)
    assert json.loads((tmp_path / "balance.json").read_text())["report"]["games"] == 8


def test_the_sample_file_opens_and_has_todays_keys(report):
    stored = json.loads((TESTS / "samples" / "balance-v1.json").read_text())
    assert (stored["format"], stored["version"]) == ("fiefdom-balance", 1)
    variants = stored["report"]["variants"]
    digests = [fiefdom.load_scenario(scenario).digest for scenario in stored["scenarios"]]
    assert digests == [variant["scenario_digest"] for variant in variants]
    assert variants[0].keys() <= report.to_json()["variants"][0].keys()
    page = render_balance(stored["report"])
    assert "The settings side by side" in page
    assert "too few games to tell" in page


def test_a_users_text_stays_text_in_the_page_and_the_terminal(tmp_path):
    words = ["balance", str(REALMS), "--games", "2", "--workers", "1", "--out", str(tmp_path)]
    words += ["--agents", "<script>[b]\x1b=random", "idle", "--vary", 'name="<img>\\e[1m",b']
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    page = (tmp_path / "balance.html").read_text("utf-8")
    assert "<script>[b]\\x1b" in result.stdout
    assert "\x1b" not in result.stdout + page
    assert "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script", "<img", "://"))


def test_the_command_prints_the_functions_json(report):
    line = "--games 80 --agents random idle --vary ending.steps=30,20,30 --workers 1 --json"
    result = CliRunner().invoke(app, ["balance", str(REALMS), *line.split()])
    assert json.loads(result.stdout) == report.to_json()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--vary map_size", "expected dotted.key=a,b,c"),
        ("--vary map_size=15 --vary map_size=17", "varied twice"),
        ("--vary map_size=[15", "not valid YAML"),
        ("--vary map_sise=15,17", "did you mean 'map_size'"),
        ("--vary ending.steps=1,500", 'write 1500, or "ending.steps=1, 500"'),
        ("--vary map_size=15,1", "map_size"),
        ("--vary map_size=1,2,3,4,5,6 --vary players=1,2,3,4,5,6", "the limit is 32"),
        ("--vary players=1,2", "one player"),
        ("--vary ending.steps=null", "no step limit"),
        ("--nations rich pour", "did you mean 'poor'"),
        ("--nations rich poor rich", "3 seats for 2 players"),
        ("--games 0", "games is a whole number"),
        ("--games 1000000 --vary map_size=15,17", "ask for fewer games"),
        ("--agents twin=idle", "the same agent"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(line, cause, tmp_path):
    words = ["balance", str(REALMS), "--agents", "idle", "random", "--out", str(tmp_path / "new")]
    result = CliRunner().invoke(app, words + line.split(), catch_exceptions=False)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert not (tmp_path / "new").exists()
