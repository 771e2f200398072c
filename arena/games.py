"""Playing seeded line-ups to their results. Matches, evaluations and tournaments all do it here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from fiefdom.agents.base import Agent
from fiefdom.agents.seating import STRETCH_STEPS, Seating
from fiefdom.agents.specs import AgentLike, make_agent
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import ScenarioLike, load_scenario
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.version import VERSION
from fiefdom.engine.game.world import Standing, World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.tables.rulebook import Rulebook, rulebook_of

from .sides import winners

MAX_GAMES = 10**6
CHUNK_GAMES = 128
CHUNK_BYTES = 64 * 2**20  # of worlds as they start; their tables grow as empires do

Progress = Callable[[int, int], object]  # is told how many games are done, and how many there are


class LineUp(NamedTuple):
    """One game to play."""

    seed: int
    assignment: Sequence[int]  # by seat, an index into the agents


@dataclass(frozen=True)
class Result:
    """How one game came out."""

    line_up: LineUp
    ending: str
    steps: int
    standings: tuple[Standing, ...]  # by seat
    illegal_actions: tuple[int, ...]  # by seat
    won: tuple[bool, ...]  # by seat: its side is alone in first place

    def verdict(self, seat: int) -> str:
        """A "draw" is a first place that is shared with another side."""
        return "win" if self.won[seat] else "draw" if self.standings[seat].rank == 1 else "loss"


def finite_rulebook(scenario: ScenarioLike, overrides: Overrides | None) -> Rulebook:
    """The rulebook of a scenario whose games are sure to end."""
    loaded = load_scenario(scenario, overrides)
    if loaded.ending.steps is None:
        raise InputError(
            f"{loaded.name} has no step limit, so a game may never end; "
            "give it one, as with the override ending.steps=5000"
        )
    return rulebook_of(loaded)


def as_list(specs: Any) -> list[Any]:
    """A list of what was given as one thing, or as a list or tuple of them."""
    return list(specs) if isinstance(specs, list | tuple) else [specs]


def make_agents(specs: AgentLike | Sequence[AgentLike]) -> list[Agent]:
    """The agents of one spec, or of a list of them."""
    agents = [make_agent(one) for one in as_list(specs)]
    if not agents:
        raise InputError("the list of agents is empty: name at least one")
    return agents


def provenance(book: Rulebook) -> dict[str, Any]:
    """What every result records of the rules that it was played under."""
    scenario = book.scenario
    return {"scenario": scenario.name, "scenario_digest": scenario.digest, "version": VERSION}


def check_count(what: str, count: object, most: int) -> int:
    if isinstance(count, int | np.integer) and count is not True and 1 <= count <= most:
        return int(count)
    raise InputError(f"{what} is a whole number from 1 to {most:,}, not {count!r:.60}")


def chunk_size(book: Rulebook) -> int:
    """How many games are played side by side.

    It follows from the scenario alone, because a network's output shifts with its batch.
    """
    return max(1, min(CHUNK_GAMES, CHUNK_BYTES // Worlds(book, 1).buffers.nbytes))


def chunks_of(book: Rulebook, line_ups: Iterable[LineUp]) -> Iterator[list[LineUp]]:
    """The line-ups, in runs that fit in memory."""
    size, remaining = chunk_size(book), iter(line_ups)
    while chunk := list(islice(remaining, size)):
        yield chunk


def play_in(worlds: Worlds, agents: Sequence[Agent], line_ups: Sequence[LineUp]) -> list[Result]:
    """Play one game to its end in each of `worlds`, and leave it there to be looked at."""
    play_to_end(worlds, agents, line_ups)
    return [_result(worlds, index, line_up) for index, line_up in enumerate(line_ups)]


def play_to_end(worlds: Worlds, agents: Sequence[Agent], line_ups: Sequence[LineUp]) -> None:
    """The same, for a caller that reads the worlds' tables itself."""
    seating, until = Seating(worlds, agents), 0
    seeds, assignments = zip(*line_ups, strict=True)
    seating.start(range(len(worlds)), seeds, assignments)
    while seating.running().any():
        until += STRETCH_STEPS * worlds.book.scenario.step_seconds
        seating.play_out(until)


def _result(worlds: Worlds, index: int, line_up: LineUp) -> Result:
    world = World.within(worlds, index)
    ranks = worlds.table("players")["rank"][index, :-1]
    return Result(
        line_up=line_up,
        ending=str(world.ending),
        steps=-(-world.second // world.scenario.step_seconds),  # it may end part way through one
        standings=tuple(world.standings()),
        illegal_actions=tuple(worlds.table("seats")["illegal_actions"][index].tolist()),
        won=tuple(winners(ranks, world.scenario.teams).tolist()),
    )
