"""The bots that a batch has been given, and who has held each seat of its games."""

from collections.abc import Iterable, Sequence

import numpy as np

from fiefdom.agents.base import Agent, AgentError
from fiefdom.agents.seating import LEARNER, Seating
from fiefdom.agents.specs import AgentLike, make_agent
from fiefdom.configs.errors import InputError, unknown
from fiefdom.engine.game.worlds import Worlds
from fiefdom.viewer.replays.recorder import AgentName, NamedAgent

_CALLER = AgentName("learner", "learner")


def seat_names(players: int) -> list[str]:
    return [f"player_{seat}" for seat in range(players)]


def seat_number(key: object, players: int) -> int:
    """The seat that "player_3", or 3, stands for."""
    name = key if isinstance(key, str) else f"player_{key}"
    digits = name.removeprefix("player_")[:9]
    if digits.isdecimal() and name == f"player_{int(digits)}" and int(digits) < players:
        return int(digits)
    raise InputError(unknown("seat", name, seat_names(players)))


def place_of(spec: AgentLike, specs: Sequence[AgentLike]) -> int:
    """Where `spec` is among `specs`, or would be if it were appended."""
    alike = (index for index, other in enumerate(specs) if other is spec or other == spec)
    return next(alike, len(specs))


def load_agent(spec: AgentLike) -> Agent:
    """For an environment that is under way."""
    try:
        return make_agent(spec)
    except AgentError as error:  # which would say that a round was left half played
        raise InputError(str(error)) from error


class Occupants:
    """Each spec is loaded once, however often a seat is handed to it."""

    def __init__(self, worlds: Worlds, specs: Sequence[AgentLike]) -> None:
        self._specs, self._agents = list(specs), [make_agent(spec) for spec in specs]
        self.seating = Seating(worlds, self._agents)
        self._past: dict[int, dict[int, list[int]]] = {}  # by world and seat: who gave it up

    def hand_over(self, pairs: Iterable[tuple[int, int]], spec: AgentLike | None) -> None:
        """Give these worlds' seats to an agent, or with None to the caller."""
        agent = None if spec is None else self._agent(spec)
        for world, seat in pairs:
            holder = self.seating.sitting.item(world, seat)
            self.seating.hand_over(world, seat, agent)
            self._past.setdefault(world, {}).setdefault(seat, []).append(holder)

    def forget(self, worlds: Iterable[int]) -> None:
        """These worlds begin new games."""
        for world in worlds if self._past else ():
            self._past.pop(world, None)

    def labels(self, world: int) -> list[str]:
        """Who holds each seat now."""
        return [self._named(who).label for who in self.seating.sitting[world]]

    def occupants(self, world: int) -> list[NamedAgent]:
        """Who has played each seat. Several have only their names: no one of them made its game."""
        seating, past = self.seating, self._past.get(world, {})
        occupants = [self._named(who) for who in seating.assignment[world]]
        for seat in {*past, *np.flatnonzero(seating.assignment[world] != seating.sitting[world])}:
            holders = (
                seating.assignment[world, seat],
                *past.get(seat, ()),
                seating.sitting[world, seat],
            )
            each = [self._named(who) for who in dict.fromkeys(holders)]
            if each[1:]:
                labels, names = zip(*((one.label, one.name) for one in each), strict=True)
                occupants[seat] = AgentName(" / ".join(labels), " / ".join(names))
        return occupants

    def _agent(self, spec: AgentLike) -> Agent:
        place = place_of(spec, self._specs)
        if place == len(self._specs):
            self._agents.append(load_agent(spec))
            self._specs.append(spec)
        return self._agents[place]

    def _named(self, who: int) -> NamedAgent:
        return _CALLER if who == LEARNER else self.seating.agents[who]
