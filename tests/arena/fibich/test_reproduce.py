"""A small run of the experiment, and its folder."""

import csv
import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from xml.etree import ElementTree

import pytest

import fiefdom
from fiefdom.arena.fibich.design import Variant, specs
from fiefdom.arena.fibich.games import COUNTS
from fiefdom.arena.stores import claim_folder

SAMPLES = Path(__file__).parents[2] / "samples"
VARIANTS = ["50:20:30", "100:0:0"]
BRIEF = {"ending.steps": 40}


def reproduce(out, repeats=4, **changes):
    options = {"variants": VARIANTS, "workers": 1} | changes
    return fiefdom.reproduce("fibich", repeats, out=out, **options)


def contents(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern)}


def written(folder):
    return contents(folder, "[!r]*") | contents(folder, "*.svg")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    return reproduce(folder), folder


@pytest.mark.slow
def test_games_end_by_his_rule_and_their_counts_balance(small):
    assert small[0].games == len({game.seed for game in small[0].rows}) == 8
    for game in small[0].rows:
        totals = {name: game.players[name].sum() for name in COUNTS}
        assert game.ending == "players_out"
        assert (game.players["cities_owned"] == 0).sum() >= 72
        assert totals["cities_owned"] == 107 + totals["cities_founded"]
        assert totals["cities_captured"] == totals["cities_lost"] >= 72
        assert totals["resources_looted"] == totals["resources_lost_to_raids"] > 0


def test_the_csv_has_a_row_for_each_player_and_game_that_a_match_plays_again(small):
    with (small[1] / "games.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 8 * 107
    scenario = Variant(100, 0, 0).scenario(fiefdom.load_scenario("barbarians"))
    world = fiefdom.match(specs(), scenario, int(rows[-1]["seed"])).world
    for player in (2, 42, 106):
        row, counters = rows[-107 + player], world.counters(player)
        assert [int(row[name]) for name in COUNTS] == [counters[name] for name in COUNTS]
        assert (int(row["end_second"]), row["limit_second"]) == (world.second, "432000")
    assert [rows[2][key] for key in ("type", "military", "buildings")] == ["rule", "75", "25"]
    assert [rows[-1][key] for key in ("type", "urge", "game_offensive")] == ["random", "N/A", "100"]


def test_the_findings_are_written_as_json_markdown_and_plots(small):
    result, folder = small
    assert json.loads((folder / "findings.json").read_text()) == result.to_json()
    page = (folder / "findings.md").read_text()
    assert f"p = {result.hypothesis['p_value']:.2g}" in page
    assert "50:20:30, by cities captured" in page
    texts = ElementTree.parse(folder / "random_place.svg").findall(".//{*}text")
    numbers = [one for one in texts if (one.text or "").isdigit()]
    from_the_top = [int(one.text) for one in sorted(numbers, key=lambda one: float(one.get("y")))]
    assert from_the_top == [one["random_place"] for one in reversed(result.variants)]


@pytest.mark.slow
def test_more_repeats_and_variants_play_only_what_is_new(tmp_path, small):
    first, done = reproduce(tmp_path, 3, variants=VARIANTS[:1]), []
    assert first.hypothesis is first.variants[0]["random_place_low"] is None
    assert reproduce(tmp_path, progress=lambda count, _: done.append(count)) == small[0]
    assert done == [3, 4, 8]
    assert written(tmp_path) == written(small[1])


def stored_games(folder):
    with suppress(sqlite3.OperationalError):
        uri = f"{(folder / 'results.sqlite').as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True)) as database:
            return database.execute("SELECT count(*) FROM games").fetchone()[0]
    return 0


@pytest.mark.slow
def test_a_killed_command_is_finished_by_two_workers_with_the_same_results(tmp_path, pooled_jobs):
    killed, whole, done = tmp_path / "killed", tmp_path / "whole", []
    line = "reproduce fibich --repeats 60 --set ending.steps=40 --workers 1 --variants"
    words = [sys.executable, "-m", "fiefdom", *line.split(), *VARIANTS, "--out", killed]
    with subprocess.Popen(words) as command:
        while command.poll() is None and not stored_games(killed):
            time.sleep(0.01)
        command.kill()
    reproduce(killed, 60, overrides=BRIEF, workers=2, progress=lambda count, _: done.append(count))
    assert 0 < done[0] < stored_games(killed) == 120
    assert len(pooled_jobs) > 1
    reproduce(whole, 60, overrides=BRIEF)
    assert written(killed) == written(whole)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [({"seed": 1}, "differs in its seed"), ({"overrides": BRIEF}, "differs in its scenario")],
)
def test_a_folder_with_a_different_run_is_refused_and_left_as_it_was(small, changes, fault):
    before = contents(small[1])
    with pytest.raises(fiefdom.InputError, match=fault):
        reproduce(small[1], **changes)
    assert contents(small[1]) == before


@pytest.mark.parametrize(
    ("name", "source", "fault"),
    [
        ("results.sqlite", "tournament-v1.sqlite", "not a Fiefdom experiment file"),
        ("results.sqlite", "world-v1.npz", "cannot use it"),
        ("games.csv", "world-v1.npz", "not the experiment's"),
        ("random_place.svg", "world-v1.npz", "not the experiment's"),
    ],
)
def test_a_foreign_file_is_never_replaced(tmp_path, name, source, fault):
    shutil.copy(SAMPLES / source, tmp_path / name)
    with pytest.raises(fiefdom.InputError, match=fault):
        reproduce(tmp_path)
    assert contents(tmp_path) == {name: (SAMPLES / source).read_bytes()}


def test_games_of_other_rules_are_kept_and_reported_but_never_joined_by_new_ones(tmp_path):
    reproduce(tmp_path, 1, overrides=BRIEF)
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        database.execute("UPDATE players SET points = points + 1")
    before = contents(tmp_path)
    with pytest.raises(fiefdom.InputError, match=r"no longer play as they did.*use a new folder"):
        reproduce(tmp_path, 2, overrides=BRIEF)
    assert contents(tmp_path) == before
    assert reproduce(tmp_path, 1, overrides=BRIEF).games == 2


def test_a_folder_that_is_in_use_is_refused(tmp_path):
    with claim_folder(tmp_path), pytest.raises(fiefdom.InputError, match="another process"):
        reproduce(tmp_path)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"repeats": 0}, "repeats is a whole number from 1 to 1,000"),
        ({"variants": ["25:25:50"]}, "'25:25:50' is no variant"),
        ({"variants": []}, "name at least one"),
        ({"overrides": {"players": 100}}, "needs 107 players"),
        ({"overrides": {"ending.steps": None}}, "no step limit"),
        ({"overrides": {"game": "compact"}}, "scale game.units.attacker.attack"),
        ({"cluster": "tcp://127.0.0.1:1"}, "workers or a cluster, not both"),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(tmp_path, changes, fault):
    with pytest.raises(fiefdom.InputError, match=fault):
        reproduce(tmp_path / "out", **changes)
    assert not (tmp_path / "out").exists()


def test_the_first_format_still_opens_and_a_damaged_file_is_refused(tmp_path):
    file, done = shutil.copy(SAMPLES / "experiment-v1.sqlite", tmp_path / "results.sqlite"), []
    options = {"variants": ["100:0:0"], "progress": lambda count, _: done.append(count)}
    [game] = reproduce(tmp_path, 1, **options).rows
    assert (done, game.ending, game.players["rank"].min()) == ([1], "players_out", 1)
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("DELETE FROM players WHERE player = 5")
    with pytest.raises(fiefdom.InputError, match="damaged"):
        reproduce(tmp_path, 1, **options)
