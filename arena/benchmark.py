"""The benchmark protocol: one score, against a fixed ladder of bots, on seeds that are kept for it.

Papers cite it by name, so nothing here that decides a game or the score may change. A different
ladder, count or measure is a new protocol beside this one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from fiefdom.agents.hosted.bundles import Bundle, bundle_spec
from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import MODIFIED, ScenarioLike, load_scenario
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.state.seeds import Purpose, derive_seed
from fiefdom.envs.sides import assign_by_side, count_sides, team_of

from .calls import MAX_GAMES, JsonResult, Progress, as_list, check_count, provenance
from .games import LineUp, finite_rulebook, games_per_map, rotation, winners
from .intervals import outcome_interval
from .tournament.matchups import play_matchups
from .tournament.rows import Entrant, PlayedGame
from .tournament.running import distinct_bundles
from .tournament.schedules import check_size

PROTOCOL = "ladder-v0"
SCENARIOS = ("duel-v0", "skirmish-v0")
LADDER = ("random-v0", "rule-v0", "rusher-v0", "boomer-v0", "turtle-v0", "veteran-v0")
GAMES = 6000  # shared evenly among them, and rounded up to whole maps


@dataclass(frozen=True)
class BenchmarkScore:
    """A mean outcome in [-1, 1], with its 95% interval. A win is sole first place for a side."""

    label: str
    name: str  # its versioned name or its path, with its parameters
    digest: str  # of its content
    score: float
    score_low: float
    score_high: float
    win_rate: float
    illegal_actions: int  # of the agents under test


@dataclass(frozen=True)
class Benchmark(JsonResult):
    """With several runs, every interval but a run's own is across training seeds as well."""

    protocol: str  # it ends in "(modified)" unless the benchmark is `standard`
    standard: bool
    deviations: list[str]
    scenario: str
    scenario_digest: str
    version: str
    games: int  # of each run against the ladder
    score: float
    score_low: float
    score_high: float
    runs: list[BenchmarkScore]  # of each agent under test, against the ladder
    ladder: list[BenchmarkScore]  # of all runs, against each rung
    also: list[BenchmarkScore]  # and against each further opponent, which is no part of the score
    rows: list[PlayedGame] = field(repr=False)  # by run, opponent, map and the run's side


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

    `also` names opponents to report beside the ladder. Another number of `games` for each agent, or
    any scenario but `duel` and `skirmish` as shipped, gives a result that is not standard.
    """
    book = finite_rulebook(scenario, overrides)
    loaded = book.scenario
    if loaded.players < 2:
        raise InputError(f"{loaded.name} has one seat, and leaves none for the ladder")
    turns = games_per_map(count_sides(loaded))
    a_round = turns * len(LADDER)  # the games of one map against each bot
    maps = math.ceil(check_count("games", GAMES if games is None else games, MAX_GAMES) / a_round)
    runs = distinct_bundles(as_list(agents), own_labels=False)
    if not runs:
        raise InputError("the list of agents is empty: name at least one")
    opponents = [bundle_spec(spec) for spec in (*LADDER, *as_list(also))]
    check_size(len(runs) * len(opponents) * maps * turns, loaded.players)
    seats = list(islice(cycle(rotation([side.start for side in loaded.sides])), maps * turns))
    matchups = [
        (loaded, _line_ups(loaded, run, len(runs) + rung, min(rung, len(LADDER)), seats))
        for run in range(len(runs))
        for rung in range(len(opponents))
    ]
    played = play_matchups(matchups, [*runs, *opponents], workers, cluster, progress)
    rows = [game for matchup in played for game in matchup.games]
    results = [_result(loaded, game, seat) for game, seat in zip(rows, cycle(seats))]
    table, rungs = np.reshape(results, (len(runs), -1, maps, turns, 3)), len(LADDER)
    overall = _score(runs[0], table[:, :rungs])
    against = [_score(one, table[:, [rung]]) for rung, one in enumerate(opponents)]
    deviations = _deviations(loaded, maps, a_round)
    return Benchmark(
        protocol=PROTOCOL + (MODIFIED if deviations else ""),
        standard=not deviations,
        deviations=deviations,
        **provenance(book),
        games=maps * a_round,
        score=overall.score,
        score_low=overall.score_low,
        score_high=overall.score_high,
        runs=[_score(one, table[[run], :rungs]) for run, one in enumerate(runs)],
        ladder=against[:rungs],
        also=against[rungs:],
        rows=rows,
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


def _line_ups(
    scenario: Scenario, agent: int, opponent: int, rung: int, seats: Sequence[int]
) -> list[LineUp]:
    """The agent plays the rung's maps from the sides of `seats`, and the opponent all others."""
    turns = games_per_map(count_sides(scenario))
    return [
        LineUp(
            derive_seed(Purpose.BENCHMARK, 0, rung, game // turns),
            assign_by_side(scenario, seat, agent, [opponent], 0),
        )
        for game, seat in enumerate(seats)
    ]


def _deviations(scenario: Scenario, maps: int, a_round: int) -> list[str]:
    found = []
    if all(load_scenario(name).digest != scenario.digest for name in SCENARIOS):
        found.append(f"{scenario.name} does not have the rules of {' or '.join(SCENARIOS)}")
    if maps != (standard := math.ceil(GAMES / a_round)):
        found.append(f"{maps * a_round:,} games, in place of {standard * a_round:,}")
    return found


def _result(scenario: Scenario, game: PlayedGame, seat: int) -> tuple[float, bool, int]:
    won = winners([row.rank for row in game.seats], scenario.teams)[seat]
    illegal = sum(game.seats[own].illegal_actions for own in team_of(scenario, seat))
    return game.seats[seat].outcome, won, illegal


def _score(agent: Bundle, results: NDArray[np.float64]) -> BenchmarkScore:
    """`results` has each `_result`, by run, opponent, map and turn."""
    outcomes, won, illegal = np.moveaxis(results, -1, 0)
    digest, label, name = Entrant.of(agent)
    interval = score_interval(outcomes.mean(axis=-1))
    figures = float(outcomes.mean()), *interval, float(won.mean()), int(illegal.sum())
    return BenchmarkScore(label, name, digest, *figures)
