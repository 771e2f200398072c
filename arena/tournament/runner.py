"""Playing a tournament's jobs, on whichever machine they are sent to."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fiefdom.agents.base import Agent
from fiefdom.agents.hosted.bundles import Bundle
from fiefdom.agents.hosted.isolation import IsolatedAgent, Isolation
from fiefdom.agents.seating import Seating
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.text import printable
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.state.codes import Ending
from fiefdom.engine.tables.rulebook import rulebook_of

from ..games import LineUp, play_to_end
from ..pools import torch_threads
from .rows import PlayedGame, SeatRecord, pack_actions
from .schedules import Fixture, most_processes

MAX_OUTPUT_BYTES = 2**20  # that are kept of what one agent prints in one job
_ENDINGS = {ending.value: ending.name.lower() for ending in Ending}


class JobResult(NamedTuple):
    """The result of a job."""

    games: list[PlayedGame]
    actions: list[bytes]  # by game
    output: dict[int, bytes]  # what users' agents printed, by entrant
    slowest_move: float  # in seconds, of users' agents


class GameRunner:
    """A `Worker` that keeps the entrants open from job to job."""

    def __init__(self, scenario: Scenario, entrants: Sequence[Bundle], move_seconds: float) -> None:
        self.scenario, self.entrants = scenario, entrants
        self._isolation = Isolation(
            move_seconds, Path(), processes=most_processes(scenario.players)
        )
        self._names = [(printable(entrant.label), entrant.digest) for entrant in entrants]
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._agents: dict[int, Agent] = {}
        self._log_bytes_read: dict[int, int] = {}

    def __call__(self, job: Sequence[Fixture]) -> JobResult:
        playing = sorted({entrant for fixture in job for entrant in fixture.assignment})
        agents = [self._open(entrant) for entrant in playing]
        position = {entrant: index for index, entrant in enumerate(playing)}
        line_ups = [
            LineUp(seed, [position[entrant] for entrant in assignment])
            for _, seed, assignment in job
        ]
        worlds = Worlds(rulebook_of(self.scenario), len(job), transcript=True)
        with torch_threads(1):  # workers would crowd the cores, and rounding depends on the number
            play_to_end(worlds, agents, line_ups)
        forfeits: dict[int, dict[int, str]] = {}
        slowest = 0.0
        for agent in agents:
            if isinstance(agent, IsolatedAgent):
                slowest, agent.slowest_move = max(slowest, agent.slowest_move), 0
                for (world, seat), cause in agent.take_forfeits().items():
                    forfeits.setdefault(world, {})[seat] = printable(cause)
        return JobResult(
            games=list(self._read(worlds, job, forfeits)),
            actions=[pack_actions(worlds.log("transcript", index)) for index in range(len(job))],
            output={entrant: text for entrant in playing if (text := self._new_output(entrant))},
            slowest_move=slowest,
        )

    def prepare(self) -> None:
        """Refuse an entrant that is misnamed or does not fit, and compile for the workers."""
        worlds = Worlds(rulebook_of(self.scenario), 1)
        with closing(self):
            for agent in map(self._open, range(len(self.entrants))):
                if isinstance(agent, IsolatedAgent):
                    agent.vet()
                else:
                    Seating(worlds, [agent])
        worlds.start([0], [0])
        world = World.within(worlds, 0)
        if any(entrant.is_users for entrant in self.entrants):
            world.view(0)
        world.step()

    def close(self) -> None:
        while self._agents:
            if isinstance(agent := self._agents.popitem()[1], IsolatedAgent):
                agent.close()
        if self._scratch:
            self._scratch.cleanup()
        self._scratch, self._log_bytes_read = None, {}

    def _open(self, entrant: int) -> Agent:
        if entrant not in self._agents:
            isolation = replace(self._isolation, log=self._log(entrant))
            self._agents[entrant] = self.entrants[entrant].open(self._folder(), isolate=isolation)
        return self._agents[entrant]

    def _folder(self) -> Path:
        if self._scratch is None:
            self._scratch = tempfile.TemporaryDirectory("", "fiefdom-", ignore_cleanup_errors=True)
        return Path(self._scratch.name)

    def _log(self, entrant: int) -> Path:
        return self._folder() / f"{entrant}.log"

    def _new_output(self, entrant: int) -> bytes:
        if not self._log(entrant).is_file():
            return b""
        with self._log(entrant).open("rb") as log:
            log.seek(self._log_bytes_read.get(entrant, 0))
            text, stop = log.read(MAX_OUTPUT_BYTES), log.tell()
            end = self._log_bytes_read[entrant] = log.seek(0, 2)
        return text + (f"\n[{end - stop:,} bytes left out]\n".encode() if end > stop else b"")

    def _read(
        self, worlds: Worlds, job: Sequence[Fixture], forfeits: Mapping[int, Mapping[int, str]]
    ) -> Iterator[PlayedGame]:
        """From whole columns, since a record's field costs microseconds to read."""
        players, nations = worlds.table("players")[:, :-1], worlds.book.nations
        fields = ("nation", "rank", "outcome", "city_count", "points")
        columns = [players[field].tolist() for field in fields]
        columns.append(worlds.table("seats")["illegal_actions"].tolist())
        endings = worlds.headers["ending"].tolist()
        steps = (-(-worlds.headers["second"] // self.scenario.step_seconds)).tolist()
        for index, (fixture, *by_seat) in enumerate(zip(job, *columns, strict=True)):
            seats = tuple(
                SeatRecord._make((*self._names[entrant], nations[nation], *numbers, None))
                for entrant, nation, *numbers in zip(fixture.assignment, *by_seat, strict=True)
            )
            if index in forfeits:
                seats = rank_forfeits_last(seats, forfeits[index], self.scenario.teams)
            ending = _ENDINGS[endings[index]]
            yield PlayedGame(fixture.id, fixture.seed, ending, steps[index], seats)


def rank_forfeits_last(
    seats: Sequence[SeatRecord], causes: Mapping[int, str], teams: Sequence[int] | None = None
) -> tuple[SeatRecord, ...]:
    """A seat forfeits for its team. The others keep their order, and outcomes follow as usual."""
    count, sizes = len(seats), teams or [1] * len(seats)
    team = np.repeat(np.arange(len(sizes)), sizes)
    last = np.isin(team, team[list(causes)])
    places = np.where(last, count + 1, [row.rank for row in seats])
    better = np.searchsorted(np.sort(places), places)
    worse = count - np.searchsorted(np.sort(places), places, "right")
    ranks, outcomes = np.where(last, count, better + 1), (worse - better) / (count - min(sizes))
    return tuple(
        row._replace(rank=ranks.item(seat), outcome=outcomes.item(seat), forfeit=causes.get(seat))
        for seat, row in enumerate(seats)
    )
