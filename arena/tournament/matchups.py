"""Playing lists of line-ups on a pool of workers, for measurements in which every game counts.

A tournament's `GameRunner` plays them. But what would be a forfeit there is an error here, since it
would be mistaken for a loss.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from fiefdom.agents.hosted.bundles import Bundle
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.tables.rulebook import rulebook_of

from ..calls import Progress
from ..games import LineUp, chunks_of
from ..hosting import as_text
from ..pools import open_pool
from .rows import PlayedGame, unpack_actions
from .runner import GameRunner, JobResult
from .schedules import Fixture

MOVE_SECONDS = 60.0  # a user's agent that takes longer over a move is taken to have hung

Matchup = tuple[Scenario, Sequence[LineUp]]  # games to play under one scenario
Tallies = Sequence[dict[str, float]]  # by game
Tallier = Callable[[GameRunner, list[Fixture]], tuple[JobResult, Tallies]]  # it plays the job


class MatchupResult(NamedTuple):
    games: list[PlayedGame]  # in the order of the line-ups
    actions: sparse.csr_array  # by game and action: how often any seat gave it
    tallies: Tallies = ()  # if a tallier gave any


def play_matchups(
    matchups: Sequence[Matchup],
    entrants: Sequence[Bundle],
    workers: int | None,
    cluster: str | None,
    progress: Progress | None,
    tallier: Tallier | None = None,
) -> list[MatchupResult]:
    """A result for each matchup. None depends on the workers, or on the other matchups."""
    scenarios = list({id(scenario): scenario for scenario, _ in matchups}.values())
    runners = [GameRunner(scenario, entrants, MOVE_SECONDS, strict=True) for scenario in scenarios]
    jobs = []
    for number, (scenario, line_ups) in enumerate(matchups):
        for order, chunk in enumerate(chunks_of(rulebook_of(scenario), line_ups)):
            fixtures = [Fixture("", seed, tuple(assignment)) for seed, assignment in chunk]
            jobs.append(((number, order), scenarios.index(scenario), fixtures))
    parts: list[dict[int, MatchupResult]] = [{} for _ in matchups]
    done, total = 0, sum(len(line_ups) for _, line_ups in matchups)
    with open_pool(workers, cluster) as pool:
        for runner in runners:
            runner.prepare()
        for (number, order), part, output in pool(_MatchupWorker(runners, tallier), jobs):
            parts[number][order] = part
            done += len(part.games)
            sys.stderr.write(output)
            if progress:
                progress(done, total)
    return [_joined([own[order] for order in sorted(own)]) for own in parts]


def _joined(parts: Sequence[MatchupResult]) -> MatchupResult:
    games = [game for part in parts for game in part.games]
    tallies = [one for part in parts for one in part.tallies]
    return MatchupResult(games, sparse.vstack([part.actions for part in parts], "csr"), tallies)


class _MatchupWorker:
    """A `Worker` with a runner for each scenario, of which one at a time has its agents open."""

    def __init__(self, runners: Sequence[GameRunner], tallier: Tallier | None) -> None:
        self.runners, self.tallier, self.current = runners, tallier, 0

    def __call__(self, job: tuple[Any, int, list[Fixture]]) -> tuple[Any, MatchupResult, str]:
        key, scenario, fixtures = job
        if scenario != self.current:
            self.close()
        self.current, runner = scenario, self.runners[scenario]
        played, tallies = self.tallier(runner, fixtures) if self.tallier else (runner(fixtures), ())
        kinds = len(rulebook_of(runner.scenario).action_names)
        counts = [np.bincount(unpack_actions(one), minlength=kinds) for one in played.actions]
        result = MatchupResult(played.games, sparse.csr_array(np.array(counts)), tallies)
        return key, result, as_text(played.output)

    def close(self) -> None:
        self.runners[self.current].close()
