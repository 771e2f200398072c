"""Playing seeded line-ups to their results. A side is a team or, without teams, one seat."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fiefdom.agents.base import Agent
from fiefdom.agents.seating import STRETCH_STEPS, Seating
from fiefdom.agents.specs import AgentLike, make_agent
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import ScenarioLike, load_scenario
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.engine.game.world import Standing, World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.tables.rulebook import Rulebook, rulebook_of

from .calls import as_list

CHUNK_GAMES = 128
CHUNK_BYTES = 64 * 2**20  # of worlds as they start; their tables grow as empires do
MAX_GAMES_PER_MAP = 8  # with more, a run would meet too few maps to say much
_GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


class LineUp(NamedTuple):
    """One game to play."""

    seed: int
    assignment: Sequence[int]  # by seat, an index into the agents


class GameResult(NamedTuple):
    """How one game came out."""

    world: World  # as it ended
    steps: int
    standings: list[Standing]  # by seat
    illegal_actions: list[int]  # by seat
    won: list[bool]  # by seat: its side is alone in first place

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


def make_agents(specs: AgentLike | Sequence[AgentLike]) -> list[Agent]:
    """The agents of one spec, or of a list of them."""
    agents = [make_agent(one) for one in as_list(specs)]
    if not agents:
        raise InputError("the list of agents is empty: name at least one")
    return agents


def chunk_size(book: Rulebook) -> int:
    """How many games are played side by side.

    It follows from the scenario alone, because a network's output shifts with its batch.
    """
    return max(1, min(CHUNK_GAMES, CHUNK_BYTES // Worlds(book.variant(0), 1).buffers.nbytes))


def chunks_of(
    book: Rulebook, line_ups: Iterable[LineUp], most: int | None = None
) -> Iterator[list[LineUp]]:
    """The line-ups, in runs that fit in memory and have at most `most`."""
    size, remaining = min(chunk_size(book), most or CHUNK_GAMES), iter(line_ups)
    while chunk := list(islice(remaining, size)):
        yield chunk


def play_in(
    worlds: Worlds, agents: Sequence[Agent], line_ups: Sequence[LineUp]
) -> list[GameResult]:
    """Play one game to its end in each of `worlds`, and leave it there to be looked at."""
    play_to_end(worlds, agents, line_ups)
    return results_in(worlds)


def play_to_end(worlds: Worlds, agents: Sequence[Agent], line_ups: Sequence[LineUp]) -> None:
    """The same, for a caller that reads the worlds' tables itself."""
    seating, until = Seating(worlds, agents), 0
    seeds, assignments = zip(*line_ups, strict=True)
    seating.start(range(len(worlds)), seeds, assignments)
    while seating.running().any():
        until += STRETCH_STEPS * worlds.book.scenario.step_seconds
        seating.play_out(until)


def results_in(worlds: Worlds) -> list[GameResult]:
    """Those of the games that were played there."""
    return [_result(worlds, index) for index in range(len(worlds))]


def _result(worlds: Worlds, index: int) -> GameResult:
    world = World.within(worlds, index)
    steps = -(-world.second // world.scenario.step_seconds)  # it may end part way through one
    won = winners(worlds.table("players")["rank"][index, :-1], world.scenario.teams)
    illegal = worlds.table("seats")["illegal_actions"][index]
    return GameResult(world, steps, world.standings(), illegal.tolist(), won.tolist())


def winners(ranks: ArrayLike, teams: Sequence[int] | None) -> NDArray[np.bool_]:
    """Whether each seat's side is alone in first place. The last axis of `ranks` is the seat."""
    first = np.asarray(ranks) == 1
    sizes = np.repeat(teams, teams) if teams else 1
    return np.asarray(first & (first.sum(axis=-1, keepdims=True) == sizes))


def games_per_map(places: int) -> int:
    """A map is played from each of a few places, and from one of many."""
    return places if places <= MAX_GAMES_PER_MAP else 1


def rotation(places: Sequence[int]) -> list[int]:
    """The order in which to visit seats. Any run of it is spread evenly over a long table.

    Seats in a row are alike where players join late, so a short run in order would be no fair
    sample. Strides of the golden section leave the most even gaps.
    """
    length = len(places)
    if length <= MAX_GAMES_PER_MAP:
        return list(places)
    strides = count(round(length * _GOLDEN_SECTION))
    stride = next(one for one in strides if math.gcd(one, length) == 1)
    return [places[turn * stride % length] for turn in range(length)]
