"""One setting's results, as the rows that JSON and the page hold."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any

import numpy as np

from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.table import action_table

from ..series import Series
from ..tournament.standings import length_bins
from .measures import ENDINGS, Survey
from .variants import Pairing

Row = dict[str, Any]


def tabulate(scenario: Scenario, played: Mapping[Pairing, Series], survey: Survey) -> Row:
    pairings, matrix = list(_pairings(survey)), _win_matrix(survey)
    return {
        "by_seat": list(_by_seat(survey)),
        "by_nation": list(_by_nation(survey)),
        "pairings": pairings,
        "win_matrix": matrix,
        "cycles": _cycles(survey.labels, pairings),
        "strongest": survey.labels[_strongest(survey, matrix)],
        "endings": list(_endings(survey)),
        **survey.draws().fields("draw_rate"),
        **survey.length().fields("mean_steps"),
        "lengths": length_bins(np.maximum(1, survey.steps.ravel())),
        **_usage(scenario, played, survey),
    }


def clear_wins(pairings: list[Row]) -> set[tuple[str, str]]:
    """Each winner's label, with the loser's."""
    return {
        (row["agent"], row["against"]) if row["score"] > 0.5 else (row["against"], row["agent"])
        for row in pairings
        if row["clear"]
    }


def _by_seat(survey: Survey) -> Iterator[Row]:
    # One of two sides is ahead exactly when the other is behind, so that is one comparison.
    among = 1 if survey.sides == 2 else survey.sides
    for seat in range(survey.seats):
        outcome, won = survey.seat(seat), survey.won[survey.mirrors, :, :, seat]
        yield (
            {"seat": seat, "win_rate": float(won.mean())}
            | outcome.fields("mean_outcome")
            | {"clear": outcome.is_clear(among)}
        )


def _by_nation(survey: Survey) -> Iterator[Row]:
    nations = survey.nations_played()
    for nation in nations:
        outcome, own = survey.nation(nation), survey.nations[survey.mirrors] == nation
        by_agent = (survey.nation(nation, agent) for agent in range(len(survey.labels)))
        yield {
            "nation": nation,
            "win_rate": float(survey.won[survey.mirrors][own].mean()),
            **outcome.fields("mean_outcome"),
            "clear": outcome.is_clear(len(nations)),
            "by_agent": [one.mean if len(one.known) else None for one in by_agent],
        }


def _pairings(survey: Survey) -> Iterator[Row]:
    among = len(survey.pairings) - len(survey.mirrors)
    for index, (one, other) in enumerate(survey.pairings):
        if one != other:
            score = survey.score((one, other))
            yield {
                "agent": survey.labels[one],
                "against": survey.labels[other],
                **score.fields("score"),
                "clear": score.is_clear(among),
                "conquest_rate": float((survey.endings[index] == "conquest").mean()),
                "mean_steps": float(survey.steps[index].mean()),
            }


def _win_matrix(survey: Survey) -> list[list[float | None]]:
    matrix: list[list[float | None]] = [[None for _ in survey.labels] for _ in survey.labels]
    for one, other in survey.pairings:
        if one != other:
            score = survey.score((one, other)).mean
            matrix[one][other], matrix[other][one] = score, 1 - score
    return matrix


def _cycles(labels: list[str], pairings: list[Row]) -> list[list[str]]:
    """Each three agents of whom one clearly beats the next, and the last the first."""
    wins = clear_wins(pairings)
    return [
        [a, b, c]
        for a, b, c in permutations(labels, 3)
        if {(a, b), (b, c), (c, a)} <= wins and a == min(a, b, c, key=labels.index)
    ]


def _strongest(survey: Survey, matrix: list[list[float | None]]) -> int:
    """By the sum of its scores, and where that is level, as with one seat, by its points."""
    points = np.reshape([[row.points for row in game.seats] for game in survey.games], -1)
    totals = [
        (sum(score or 0 for score in scores), points[survey.players.ravel() == agent].mean())
        for agent, scores in enumerate(matrix)
    ]
    return totals.index(max(totals))


def _endings(survey: Survey) -> Iterator[Row]:
    counts = {ending: int((survey.endings == ending).sum()) for ending in ENDINGS}
    for ending in sorted(filter(counts.get, counts), key=lambda ending: -counts[ending]):
        yield {"ending": ending, "games": counts[ending]} | survey.ending(ending).fields("share")


def _usage(scenario: Scenario, played: Mapping[Pairing, Series], survey: Survey) -> Row:
    """Orders for each seat and game. An agent's own are known from its mirror games."""
    usage = [
        {
            "kind": kind,
            "name": name,
            "orders": float(orders.mean() / survey.seats),
            "by_agent": (orders[survey.mirrors].mean(axis=(1, 2)) / survey.seats).tolist(),
        }
        for (kind, name), orders in survey.orders.items()
    ]
    counts = np.sum([series.actions.sum(axis=0) for series in played.values()], axis=0)
    unused = [one.name for one, n in zip(action_table(scenario), counts, strict=True) if not n]
    return {"usage": usage, "unused_actions": unused}
