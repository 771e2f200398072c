"""Playing a tournament's jobs, on whichever machine they are sent to."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fiefdom.agents.hosted.bundles import Bundle
from fiefdom.agents.hosted.isolation import IsolatedAgent, Isolation
from fiefdom.agents.seating import Seating
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.text import printable
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.state.codes import Ending
from fiefdom.engine.tables.rulebook import rulebook_of

from ..games import LineUp
from ..hosting import HostedAgents
from .rows import PlayedGame, SeatRecord, pack_actions
from .schedules import Fixture, most_processes

_ENDINGS = {ending.value: ending.name.lower() for ending in Ending}


class JobResult(NamedTuple):
    """The result of a job."""

    games: list[PlayedGame]
    actions: list[bytes]  # by game
    output: dict[int, bytes]  # what users' agents printed, by entrant
    slowest_move: float  # in seconds, of users' agents


class GameRunner:
    """A `Worker` that keeps the entrants open from job to job. `strict` is `HostedAgents`'."""

    def __init__(
        self,
        scenario: Scenario,
        entrants: Sequence[Bundle],
        move_seconds: float,
        *,
        strict: bool = False,
    ) -> None:
        self.scenario, self.entrants = scenario, entrants
        isolation = Isolation(move_seconds, Path(), processes=most_processes(scenario.players))
        self._agents = HostedAgents(entrants, isolation, strict=strict)
        self._names = [(printable(entrant.label), entrant.digest) for entrant in entrants]

    def __call__(self, job: Sequence[Fixture]) -> JobResult:
        book, seeds = rulebook_of(self.scenario), [one.seed for one in job]
        return self.play_in(Worlds.for_games(book, seeds, transcript=True), job)

    def play_in(self, worlds: Worlds, job: Sequence[Fixture]) -> JobResult:
        """For a caller that will look at the worlds. They must keep transcripts."""
        conduct = self._agents.play(worlds, [LineUp(one.seed, one.assignment) for one in job])
        return JobResult(
            games=list(self._read(worlds, job, conduct.forfeits)),
            actions=[pack_actions(worlds.log("transcript", index)) for index in range(len(job))],
            output=conduct.output,
            slowest_move=conduct.slowest_move,
        )

    def prepare(self) -> None:
        """Refuse an entrant that is misnamed or does not fit, and compile for the workers."""
        worlds = Worlds(rulebook_of(self.scenario).for_game(0), 1)
        with closing(self):
            for entrant in range(len(self.entrants)):
                if isinstance(agent := self._agents[entrant], IsolatedAgent):
                    agent.vet()
                else:
                    Seating(worlds, [agent])
        worlds.start([0], [0])
        world = World.within(worlds, 0)
        if any(entrant.is_users for entrant in self.entrants):
            world.view(0)
        world.step()

    def close(self) -> None:
        self._agents.close()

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
