"""One setting's results, as the rows that JSON and the page hold."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from fiefdom.engine.actions.table import action_table

from ..tournament.standings import length_bins
from .measures import ENDINGS, Sample
from .politics import tallies_of

Row = dict[str, Any]


def tabulate(sample: Sample) -> Row:
    pairings, matrix = list(_pairings(sample)), _win_matrix(sample)
    return {
        "by_seat": list(_by_seat(sample)),
        "by_nation": list(_by_nation(sample)),
        "pairings": pairings,
        "win_matrix": matrix,
        "cycles": _cycles(sample.labels, pairings),
        "strongest": sample.labels[_strongest(sample, matrix)],
        "endings": list(_endings(sample)),
        **sample.draws().fields("draw_rate"),
        **sample.length().fields("mean_steps"),
        "lengths": length_bins(np.maximum(1, sample.steps.ravel())),
        **_usage(sample),
    } | ({"politics": list(_politics(sample))} if sample.tallies else {})


def clear_wins(pairings: list[Row]) -> set[tuple[str, str]]:
    """Each winner's label, with the loser's."""
    return {
        (row["agent"], row["against"]) if row["score"] > 0.5 else (row["against"], row["agent"])
        for row in pairings
        if row["clear"]
    }


def _by_seat(sample: Sample) -> Iterator[Row]:
    # One of two sides is ahead exactly when the other is behind, so that is one comparison.
    among = 1 if sample.sides == 2 else sample.sides
    for seat in range(sample.seats):
        outcome, won = sample.seat(seat), sample.won[sample.mirrors, :, :, seat]
        row = {"seat": seat, "win_rate": float(won.mean()), **outcome.fields("mean_outcome")}
        yield row | {"clear": outcome.is_clear(among)}


def _by_nation(sample: Sample) -> Iterator[Row]:
    nations = sample.nations_played()
    for nation in nations:
        outcome, own = sample.nation(nation), sample.nations[sample.mirrors] == nation
        by_agent = (sample.nation(nation, agent) for agent in range(len(sample.labels)))
        yield {
            "nation": nation,
            "win_rate": float(sample.won[sample.mirrors][own].mean()),
            **outcome.fields("mean_outcome"),
            "clear": outcome.is_clear(len(nations)),
            "by_agent": [one.mean if len(one.known) else None for one in by_agent],
        }


def _pairings(sample: Sample) -> Iterator[Row]:
    among = len(sample.pairings) - len(sample.mirrors)
    for index, (one, other) in enumerate(sample.pairings):
        if one != other:
            score = sample.score((one, other))
            yield {
                "agent": sample.labels[one],
                "against": sample.labels[other],
                **score.fields("score"),
                "clear": score.is_clear(among),
                "conquest_rate": float((sample.endings[index] == "conquest").mean()),
                "mean_steps": float(sample.steps[index].mean()),
            }


def _win_matrix(sample: Sample) -> list[list[float | None]]:
    matrix: list[list[float | None]] = [[None for _ in sample.labels] for _ in sample.labels]
    for one, other in sample.pairings:
        if one != other:
            score = sample.score((one, other)).mean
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


def _strongest(sample: Sample, matrix: list[list[float | None]]) -> int:
    """By the sum of its scores, and where that is level, as with one seat, by its points."""
    points = np.reshape([[row.points for row in game.seats] for game in sample.games], -1)
    totals = [
        (sum(score or 0 for score in scores), points[sample.players.ravel() == agent].mean())
        for agent, scores in enumerate(matrix)
    ]
    return totals.index(max(totals))


def _endings(sample: Sample) -> Iterator[Row]:
    counts = {ending: int((sample.endings == ending).sum()) for ending in ENDINGS}
    for ending in sorted(filter(counts.get, counts), key=lambda ending: -counts[ending]):
        yield {"ending": ending, "games": counts[ending]} | sample.ending(ending).fields("share")


def _politics(sample: Sample) -> Iterator[Row]:
    """Totals for each game. An agent's own are known from its mirror games."""
    for name, mechanic in tallies_of(sample.scenario.game).items():
        tallies = sample.tallies[name]
        yield {
            "mechanic": mechanic,
            "name": name,
            **sample.politics(name).fields("mean"),
            "share_of_games": float((tallies > 0).mean()),
            "by_agent": tallies[sample.mirrors].mean(axis=(1, 2)).tolist(),
        }


def _usage(sample: Sample) -> Row:
    """Orders for each seat and game. An agent's own are known from its mirror games."""
    usage = [
        {
            "kind": kind,
            "name": name,
            "orders": float(orders.mean() / sample.seats),
            "by_agent": (orders[sample.mirrors].mean(axis=(1, 2)) / sample.seats).tolist(),
        }
        for (kind, name), orders in sample.orders.items()
    ]
    counts = zip(action_table(sample.scenario), sample.action_counts, strict=True)
    return {"usage": usage, "unused_actions": [one.name for one, count in counts if not count]}
