"""What the games add up to, as the fields of the experiment's JSON.

With fewer than FEWEST_REPEATS games of a variant there is no test, and each interval is `None`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..intervals import with_interval
from . import inference
from .design import RANDOM, SETS, WINNERS, Parameters, Variant, parameter_sets
from .games import ExperimentGame
from .inference import FEWEST_REPEATS, Scores, choosing, measuring, place_of

Fields = dict[str, Any]
LEADERS = 5  # how many of the best sets are looked at together


class Reported(NamedTuple):
    """One of the games of Fibich's section 4.4."""

    measure: str
    best: str
    random_place: int
    winner: Parameters


REPORTED = {
    Variant(20, 20, 60): Reported("cities_founded", "military 50, urge 25 and up", 37, WINNERS[0]),
    Variant(50, 20, 30): Reported(
        "cities_captured", "military 75, aggressiveness 70 and up, no walls", 11, WINNERS[1]
    ),
    Variant(30, 50, 20): Reported(
        "killed_defending", "military 75, aggressiveness 35 and up, offensive 25", 6, WINNERS[2]
    ),
}


def findings(games: Mapping[Variant, Sequence[ExperimentGame]]) -> Fields:
    """`games` has the same number of each variant, in order of repeat."""
    outcomes = np.array([_scores(played, "outcome") for played in games.values()])
    variants = [
        {"variant": str(variant), **_lengths(played), **_ranking(scores)}
        for (variant, played), scores in zip(games.items(), outcomes, strict=True)
    ]
    hypothesis, gains = _hypothesis(outcomes[..., :SETS], [one["champion"] for one in variants])
    return {
        "games": sum(map(len, games.values())),
        "hypothesis": hypothesis,
        "variants": [own | gain for own, gain in zip(variants, gains, strict=True)],
        "reported": [_beside(variant, games[variant]) for variant in REPORTED if variant in games],
        "sets": [
            {"player": player, **one._asdict(), "mean_outcome": float(outcomes[..., player].mean())}
            for player, one in enumerate(parameter_sets())
        ],
    }


def _scores(games: Sequence[ExperimentGame], measure: str) -> Scores:
    return np.array([game.players[measure] for game in games], float)


def _lengths(games: Sequence[ExperimentGame]) -> Fields:
    return {
        "ended_early": sum(game.ending != "time" for game in games),
        "median_end_second": float(np.median([game.end_second for game in games])),
    }


def _ranking(scores: Scores) -> Fields:
    """Who is best in one variant by one measure, and where `random` stands."""
    champion, means = int(choosing(scores)[:, :SETS].mean(axis=0).argmax()), scores.mean(axis=0)
    leaders = np.argsort(-means[:SETS], kind="stable")[:LEADERS]
    typical = np.array(parameter_sets())[leaders].mean(axis=0).tolist()
    held_out = measuring(scores)[:, champion] if len(scores) >= FEWEST_REPEATS else None
    return {
        "champion": champion,
        **_estimate("champion_score", held_out),
        "leaders": leaders.tolist(),
        "leaders_parameters": dict(zip(Parameters._fields, typical, strict=True)),
        **_place("random_place", scores, RANDOM),
        "random_score": float(means[RANDOM]),
        "random_ties": int((means[:SETS] == means[RANDOM]).sum()),
    }


def _hypothesis(outcomes: Scores, champions: list[int]) -> tuple[Fields | None, list[Fields]]:
    """The test over all variants, and in each the champion's gain over the all-rounder."""
    if outcomes.shape[1] < FEWEST_REPEATS:
        return None, [_estimate("gain", None) | {"gain_significant": None}] * len(champions)
    all_rounder, held_out = int(choosing(outcomes).mean(axis=(0, 1)).argmax()), measuring(outcomes)
    gains = held_out[range(len(champions)), :, champions] - held_out[..., all_rounder]
    significant = inference.holm([inference.p_of_gain(own) for own in gains])
    p_values = inference.p_of_being_best(outcomes)
    hypothesis = {
        "p_value": max(p_values),
        "supported": max(p_values) < inference.LEVEL,
        "hardest_to_refute": int(np.argmax(p_values)),
        "all_rounder": all_rounder,
        **_estimate("gain", gains.mean(axis=0)),
        "significant_gains": sum(significant),
    }
    return hypothesis, [
        _estimate("gain", own) | {"gain_significant": verdict}
        for own, verdict in zip(gains, significant, strict=True)
    ]


def _beside(variant: Variant, games: Sequence[ExperimentGame]) -> Fields:
    """One of his games by his measure, with what he found."""
    his = REPORTED[variant]
    scores, winner = _scores(games, his.measure), parameter_sets().index(his.winner)
    return {
        "variant": str(variant),
        "measure": his.measure,
        "his_best": his.best,
        "his_random_place": his.random_place,
        "his_winner": winner,
        **_place("his_winner_place", scores, winner),
        **_lengths(games),
        **_ranking(scores),
    }


def _estimate(name: str, values: Scores | None) -> Fields:
    return with_interval(name, *([None] * 3 if values is None else inference.estimate(values)))


def _place(name: str, scores: Scores, player: int) -> Fields:
    enough = len(scores) >= FEWEST_REPEATS
    interval = inference.place_interval(scores, player) if enough else (None, None)
    return with_interval(name, int(place_of(scores.mean(axis=0), player)), *interval)
