import json
import threading
from collections import Counter
from pathlib import Path

import numpy as np
import psutil
import pytest

import fiefdom
from fiefdom.arena import games
from fiefdom.arena.intervals import wilson_interval
from fiefdom.engine.state.seeds import Purpose, derive_seed

SHORT = {"ending.steps": 60}
TRIO = SHORT | {"players": 3, "map_size": 15, "placement": {"kind": "rings", "block_size": 5}}


class Builder:
    """Gains points, which the idle bot never does."""

    def __init__(self, seats=range(8)):
        self.seats = seats

    def act_view(self, view):
        upgrades = [name for name in view.legal_actions if name.startswith("upgrade:")]
        return upgrades[0] if upgrades and view.player in self.seats else "wait"


def test_sole_first_place_is_a_win_and_the_other_seat_has_lost():
    ahead = fiefdom.evaluate(Builder, against="idle", games=4, overrides=SHORT)
    behind = fiefdom.evaluate("idle", against=Builder(), games=4, overrides=SHORT)
    assert (ahead.wins, ahead.draws, ahead.losses, ahead.mean_outcome) == (4, 0, 0, 1)
    assert (behind.wins, behind.draws, behind.losses, behind.mean_outcome) == (0, 0, 4, -1)
    assert (ahead.mean_rank, behind.mean_rank) == (1, 2)
    assert (ahead.win_rate_low, ahead.win_rate_high) == wilson_interval(4, 4)
    assert ahead.mean_outcome_low < 1 == ahead.mean_outcome_high


def test_a_shared_first_place_is_a_draw_and_no_win():
    result = fiefdom.evaluate("idle", against="idle", games=4, overrides=SHORT)
    assert (result.wins, result.draws, result.win_rate, result.mean_outcome) == (0, 4, 0, 0)
    assert {(row.ending, row.steps, row.rank) for row in result.rows} == {("time", 60, 1)}
    assert result.ended_by_conquest == 0


def test_a_shared_second_place_is_a_loss():
    result = fiefdom.evaluate("idle", against=["idle", Builder], games=3, overrides=TRIO)
    assert (result.losses, result.mean_rank, result.mean_outcome) == (3, 2, -0.5)


def test_each_map_is_played_from_each_seat_on_seeds_kept_for_evaluation():
    result = fiefdom.evaluate("idle", against="idle", games=7, seed=5, overrides=TRIO)
    seeds = [derive_seed(Purpose.EVALUATION, 5, number) for number in range(3)]
    expected = [(seed, seat) for seed in seeds for seat in range(3)]
    assert [(row.seed, row.seat) for row in result.rows] == expected[:7]


def test_the_win_rate_is_split_by_seat_and_a_seat_never_played_has_none():
    result = fiefdom.evaluate(Builder(seats=[1]), against="idle", games=2, overrides=TRIO)
    assert result.win_rate_by_seat == (0, 1, None)


def test_several_opponents_take_turns_and_each_is_met_from_both_seats():
    result = fiefdom.evaluate("idle", against=["a=idle", "b=idle"], games=8, overrides=SHORT)
    met = Counter((*row.opponents, row.seat) for row in result.rows)
    assert met == {("a", 0): 2, ("a", 1): 2, ("b", 0): 2, ("b", 1): 2}


def test_only_the_evaluated_agents_illegal_actions_are_counted():
    class Stubborn:
        def act(self, observation, action_mask):
            return action_mask.argmin()

    own = fiefdom.evaluate(Stubborn, against="idle", games=2, overrides=SHORT)
    other = fiefdom.evaluate("idle", against=Stubborn, games=2, overrides=SHORT)
    assert (own.illegal_actions, other.illegal_actions) == (2 * 60, 0)


@pytest.mark.parametrize(("limit", "value"), [("CHUNK_GAMES", 3), ("CHUNK_BYTES", 1)])
def test_games_are_played_in_bounded_chunks_that_change_no_result(monkeypatch, limit, value):
    whole, counts = fiefdom.evaluate("random", games=7), []
    monkeypatch.setattr(games, limit, value)
    assert fiefdom.evaluate("random", games=7, progress=lambda *told: counts.append(told)) == whole
    assert counts == [(done, 7) for done in (*range(value, 7, value), 7)]


def sizes_of(jobs):
    return [len(line_ups) for _, line_ups in jobs]


@pytest.mark.parametrize(
    ("agent", "count", "sizes"),
    [("rule", 130, [3] * 43 + [1]), ("champion", 40, [32, 8]), ("osla", 2, [1, 1])],
)
def test_jobs_are_as_small_as_is_cheap_and_may_end_in_any_order(pooled_jobs, agent, count, sizes):
    arguments, told = (agent, "duel", ["random", "turtle"], count), []
    here = fiefdom.evaluate(*arguments, overrides=SHORT)
    there = fiefdom.evaluate(
        *arguments, workers=2, overrides=SHORT, progress=lambda done, _: told.append(done)
    )
    assert (there, sizes_of(pooled_jobs), told) == (here, sizes, list(np.cumsum(sizes)))


def test_workers_record_a_policys_thoughts_and_files_keep_the_games_order(pooled_jobs, tmp_path):
    def files(folder, **where):
        result = fiefdom.evaluate("champion", games=3, replays=folder, overrides=SHORT, **where)
        thoughts = [fiefdom.Replay.load(row.replay).tables["thoughts"] for row in result.rows]
        assert all(map(len, thoughts))
        return [Path(row.replay).name for row in result.rows], [one.tobytes() for one in thoughts]

    assert files(tmp_path / "there", workers=2) == files(tmp_path / "here")
    assert sizes_of(pooled_jobs) == [1, 1, 1]


@pytest.mark.slow
def test_a_live_act_batch_agent_gets_the_same_batches_on_a_worker(monkeypatch, capsys):
    class Gambler:
        def reset(self, seed):
            self.random = np.random.default_rng(seed)
            print("dealt")

        def act_batch(self, observations, masks, ids, first):
            return (masks * self.random.random(masks.shape)).argmax(axis=1)

    monkeypatch.setattr(games, "CHUNK_GAMES", 4)
    there = fiefdom.evaluate(Gambler(), games=6, workers=1, overrides=SHORT)
    assert capsys.readouterr().err.split() == ["dealt"] * 2  # to 4 games, and to 2
    assert there == fiefdom.evaluate(Gambler(), games=6, overrides=SHORT)


@pytest.mark.slow
def test_a_fault_on_a_worker_is_an_error_and_no_loss_and_leaves_no_process():
    class Faulty:
        def act(self, observation, action_mask):
            return 1 / 0

    before = set(psutil.Process().children())
    seed = derive_seed(Purpose.EVALUATION, 0, 0)
    cause = rf"agent Faulty, in game seed {seed}: ZeroDivisionError.*, line \d+"
    with pytest.raises(fiefdom.InputError, match=cause):
        fiefdom.evaluate("idle", against=Faulty, games=2, workers=1, overrides=SHORT)
    assert set(psutil.Process().children()) <= before


def test_an_agent_that_cannot_be_pickled_plays_here_and_is_refused_for_workers(tmp_path):
    lock = threading.Lock()

    class Locked:
        def act(self, observation, action_mask):
            with lock:
                return 0

    assert fiefdom.evaluate(Locked, games=1, overrides=SHORT).games == 1
    with pytest.raises(fiefdom.InputError, match=r"Locked cannot be sent to another process.*lock"):
        fiefdom.evaluate(Locked, workers=2, replays=tmp_path / "games")
    assert not (tmp_path / "games").exists()


def test_a_rows_game_can_be_played_again_as_a_match():
    row = fiefdom.evaluate("rule", against="random", games=2, seed=3).rows[1]
    again = fiefdom.match(["random", "rule"], seed=row.seed)
    [own] = [one for one in again.standings if one.player == row.seat]
    assert (own.points, own.outcome, again.steps) == (row.points, row.outcome, row.steps)


def test_the_json_records_versioned_names_and_the_rules_that_were_played():
    result = fiefdom.evaluate("hawk=rule:urge=9", against="idle", games=2, seed=4, overrides=SHORT)
    fields = result.to_json(rows=True)
    assert json.loads(json.dumps(fields)) == fields
    assert (
        fields.items()
        >= {
            "agent": "rule-v0:urge=9",
            "label": "hawk",
            "against": ["idle-v0"],
            "scenario": "duel-v0 (modified)",
            "scenario_digest": fiefdom.load_scenario("duel", SHORT).digest,
            "version": fiefdom.__version__,
            "seed": 4,
        }.items()
    )
    assert len(fields["rows"]) == 2
    assert "rows" not in result.to_json()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"games": 0}, "games is a whole number"),
        ({"games": 2.5}, "games is a whole number"),
        ({"games": True}, "games is a whole number"),
        ({"games": 10**9}, "games is a whole number"),
        ({"workers": 0}, "workers is a whole number"),
        ({"workers": 2, "cluster": "tcp://127.0.0.1:1"}, "workers or a cluster, not both"),
        ({"workers": 2, "against": "champion", "overrides": {"slots.sites": 5}}, "does not fit"),
        ({"seed": -1}, "a seed is a whole number"),
        ({"against": []}, "name at least one"),
        ({"overrides": {"ending.steps": None}}, "no step limit.*ending.steps="),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(arguments, cause):
    with pytest.raises(fiefdom.InputError, match=cause):
        fiefdom.evaluate("idle", **arguments)
