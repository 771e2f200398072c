"""`ladder-v1`'s tracks, mostly on a tiny task with bots in the place of the shipped policies."""

import json
import zlib

import numpy as np
import pytest
from typer.testing import CliRunner

import fiefdom
from fiefdom import InputError
from fiefdom.agents.policies.files import Experience
from fiefdom.arena.ladders import protocols, running
from fiefdom.arena.ladders.breaches import breaches_of
from fiefdom.arena.ladders.protocols import Rung
from fiefdom.arena.tournament.runner import GameRunner
from fiefdom.cli.main import app
from fiefdom.engine.state.seeds import PURPOSE_RANGE, Purpose

RUNGS = 2 + 2 + 1


@pytest.fixture
def task(tiny, tmp_path, monkeypatch):
    file = tmp_path / "task.yaml"
    file.write_text(tiny.read_text() + "variants: {count: 3, spread: 0.3}\n")
    monkeypatch.setattr(protocols, "_CHAMPIONS", (Rung(("random-v0",), 1.25),))
    bots, rivals = (Rung(("idle-v0",)),), (Rung(("rusher-v0",)),)
    ladder = protocols._ladder_v1(str(file), 4 * 2 * RUNGS, bots, rivals)
    monkeypatch.setattr(protocols, "LADDERS_V1", (ladder,))
    return file


def benchmark(agents, task, **options):
    return fiefdom.benchmark(agents, task, workers=1, **options)


def breaches(agent, task):
    return {one.name: one.breaches for one in benchmark(f"it={agent}", task, games=1).tracks}


def test_each_track_weighs_the_same_however_many_rungs_it_has(task):
    result = benchmark("rule", task)
    assert (result.protocol, result.games) == ("ladder-v1", 40)
    assert [track.name for track in result.tracks] == ["maps", "rules", "rivals"]
    assert result.score == pytest.approx(np.mean([track.score for track in result.tracks]))
    assert result.score != pytest.approx(
        np.mean([rung.score for track in result.tracks for rung in track.rungs])
    )
    assert result.ladder[1].label == "random-v0 with 25% more income"


def test_every_map_is_reserved_and_only_opponents_get_the_income(task, monkeypatch):
    played, play = [], running.play_matchups
    monkeypatch.setattr(
        running, "play_matchups", lambda games, *rest: played.extend(games) or play(games, *rest)
    )
    rows = benchmark("rule", task).rows
    assert {row.seed // PURPOSE_RANGE for row in rows} == {Purpose.BENCHMARK}
    assert len({row.seed for row in rows}) == 4 * RUNGS
    scenarios = {(seed, seats.index(0)): one for one, games in played for seed, seats in games}
    for number, row in enumerate(rows):
        rung, seat = number // 8, number % 2
        scenario = scenarios[row.seed, seat]
        assert row.seats[seat].agent == "rule"
        incomes = {other: one.income for other, one in scenario.handicaps.items()}
        assert incomes == ({1 - seat: 1.25} if rung in (1, 3) else {})
        assert scenario.variants.reserved == (rung in (2, 3))
        assert scenario.variants.spread == (0.5 if rung in (2, 3) and number // 2 % 2 else 0.3)


def test_a_breach_is_found_in_a_policy_and_in_all_that_start_from_it(task, quick, tmp_path):
    fair = quick(tmp_path / "fair", task)
    assert breaches(fair.out, task) == {"maps": [], "rules": [], "rivals": []}
    wider = {"variants.spread": 0.5}
    unfair = quick(tmp_path / "unfair", task, "rusher:urge=30", overrides=wider)
    heir = quick(tmp_path / "heir", task, init=unfair.out)
    pupil = quick(tmp_path / "pupil", task, imitate=unfair.out)
    for run in (unfair, heir, pupil):
        found = breaches(run.out, task)
        assert found["rivals"] == ["it met rusher-v0:urge=30 in training"]
        assert found["rules"] == [f"it trained on rules outside the variants of {task} (3 of them)"]


def test_only_a_diplomat_that_differs_from_the_ladders_is_held_out():
    protocol = protocols.protocol_for(fiefdom.load_scenario("skirmish-v1"))
    met = ["diplomat-v0" + more for more in ("", ":style=loyal", ":style=lone", ":gone=1")]
    found = breaches_of(Experience(agents=met), protocol, protocol.tracks[-1])
    assert list(found) == [f"met {name} in training" for name in met[2:]]


def test_a_resumed_run_remembers_the_opponents_that_it_dropped(task, quick, tmp_path):
    quick(tmp_path / "run", task, "rusher")
    quick(tmp_path / "run", task, "idle", resume=True, steps=256)
    [run] = benchmark(tmp_path / "run", task, games=1).runs
    assert (run.met, run.recorded, run.steps) == (["idle-v0", "rusher-v0"], True, 256)


def test_the_command_says_what_it_cannot_check_and_writes_a_file_that_loads(task, tmp_path):
    out = tmp_path / "result.json"
    words = ["benchmark", "rule", "--scenario", str(task), "--workers", "1", "--out", str(out)]
    assert "the tracks' rules are unchecked: rule" in CliRunner().invoke(app, words).stdout
    assert fiefdom.load_benchmark(out) == benchmark("rule", task)
    stored = json.loads(out.read_text())
    out.write_text(json.dumps(stored), "utf-8-sig")
    assert fiefdom.load_benchmark(out).protocol == "ladder-v1"
    del stored["result"]["runs"][0]["score"]
    for text, cause in (
        (json.dumps(stored), r"damaged: result\.runs\.0\.score"),
        (json.dumps(stored | {"version": 2}), "a newer Fiefdom wrote it"),
        ("[]", "not a Fiefdom benchmark file"),
        ("{", "cut off"),
    ):
        out.write_text(text)
        with pytest.raises(InputError, match=cause):
            fiefdom.load_benchmark(out)


def test_another_file_is_refused_before_any_game_and_kept(task, monkeypatch):
    monkeypatch.delattr(running, "play_matchups")
    with pytest.raises(InputError, match="exists and is not a Fiefdom benchmark file"):
        benchmark("rule", task, out=task)


@pytest.mark.parametrize("name", ["duel-v1", "skirmish-v1", "realm-v1"])
def test_a_task_has_its_protocol_even_when_it_is_changed(name):
    for overrides in (None, {"ending.steps": 5}):
        protocol = protocols.protocol_for(fiefdom.load_scenario(name, overrides))
        assert (protocol.name, protocol.scenarios) == ("ladder-v1", (name,))


def test_the_realms_seats_are_as_late_as_its_table():
    scenario = fiefdom.load_scenario("realm-v1")
    protocol, places = protocols.protocol_for(scenario), list(range(scenario.players))
    by_rung = [protocol.seats_in_turn(places, rung) for rung in range(7)]
    assert all(sorted(seats) == list(range(8, 128, 16)) for seats in by_rung)
    assert sum(seat >= scenario.joining.at_start for seat in by_rung[0]) == 4
    assert len({seats[0] for seats in by_rung}) == 7


@pytest.mark.slow
def test_the_duels_ladder_gives_the_same_games_everywhere():
    result = benchmark("champion-v1", "duel-v1", games=36)
    ends = [(row.seed, row.steps, [seat.points for seat in row.seats]) for row in result.rows]
    assert (result.scenario_digest, len(ends)) == ("d5f9a922cf2092c8", 36)
    assert zlib.crc32(json.dumps(ends).encode()) == 888471530
    assert not any(track.breaches for track in result.tracks)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "pinned"), [("skirmish-v1", 3469304136), ("realm-v1", 2185969991)]
)
def test_a_political_ladder_has_the_same_rungs_and_its_policies_the_same_game(task, pinned):
    protocol = protocols.protocol_for(fiefdom.load_scenario(task))
    game = fiefdom.match(["champion-v1", "challenger-v1", "exploiter-v1"], task, seed=1)
    points = [one.points for one in game.standings]
    fixed = [protocol.games, protocol.seats, [track.rungs for track in protocol.tracks]]
    assert zlib.crc32(json.dumps([*fixed, game.steps, points]).encode()) == pinned


def test_a_task_that_the_champion_does_not_fit_is_refused_before_any_game(monkeypatch):
    monkeypatch.delattr(GameRunner, "__call__")
    with pytest.raises(InputError, match="champion-v1 does not fit scenario duel-v1"):
        benchmark("rule", "duel-v1", overrides={"slots.sites": 1})
