"""The benchmark protocol: one score, against a fixed ladder of bots, on seeds that are kept for it.

Papers cite it by name, so nothing here that decides a game or the score may change. A different
ladder, count or measure is a new protocol beside this one.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from fiefdom.agents.hosted.bundles import Bundle, bundle_spec
from fiefdom.agents.specs import AgentLike
from fiefdom.arena.evaluation import MAX_GAMES
from fiefdom.arena.games import LineUp, as_list, check_count, finite_rulebook, provenance
from fiefdom.arena.intervals import outcome_interval
from fiefdom.arena.series import Plan, play_series
from fiefdom.arena.tournament.rows import PlayedGame
from fiefdom.arena.tournament.running import Progress, distinct_bundles
from fiefdom.arena.tournament.schedules import check_size
from fiefdom.configs.errors import InputError
from fiefdom.configs.layers import Overrides
from fiefdom.configs.loader import MODIFIED, ScenarioLike, load_scenario
from fiefdom.configs.scenario import Scenario
from fiefdom.configs.text import printable
from fiefdom.engine.seeds import Purpose, derive_seed

PROTOCOL = "ladder-v0"
SCENARIOS = ("duel-v0", "skirmish-v0")
LADDER = ("random-v0", "rule-v0", "rusher-v0", "boomer-v0", "turtle-v0", "veteran-v0")
GAMES = 1000  # against each of them, rounded up to whole maps


@dataclass(frozen=True)
class Score:
    """A mean outcome in [-1, 1], with its 95% interval. A win is sole first place."""

    label: str
    name: str  # its versioned name or its path, with its parameters
    digest: str  # of its content
    score: float
    score_low: float
    score_high: float
    win_rate: float
    illegal_actions: int  # of the agents under test


@dataclass(frozen=True)
class Benchmark:
    """With several runs, every interval but a run's own is across training seeds as well."""

    protocol: str  # it ends in "(modified)" unless the benchmark is `standard`
    standard: bool
    deviations: list[str]
    scenario: str
    scenario_digest: str
    version: str
    games: int  # of each run against each opponent
    score: float
    score_low: float
    score_high: float
    runs: list[Score]  # of each agent under test, against the ladder
    ladder: list[Score]  # of all runs, against each rung
    also: list[Score]  # and against each further opponent, which is no part of the score
    rows: list[PlayedGame] = field(repr=False)  # by run, opponent, map and the run's seat

    def to_json(self) -> dict[str, Any]:
        """What `fiefdom benchmark --json` prints."""
        fields = {key: value for key, value in vars(self).items() if key != "rows"}
        return fields | {key: list(map(asdict, fields[key])) for key in ("runs", "ladder", "also")}


def benchmark(
    agents: AgentLike | Sequence[AgentLike],
    scenario: ScenarioLike = "duel",
    *,
    also: AgentLike | Sequence[AgentLike] = (),
    games: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    overrides: Overrides | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Score an agent by the protocol. Several agents are the training seeds of one method.

    `also` names opponents to report beside the ladder. Other `games`, or any scenario but `duel`
    and `skirmish` as shipped, give a result that is marked as not standard.
    """
    book = finite_rulebook(scenario, overrides)
    seats = book.scenario.players
    if seats < 2:
        raise InputError(f"{book.scenario.name} has one seat, and leaves none for the ladder")
    maps = math.ceil(check_count("games", GAMES if games is None else games, MAX_GAMES) / seats)
    runs = distinct_bundles(as_list(agents), own_labels=False)
    if not runs:
        raise InputError("the list of agents is empty: name at least one")
    opponents = [bundle_spec(spec) for spec in (*LADDER, *as_list(also))]
    check_size(len(runs) * len(opponents) * maps * seats, seats)
    plans = [
        Plan(book.scenario, _line_ups(run, len(runs) + rung, min(rung, len(LADDER)), maps, seats))
        for run in range(len(runs))
        for rung in range(len(opponents))
    ]
    played = play_series(plans, [*runs, *opponents], workers, cluster, progress)
    rows = [game for series in played for game in series.games]
    deviations = _deviations(book.scenario, maps)
    return Benchmark(
        protocol=PROTOCOL + (MODIFIED if deviations else ""),
        standard=not deviations,
        deviations=deviations,
        games=maps * seats,
        rows=rows,
        **(provenance(book) | _scores(rows, runs, opponents)),
    )


def score_interval(outcomes: NDArray[np.float64]) -> tuple[float, float]:
    """An interval for the mean of outcomes that are given by run, opponent and map.

    It joins two errors in quadrature. That of the maps is an evaluation's, once the gaps between
    opponents are taken out, since those are fixed. That of the runs is Student's, over their means.
    """
    runs, _, maps = outcomes.shape
    if maps < 2:
        return -1.0, 1.0
    mean, by_map = float(outcomes.mean()), outcomes.mean(axis=0)
    luck = (by_map - by_map.mean(axis=1, keepdims=True)) * math.sqrt(maps / (maps - 1))
    low, high = outcome_interval(mean + luck.ravel(), np.arange(luck.size))
    spread = 0.0
    if runs > 1:
        spread = stdtrit(runs - 1, 0.975) * outcomes.mean(axis=(1, 2)).std(ddof=1) / math.sqrt(runs)
    below, above = math.hypot(mean - low, spread), math.hypot(high - mean, spread)
    return max(-1.0, mean - below), min(1.0, mean + above)


def _line_ups(agent: int, opponent: int, rung: int, maps: int, seats: int) -> list[LineUp]:
    """The agent plays each of the rung's maps from each seat, with the opponent in all others."""
    casts = np.where(np.eye(seats, dtype=bool), agent, opponent).tolist()
    seeds = (derive_seed(Purpose.BENCHMARK, 0, rung, number) for number in range(maps))
    return [LineUp(seed, cast) for seed in seeds for cast in casts]


def _deviations(scenario: Scenario, maps: int) -> list[str]:
    found, seats = [], scenario.players
    if all(load_scenario(name).digest != scenario.digest for name in SCENARIOS):
        found.append(f"{scenario.name} does not have the rules of {' or '.join(SCENARIOS)}")
    if maps != (standard := math.ceil(GAMES / seats)):
        found.append(f"{maps * seats:,} games against each bot, in place of {standard * seats:,}")
    return found


def _scores(
    rows: Sequence[PlayedGame], runs: Sequence[Bundle], opponents: Sequence[Bundle]
) -> dict[str, Any]:
    seats, rungs = len(rows[0].seats), len(LADDER)
    results = [_result(game, number % seats) for number, game in enumerate(rows)]
    table = np.reshape(results, (len(runs), len(opponents), -1, seats, 3))
    overall = _score(runs[0], table[:, :rungs])
    against = [_score(one, table[:, [rung]]) for rung, one in enumerate(opponents)]
    return {
        "score": overall.score,
        "score_low": overall.score_low,
        "score_high": overall.score_high,
        "runs": [_score(one, table[[run], :rungs]) for run, one in enumerate(runs)],
        "ladder": against[:rungs],
        "also": against[rungs:],
    }


def _result(game: PlayedGame, seat: int) -> tuple[float, bool, int]:
    own = game.seats[seat]
    won = own.rank == 1 and sum(row.rank == 1 for row in game.seats) == 1
    return own.outcome, won, own.illegal_actions


def _score(agent: Bundle, results: NDArray[np.float64]) -> Score:
    """`results` holds each `_result`, by run, opponent, map and seat."""
    outcomes, won, illegal = np.moveaxis(results, -1, 0)
    names = printable(agent.label), printable(agent.name), agent.digest
    interval = score_interval(outcomes.mean(axis=-1))
    return Score(*names, float(outcomes.mean()), *interval, float(won.mean()), int(illegal.sum()))
