"""Size classes: how long the arrays in a game's records are, and what is compiled in as constants.

Short records and constants make a step quicker, but each class is compiled apart. So a game takes
one of two common classes, unless enough seats play it to pay for its own. It plays the same in any.
Each class has a wide form, for scenarios with many slots, so that only those pay for them.
"""

from collections.abc import Iterable
from typing import NamedTuple

from fiefdom.configs import limits
from fiefdom.configs.schema.scenario import Scenario

from ..jit.formats import Constants

FEW_TARGETS = 2 * limits.MAX_SLOTS
MANY_TARGETS = FEW_TARGETS + limits.MAX_RIVAL_SLOTS


class SizeClass(NamedTuple):
    resources: int
    unit_types: int
    units: int
    buildings: int
    jobs: int  # in a city's build queue
    batches: int  # in all its training queues
    marches: int  # attacks that it may have out
    targets: int = FEW_TARGETS  # slots that a city can attack
    constants: Constants = frozenset()

    @property
    def lengths(self) -> tuple[int, ...]:
        return self[:-1]

    @property
    def rivals(self) -> int:
        return limits.MAX_SLOTS if self.targets == FEW_TARGETS else limits.MAX_RIVAL_SLOTS

    @property
    def subjects(self) -> int:
        """The most buildings, units, technologies or slots that one verb has actions for."""
        return max(limits.MAX_UNITS, self.targets)

    @property
    def actions(self) -> int:
        return limits.MAX_ACTIONS - limits.MAX_ARMIES * (MANY_TARGETS - self.targets)

    @property
    def routes(self) -> int:
        """More than a view has: to each slot and support, and from each threat."""
        return self.targets + 6 * limits.MAX_SLOTS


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


def common_class(scenarios: Iterable[Scenario]) -> SizeClass:
    """The smaller of the two that holds all these scenarios, in its wide form if need be."""
    needs = tightest_class(scenarios)
    small, largest = (one._replace(targets=needs.targets) for one in (SMALL, LARGEST))
    return small if all(map(int.__le__, needs.lengths, small.lengths)) else largest


def tightest_class(scenarios: Iterable[Scenario]) -> SizeClass:
    """The smallest that holds these, with a power of two for arrays read as vectors."""
    needs = [max(1, *lengths) for lengths in zip(*map(_needs, scenarios), strict=True)]
    return SizeClass._make([*needs, frozenset()])


def _needs(scenario: Scenario) -> tuple[int, ...]:
    game, slots = scenario.game, scenario.slots
    recruiters = max(len(set(game.units_of(nation).values())) for nation in game.nations)
    things, caps = (game.resources, game.unit_types, game.units, game.buildings), game.caps
    queues = caps.build_queue, recruiters * caps.training_queue
    few = slots.rivals + slots.hostile + slots.events * bool(game.events) <= FEW_TARGETS
    targets = FEW_TARGETS if few and slots.rivals <= limits.MAX_SLOTS else MANY_TARGETS
    return *(_rounded(len(kind)) for kind in things), *queues, _rounded(caps.marches), targets


def _rounded(length: int) -> int:
    return 1 << (length - 1).bit_length()
