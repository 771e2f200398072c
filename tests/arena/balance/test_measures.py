"""The statistics, on made-up games whose truth is known."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse

from fiefdom import load_scenario
from fiefdom.arena.balance.findings import find, find_differences
from fiefdom.arena.balance.measures import Measure, Sample, differences
from fiefdom.arena.balance.running import line_ups_of, pairings_of
from fiefdom.arena.balance.tables import tabulate
from fiefdom.arena.tournament.matchups import MatchupResult
from fiefdom.arena.tournament.rows import Entrant, PlayedGame, SeatRecord
from fiefdom.engine.actions.table import action_table

NAMES = ["rock", "paper", "scissors"]


def sample(strengths, seats=2, blocks=20, orders=np.ones, names=NAMES):
    """`strengths(assignment)` ranks a game's seats. `orders(shape)` are by game and action."""
    scenario = load_scenario("skirmish", {"players": seats})
    played = {}
    for pairing in pairings_of(len(names), seats):
        games = []
        for seed, assignment in line_ups_of(pairing, scenario, blocks, 0):
            power, rows = np.array(strengths(assignment)), []
            for own, agent in zip(power, assignment, strict=True):
                better, worse = int((power > own).sum()), int((power < own).sum())
                result = better + 1, (worse - better) / (seats - 1)
                rows.append(SeatRecord(NAMES[agent], str(agent), "kingdom", *result, 1, 1, 0, None))
            games.append(PlayedGame("", seed, "time", 9, tuple(rows)))
        counts = orders((len(games), len(action_table(scenario))))
        played[pairing] = MatchupResult(games, sparse.csr_array(counts))
    measured = Sample(
        played, [Entrant(str(n), name, name) for n, name in enumerate(names)], scenario
    )
    tables = tabulate(measured)
    return measured, tables, find(scenario, names, tables)


def said(findings, topic):
    return " ".join(one.text for one in findings if one.topic == topic)


def test_rock_paper_scissors_is_one_cycle():
    _, tables, findings = sample(lambda assignment: [(assignment[0] - assignment[1]) % 3 == 1, 0.5])
    assert tables["cycles"] == [["rock", "scissors", "paper"]]
    assert not any(one.warning for one in findings if one.topic == "agents")


def test_a_pecking_order_is_no_cycle():
    _, tables, findings = sample(lambda assignment: assignment)
    order, warning = (one for one in findings if one.topic == "agents")
    assert (tables["cycles"], tables["strongest"]) == ([], "scissors")
    assert order.text == "scissors beats every other agent. Of the rest, so does paper."
    assert warning.warning


def test_a_cycle_in_too_few_games_is_not_claimed():
    _, tables, findings = sample(
        lambda assignment: [(assignment[0] - assignment[1]) % 3 == 1, 0.5], blocks=2
    )
    assert tables["win_matrix"][1][0] == 1
    assert not tables["cycles"]
    assert said(findings, "agents").startswith("Too few games to tell")
    assert not any(one.warning for one in findings if one.topic == "agents")


@pytest.mark.parametrize(("blocks", "enough"), [(3, False), (100, True)])
def test_seats_agents_and_settings_are_called_alike_only_after_enough_games(blocks, enough):
    measured, _, findings = sample(lambda _: [0, 0], blocks=blocks, names=NAMES[:2])
    rows = differences(measured, measured)
    assert said(findings, "seats").startswith("The seats are fair" if enough else "Too few games")
    assert said(findings, "agents").startswith("The agents are level" if enough else "Too few")
    verdict = "little or no change" if enough else "too few games to tell"
    assert {row["verdict"] for row in rows if row["measure"] in ("ending", "unit")} == {verdict}
    assert ("Any change is small" in find_differences("one", rows).text) == enough


@pytest.mark.slow
def test_chance_seldom_makes_a_change_of_use_clear_and_a_doubling_is_found():
    random = np.random.default_rng(0)

    def played(scale):  # skewed counts: most games have few orders, and some have very many
        def orders(shape):
            return random.negative_binomial(1, 1 / (1 + scale), shape)

        return sample(lambda assignment: assignment, orders=orders, names=NAMES[:2])[0]

    settings = [played(20) for _ in range(20)]
    alarms = [
        any(row["clear"] for row in differences(one, other))
        for one, other in zip(settings[::2], settings[1::2], strict=True)
    ]
    assert sum(alarms) <= 1
    units = [row for row in differences(settings[0], played(40)) if row["measure"] == "unit"]
    assert sum(row["verdict"] == "rises" for row in units) > len(units) / 2


def test_what_is_seldom_used_and_what_the_strongest_spares_are_told_apart():
    _, tables, _ = sample(lambda assignment: assignment)
    rates = {"ram": (0.009, [0.027, 0, 0]), "spy": (2, [3, 3, 0]), "knight": (1, [0, 0, 3])}
    tables["usage"] = [
        {"kind": "unit", "name": name, "orders": orders, "by_agent": by_agent}
        for name, (orders, by_agent) in rates.items()
    ]
    *_, rare, spared = find(load_scenario("skirmish"), NAMES, tables)
    assert rare.text == "Under one seat in a hundred uses the unit ram."
    assert spared.text == "Against itself scissors, the strongest, does without the unit spy."


def test_a_favoured_seat_is_named_and_favours_no_agent():
    _, tables, findings = sample(lambda _: [0, 0, 1], seats=3)
    assert [row["mean_outcome"] for row in tables["by_seat"]] == [-0.5, -0.5, 1]
    assert findings[0].warning
    assert "seat 2 +1.000" in findings[0].text
    assert {row["score"] for row in tables["pairings"]} == {0.5}


@pytest.mark.parametrize("seats", [2, 3, 8])
def test_a_score_is_the_share_of_meetings_that_are_won_with_ties_halved(seats):
    random = np.random.default_rng(seats)
    measured, _, _ = sample(
        lambda assignment: random.integers(3, size=len(assignment)), seats, blocks=5
    )
    shares = []
    for game in measured.games[10:20]:
        rocks, papers = ([s.rank for s in game.seats if s.agent == name] for name in NAMES[:2])
        shares.append(np.mean([(a < b) + (a == b) / 2 for a, b in product(rocks, papers)]))
    assert measured.score((0, 1)).mean == pytest.approx(np.mean(shares))


def test_among_many_fair_seats_chance_seldom_makes_one_clear():
    random, alone, together = np.random.default_rng(0), 0, 0
    for _ in range(100):
        seats = [Measure(random.uniform(-1, 1, 100), -1, 1) for _ in range(20)]
        alone += any(seat.is_clear(1) for seat in seats)
        together += any(seat.is_clear(len(seats)) for seat in seats)
    assert together <= 9  # 5 are expected at most, and 64 without the allowance
    assert alone > 40


def test_a_paired_interval_covers_the_true_change_and_is_narrower_than_either_settings():
    random, covered = np.random.default_rng(0), 0
    for _ in range(500):
        luck = random.random(200)  # of each block's map, which both settings share
        before, after = (Measure(1.0 * (luck < share), 0, 1) for share in (0.5, 0.6))
        low, high = (after - before).interval()
        covered += low <= 0.1 <= high
        assert high - low < np.ptp(before.interval())
    assert covered / 500 > 0.93
