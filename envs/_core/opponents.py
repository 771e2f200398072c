"""The bots that a batch has been given to play against, and those that its next games draw from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.base import Agent
from fiefdom.agents.bots.scripted import ScriptedBot
from fiefdom.agents.seating import LEARNER, Seating
from fiefdom.agents.specs import AgentLike
from fiefdom.agents.users.agent import copy_agent
from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.state.codes import NONE

from ..rewards import Integers
from .occupants import load_agent, place_of
from .weights import Weights, weighed


class Opponents:
    """`specs` only grows, so a place in it means the same for the life of an environment."""

    chosen: list[int] | None = None  # by `choose`: indices into the seating's agents
    weights: Weights | None = None  # of those, or else of the first `specs`

    def __init__(self, seating: Seating, specs: Sequence[AgentLike]) -> None:
        """`specs` are those of the seating's first agents."""
        self._seating, self.specs = seating, list(specs)
        self._places = {agent: agent for agent in range(len(specs))}  # by agent of the seating
        sides = (book.scenario.sides for book in seating.worlds.rulebooks.books)
        self._sides = np.array([[(s.start, s.stop) for s in own for _ in s] for own in sides])
        self._tabulate()

    def choose(self, specs: Any, weights: Any) -> None:
        """A file is read again and an object copied, since it may have learnt more meanwhile."""
        listed, shares = weighed("opponents", specs, weights)
        agents = [load_agent(copy_agent(spec) if _is_object(spec) else spec) for spec in listed]
        places, known, chosen = dict(self._places), list(self.specs), []
        try:
            for spec, agent in zip(listed, agents, strict=True):
                place = place_of(spec, known)
                known += [spec] * (place == len(known))
                same = [index for index in places if places[index] == place]
                kept = same and isinstance(agent, ScriptedBot)
                chosen.append(same[0] if kept else self._seating.enrol(agent))
                places[chosen[-1]] = place
            self.specs, self._places, self.chosen, self.weights = known, places, chosen, shares
            self._tabulate()
        finally:
            if self.chosen is not None:
                self._seating.dismiss(places.keys() - self.chosen)

    def met_by(self, worlds: Integers, seats: Integers) -> Integers:
        """For each seat, the place of the first bot after its side, or NONE."""
        seating, met = self._seating, np.full_like(seats, NONE)
        if not self.specs:
            return met
        _find_met(seating.assignment, seating.worlds.drawn, self._sides, worlds, seats, met)
        return self._table[met]

    def _tabulate(self) -> None:
        """Its last item is for LEARNER."""
        agents = range(len(self._seating.agents) + 1)
        self._table = np.array([self._places.get(agent, NONE) for agent in agents], np.int64)


def _is_object(spec: AgentLike) -> bool:
    return not isinstance(spec, str | Path | type | Agent)


@entry
def _find_met(
    assignment: Integers,
    drawn: Integers,
    sides: NDArray[np.int64],
    worlds: Integers,
    seats: Integers,
    met: Integers,
) -> None:
    for row in range(len(worlds)):
        side, players = sides[drawn[worlds[row]], seats[row]], assignment.shape[1]
        met[row], seat = LEARNER, side[1]
        while met[row] == LEARNER and seat < side[0] + players:
            met[row], seat = assignment[worlds[row], seat % players], seat + 1
