"""Playing lists of line-ups on a pool of workers, for measurements in which every game counts.

A tournament's referee plays them. But what would be a forfeit there is an error here, since it
would be mistaken for a loss.
"""

import sys
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np
from scipy import sparse

from fiefdom.agents.base import AgentError
from fiefdom.agents.hosted.bundles import Bundle
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.tables.rulebook import rulebook_of

from .games import LineUp, Progress, chunk_size
from .pools import open_pool
from .tournament.referee import Referee
from .tournament.rows import PlayedGame, unpack_actions
from .tournament.schedules import Fixture

MOVE_SECONDS = 60.0  # a user's agent that takes longer over a move is taken to have hung


class Plan(NamedTuple):
    """Games to play under one scenario."""

    scenario: Scenario
    line_ups: Sequence[LineUp]


class Series(NamedTuple):
    """How a plan came out."""

    games: list[PlayedGame]  # in the plan's order
    actions: sparse.csr_array  # by game and action: how often any seat gave it


class _Job(NamedTuple):
    plan: int
    start: int  # in the plan's line-ups
    scenario: int
    fixtures: list[Fixture]


def play_series(
    plans: Sequence[Plan],
    entrants: Sequence[Bundle],
    workers: int | None,
    cluster: str | None,
    progress: Progress | None,
) -> list[Series]:
    """A series for each plan. None depends on the workers, or on the other plans."""
    scenarios = list({id(plan.scenario): plan.scenario for plan in plans}.values())
    referees = [Referee(scenario, entrants, MOVE_SECONDS) for scenario in scenarios]
    jobs, total = _cut(plans, scenarios), sum(len(plan.line_ups) for plan in plans)
    parts: list[dict[int, Series]] = [{} for _ in plans]
    done = 0
    with open_pool(workers, cluster) as pool:
        for referee in referees:
            referee.rehearse()
        with closing(pool.run(_Panel(referees), jobs)) as finished:
            for plan, start, part, output in finished:
                parts[plan][start] = part
                done += len(part.games)
                sys.stderr.write(output)
                if progress:
                    progress(done, total)
    return [_joined([own[start] for start in sorted(own)]) for own in parts]


def _cut(plans: Sequence[Plan], scenarios: list[Scenario]) -> list[_Job]:
    jobs = []
    for number, (scenario, line_ups) in enumerate(plans):
        size, rules = chunk_size(rulebook_of(scenario)), scenarios.index(scenario)
        fixtures = [
            Fixture(f"{number}-{game}", seed, tuple(assignment))
            for game, (seed, assignment) in enumerate(line_ups)
        ]
        for start in range(0, len(fixtures), size):
            jobs.append(_Job(number, start, rules, fixtures[start : start + size]))
    return jobs


def _joined(parts: Sequence[Series]) -> Series:
    games = [game for part in parts for game in part.games]
    return Series(games, sparse.vstack([part.actions for part in parts], "csr"))


class _Panel:
    """A `Worker` with a referee for each scenario, of whom one at a time has its agents open."""

    def __init__(self, referees: Sequence[Referee]) -> None:
        self.referees, self.on_duty = referees, 0

    def __call__(self, job: _Job) -> tuple[int, int, Series, str]:
        if job.scenario != self.on_duty:
            self.close()
        self.on_duty, referee = job.scenario, self.referees[job.scenario]
        played = referee(job.fixtures)
        _refuse_forfeits(played.games)
        kinds = len(rulebook_of(referee.scenario).action_names)
        counts = [np.bincount(unpack_actions(one), minlength=kinds) for one in played.actions]
        output = b"".join(played.output.values()).decode(errors="replace")
        return job.plan, job.start, Series(played.games, sparse.csr_array(np.array(counts))), output

    def close(self) -> None:
        self.referees[self.on_duty].close()


def _refuse_forfeits(games: Sequence[PlayedGame]) -> None:
    for game in games:
        for row in game.seats:
            if row.forfeit is not None:
                raise AgentError(f"agent {row.agent}, in game seed {game.seed}: {row.forfeit}")
