"""How strong one agent is against others. It plays each side in turn: a team, or a seat."""

import math
import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from fiefdom.agents.base import Agent, DrivenAgent
from fiefdom.agents.hosted.bundles import bundle
from fiefdom.agents.hosted.isolation import MAX_SECONDS, Isolation
from fiefdom.agents.seating import Seating
from fiefdom.agents.specs import AgentLike, make_agent, usual_opponents
from fiefdom.agents.users.agent import UserAgent
from fiefdom.configs.loader import ScenarioLike
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.state.seeds import Purpose, check_seed, derive_seed
from fiefdom.engine.tables.rulebook import Rulebook, rulebook_of
from fiefdom.envs.sides import SELF, assign_by_side, check_allies, scheduled_seats, team_of
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.folders import ReplayFolder
from fiefdom.viewer.replays.policies import Inspectable
from fiefdom.viewer.replays.recorder import check_recordable, record
from fiefdom.viewer.replays.replay import Replay

from .calls import MAX_GAMES, JsonResult, Progress, as_list, check_count, jsonable, provenance
from .games import (
    GameResult,
    LineUp,
    chunks_of,
    finite_rulebook,
    games_per_map,
    make_agents,
    play_to_end,
    results_in,
    rotation,
)
from .hosting import HostedAgents, as_text
from .intervals import outcome_interval, wilson_interval, with_interval
from .pools import Pool, open_pool, torch_threads

EVALUATED = 0  # in an assignment: the agent under test. Its opponents follow, then its allies.
JOBS = 64  # that workers get to share, where smaller jobs cost little
SLOW_JOB_GAMES = 8  # at most, where most of the time goes on one move or one replay at a time
POLICY_JOB_GAMES = 32  # at least, since a network's pass costs much the same for fewer


@dataclass(frozen=True)
class GameRow:
    """One game, as the evaluated agent had it. Its cities and points are those of all its seats."""

    seed: int
    seat: int  # the first, if it played a whole team
    nation: str
    opponents: tuple[str, ...]  # the labels in the other seats, in order
    result: str  # "win", "draw" or "loss"
    rank: int | None
    outcome: float
    cities: int
    points: int
    ending: str
    steps: int
    illegal_actions: int
    replay: str | None = None  # its file, if one was written


@dataclass(frozen=True)
class Evaluation(JsonResult):
    """A win is sole first place for a side, and a draw is a shared one. Intervals are at 95%."""

    agent: str  # its versioned name or its path, with its parameters
    label: str
    against: tuple[str, ...]
    allies: tuple[str, ...]  # none if it played its whole side
    scenario: str
    scenario_digest: str
    version: str
    seed: int
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    mean_outcome: float
    mean_outcome_low: float
    mean_outcome_high: float
    mean_rank: float
    win_rate_by_seat: tuple[float | None, ...]  # None for a seat that no game was left for
    ended_by_conquest: int  # games, whoever conquered
    illegal_actions: int  # of the evaluated agent, in all games
    rows: tuple[GameRow, ...] = field(repr=False)

    def to_json(self, *, rows: bool = False) -> dict[str, Any]:
        """What `fiefdom evaluate --json` prints, with the row of each game if it is asked for."""
        return super().to_json() | ({"rows": jsonable(self.rows)} if rows else {})


class _Played(NamedTuple):
    row: GameRow
    replay: Replay | None


def evaluate(
    agent: AgentLike,
    scenario: ScenarioLike = "duel",
    against: AgentLike | Sequence[AgentLike] | None = None,
    games: int = 400,
    seed: int = 0,
    *,
    allies: AgentLike | Sequence[AgentLike] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    overrides: Overrides | None = None,
    replays: str | Path | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Play `agent` in `games` games, with `against` taking the other sides in a cycle.

    It plays a whole team, or one seat of it if `allies` are given for the rest.
    The scenario's `learner` key names the usual opponents, and may fix the agent's seat.
    No game is one that training could have drawn. `replays` is a folder to write every game in.
    `progress` is told how many games are done, and how many there are.

    The agents play in this process, unless a number of `workers` or a Dask `cluster` is given.
    Then they are sent there as to a tournament, and play the same games.
    """
    seed, games = check_seed(seed), check_count("games", games, MAX_GAMES)
    book = finite_rulebook(scenario, overrides)
    against = usual_opponents(book.scenario) if against is None else against
    allies = None if as_list(allies) == [SELF] else allies
    check_allies(book.scenario, allies)
    rivals, friends = make_agents(against), [] if allies is None else make_agents(allies)
    agents = [make_agent(agent), *rivals, *friends]
    line_ups = _line_ups(book.scenario, len(rivals), len(friends), games, seed)
    rows: list[GameRow] = []
    if recorded := replays is not None:
        check_recordable(book.scenario)
    with ExitStack() as stack:
        if workers is None and cluster is None:
            batches = _play_here(book, agents, line_ups, recorded)
        else:
            worker = _EvaluationWorker(book, agents, recorded)
            jobs = chunks_of(book, line_ups, _job_games(agents, games, recorded))
            batches = _play_on(stack.enter_context(open_pool(workers, cluster)), worker, jobs)
        folder = None if replays is None else ReplayFolder(replays)
        for batch in batches:
            for row, replay in batch:
                file = str(folder.add(replay, row.result)) if folder and replay else None
                rows.append(replace(row, replay=file) if file else row)
            if progress:
                progress(len(rows), games)
    return Evaluation(
        agent=agents[EVALUATED].name,
        label=agents[EVALUATED].label,
        against=tuple(one.name for one in rivals),
        allies=tuple(one.name for one in friends),
        seed=seed,
        rows=tuple(rows),
        **(provenance(book) | _statistics(rows, book.scenario, whole_teams=not friends)),
    )


def _line_ups(
    scenario: Scenario, opponents: int, allies: int, games: int, seed: int
) -> Iterator[LineUp]:
    seats = range(scenario.players) if allies else [side.start for side in scenario.sides]
    seats = seats[: bisect_left(seats, scheduled_seats(scenario))]  # the others would never play
    order = rotation(seats) if scenario.learner.seat is None else [scenario.learner.seat]
    others = range(1, 1 + opponents + allies)
    for game in range(games):
        map_number, seat = game // games_per_map(len(order)), order[game % len(order)]
        # One further on with each map, and with each lap, so that no seat keeps its neighbours.
        turn = game // len(order) + (game % len(order) if games_per_map(len(order)) == 1 else 0)
        assignment = assign_by_side(
            scenario, seat, EVALUATED, others[:opponents], turn, others[opponents:]
        )
        yield LineUp(derive_seed(Purpose.EVALUATION, seed, map_number), assignment)


def _play_here(
    book: Rulebook, agents: Sequence[Agent], line_ups: Iterable[LineUp], recorded: bool
) -> Iterator[Iterable[_Played]]:
    """A chunk of games at a time, or a single one if each has a replay to be made and written."""
    for chunk in chunks_of(book, line_ups):
        worlds = Worlds.for_games(book, [one.seed for one in chunk], transcript=recorded)
        play_to_end(worlds, agents, chunk)
        played = _read(worlds, agents, chunk, recorded)
        yield from ([game] for game in played) if recorded else [played]


class _EvaluationWorker:
    """A `Worker`. As in the caller's own process, an agent may take as long as it likes."""

    def __init__(self, book: Rulebook, agents: Sequence[Agent], recorded: bool) -> None:
        self.scenario, self.recorded = book.scenario, recorded
        # This refuses one that does not fit, before any worker starts.
        Seating(Worlds(book.variant(0), 1), agents)
        patient = Isolation(MAX_SECONDS, Path(), start_seconds=MAX_SECONDS)
        self.agents = HostedAgents([bundle(agent) for agent in agents], patient, strict=True)

    def __call__(self, job: tuple[int, list[LineUp]]) -> tuple[int, list[_Played], str]:
        number, chunk = job
        seeds = [one.seed for one in chunk]
        worlds = Worlds.for_games(rulebook_of(self.scenario), seeds, transcript=self.recorded)
        output = as_text(self.agents.play(worlds, chunk).output)
        return number, list(_read(worlds, self.agents, chunk, self.recorded)), output

    def close(self) -> None:
        self.agents.close()


def _job_games(agents: Sequence[Agent], games: int, recorded: bool) -> int | None:
    """How many games a job has, or None for the whole chunks that `act_batch` gets without workers.

    It never depends on the workers, since global random generators are seeded for each job.
    """
    if any(isinstance(agent, UserAgent) and agent.form == "act_batch" for agent in agents):
        return None
    share = math.ceil(games / JOBS)
    driven = [agent for agent in agents if isinstance(agent, DrivenAgent)]
    if recorded or not all(isinstance(agent, Inspectable) for agent in driven):
        return min(share, SLOW_JOB_GAMES)
    return max(share, POLICY_JOB_GAMES) if driven else share


def _play_on(
    pool: Pool, worker: _EvaluationWorker, jobs: Iterable[list[LineUp]]
) -> Iterator[Iterable[_Played]]:
    """A job at a time, and in order, so that replays are numbered as the games are."""
    early, due = {}, 0
    for number, played, output in pool(worker, list(enumerate(jobs))):
        sys.stderr.write(output)
        early[number] = played
        while due in early:
            yield early.pop(due)
            due += 1


def _read(
    worlds: Worlds, agents: Sequence[Agent] | HostedAgents, chunk: list[LineUp], recorded: bool
) -> Iterator[_Played]:
    for line_up, result in zip(chunk, results_in(worlds), strict=True):
        seated, replay = [agents[index] for index in line_up.assignment], None
        if recorded:
            with torch_threads(1):  # the rounding of a policy's values depends on the number
                replay = record(ActionLog.of(result.world), seated)
        yield _Played(_row(line_up, result, seated), replay)


def _row(line_up: LineUp, result: GameResult, seated: Sequence[Agent]) -> GameRow:
    seed, assignment = line_up
    seat = assignment.index(EVALUATED)
    own = slice(seat, seat + assignment.count(EVALUATED))
    standing = result.standings[seat]
    return GameRow(
        seed=seed,
        seat=seat,
        nation=standing.nation,
        opponents=tuple(agent.label for agent in (*seated[: own.start], *seated[own.stop :])),
        result=result.verdict(seat),
        rank=standing.rank,
        outcome=standing.outcome,
        cities=sum(one.cities for one in result.standings[own]),
        points=sum(one.points for one in result.standings[own]),
        ending=str(result.world.ending),
        steps=result.steps,
        illegal_actions=sum(result.illegal_actions[own]),
    )


def _statistics(rows: Sequence[GameRow], scenario: Scenario, whole_teams: bool) -> dict[str, Any]:
    results, outcomes = [row.result for row in rows], [row.outcome for row in rows]
    games, wins = len(rows), results.count("win")
    maps = np.unique([row.seed for row in rows], return_inverse=True)[1]
    by_seat: list[list[str]] = [[] for _ in range(scenario.players)]
    for row in rows:
        for seat in team_of(scenario, row.seat) if whole_teams else [row.seat]:
            by_seat[seat].append(row.result)
    return {
        "games": games,
        "wins": wins,
        "draws": results.count("draw"),
        "losses": results.count("loss"),
        **with_interval("win_rate", wins / games, *wilson_interval(wins, games)),
        **with_interval("mean_outcome", fmean(outcomes), *outcome_interval(outcomes, maps)),
        "mean_rank": fmean(row.rank for row in rows if row.rank),
        "win_rate_by_seat": tuple(own.count("win") / len(own) if own else None for own in by_seat),
        "ended_by_conquest": sum(row.ending == "conquest" for row in rows),
        "illegal_actions": sum(row.illegal_actions for row in rows),
    }
