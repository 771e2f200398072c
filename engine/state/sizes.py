"""Size classes: how long the arrays in a game's records are, and what is compiled in as constants.

Short records and constants make a step quicker, but each class is compiled apart. So a game takes
one of two common classes, unless enough seats play it to pay for its own. It plays the same in any.
"""

from collections.abc import Iterable
from typing import NamedTuple

from fiefdom.configs import limits
from fiefdom.configs.schema.game import Game

from ..jit.formats import Constants


class SizeClass(NamedTuple):
    resources: int
    unit_types: int
    units: int
    buildings: int
    jobs: int  # in a city's build queue
    batches: int  # in all its training queues
    marches: int  # attacks that it may have out
    constants: Constants = frozenset()

    @property
    def lengths(self) -> tuple[int, ...]:
        return self[:-1]


SMALL = SizeClass(resources=1, unit_types=4, units=8, buildings=8, jobs=2, batches=4, marches=4)
LARGEST = SizeClass(
    limits.MAX_RESOURCES,
    limits.MAX_UNIT_TYPES,
    limits.MAX_UNITS,
    limits.MAX_BUILDINGS,
    limits.MAX_BUILD_QUEUE,
    limits.MAX_BATCHES,
    limits.MAX_MARCHES,
)


def common_class(games: Iterable[Game]) -> SizeClass:
    """The smaller of the two that holds all these games."""
    return SMALL if all(map(int.__le__, tightest_class(games).lengths, SMALL.lengths)) else LARGEST


def tightest_class(games: Iterable[Game]) -> SizeClass:
    """The smallest that holds these games, with a power of two for arrays read as vectors."""
    needs = [max(1, *lengths) for lengths in zip(*map(_needs, games), strict=True)]
    return SizeClass._make([*needs, frozenset()])


def _needs(game: Game) -> tuple[int, ...]:
    recruiters = max(len(set(game.units_of(nation).values())) for nation in game.nations)
    things, caps = (game.resources, game.unit_types, game.units, game.buildings), game.caps
    queues = caps.build_queue, recruiters * caps.training_queue
    return *(_rounded(len(kind)) for kind in things), *queues, _rounded(caps.marches)


def _rounded(length: int) -> int:
    return 1 << (length - 1).bit_length()
