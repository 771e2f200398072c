"""The experiment's 66 games and 107 players.

The games are a 10% grid on the offensive:defensive:expansive triangle. Which numbers each corner
changes is Fibich's (4.1.2 and 4.1.3). By how much is ours: from a share of 0 to one of 100 they
grow, or costs shrink, by the factor SPAN. The shipped game is the centre.

The players are 106 parameter sets of `rule`, and `random`.
Fibich's restrictions (4.2.1) allow 8,250 sets, and he does not list the 106 that he kept. So these
are a reconstruction: his starting set, his three winners, and then, one at a time, the allowed set
that has least in common with those before it, by the J2 criterion for nearly orthogonal arrays
(Xu, Technometrics 44, 2002). That is whole-number arithmetic, so the list is the same everywhere.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import load_scenario
from fiefdom.configs.schema.scenario import Scenario

SCENARIO = "barbarians-v0"
SPAN = 2.0
# Each number's corner, and whether it rises (1) or falls (-1) towards it.
DYNAMIC = {
    "units.attacker.attack": ("offensive", 1),
    "units.attacker.carry": ("offensive", 1),
    "units.protector.defence.infantry": ("defensive", 1),
    "buildings.wall.protection": ("defensive", 1),
    "buildings.mine.production.gold": ("expansive", 1),
    "units.conqueror.cost.gold": ("expansive", -1),
    "founding.cost.gold": ("expansive", -1),
}


class Variant(NamedTuple):
    """Percentages that add up to 100."""

    offensive: int
    defensive: int
    expansive: int

    def __str__(self) -> str:
        return ":".join(map(str, self))

    def scenario(self, centre: Scenario) -> Scenario:
        """The scenario at the triangle's centre, with this variant's numbers."""
        game, overrides = centre.game.model_dump(), {}
        for key, (corner, sign) in DYNAMIC.items():
            value = _number_at(game, key)
            scaled = value * SPAN ** (sign * (getattr(self, corner) / 100 - 1 / 3))
            # Rounded, since the last digit of a power differs between systems.
            overrides[f"game.{key}"] = round(scaled, None if isinstance(value, int) else 4)
        return load_scenario(centre, overrides)


VARIANTS = tuple(
    Variant(offensive, defensive, 100 - offensive - defensive)
    for offensive in range(0, 101, 10)
    for defensive in range(0, 101 - offensive, 10)
)
NAMED = {str(variant): variant for variant in VARIANTS}


def choose_variants(names: str | Sequence[str] | None) -> list[Variant]:
    """The variants with these names, such as "20:20:60", in the grid's order. `None` is all."""
    if names is None:
        return list(VARIANTS)
    wanted = names if isinstance(names, list | tuple) else [names]
    for name in wanted:
        if not isinstance(name, str) or name not in NAMED:
            raise InputError(
                f"{name!r:.60} is no variant: expected offensive:defensive:expansive in tens "
                "that add up to 100, such as 20:20:60"
            )
    if not wanted:
        raise InputError("the list of variants is empty: name at least one")
    return [variant for name, variant in NAMED.items() if name in wanted]


def _number_at(settings: Any, key: str) -> float:
    for part in key.split("."):
        settings = settings.get(part) if isinstance(settings, dict) else None
    if not isinstance(settings, int | float):
        raise InputError(f"the variants scale game.{key}, so it must stay a number")
    return settings


SETS = 106
RANDOM, PLAYERS = SETS, SETS + 1  # the random player comes last
QUARTERS = (0, 25, 50, 75, 100)


class Parameters(NamedTuple):
    """Those of `rule`. The defaults stand in for what Fibich does not say of his winners."""

    military: int
    offensive: int = 50
    aggressiveness: int = 35
    urge: int = 50
    production: int = 50
    walls: int = 0
    construction: int = 25
    recruitment: int = 25

    @property
    def spec(self) -> str:
        return "rule-v0:" + ",".join(f"{name}={value}" for name, value in self._asdict().items())


STARTING_SET = Parameters(0, 100, 0, 0, 0, 0, 0, 100)
WINNERS = (Parameters(50), Parameters(75, aggressiveness=70), Parameters(75, offensive=25))


def allowed_sets() -> list[Parameters]:
    """All that meet the restrictions of 4.2.1."""
    shares = product(QUARTERS, (0, 50, 100), QUARTERS, QUARTERS)
    splits = [split for split in shares if sum(split) == 100]
    return [
        Parameters(*first, *split)
        for first in product(QUARTERS, QUARTERS, (0, 35, 70), QUARTERS)
        for split in splits
    ]


@cache
def parameter_sets() -> tuple[Parameters, ...]:
    """The 106, by player number."""
    allowed, chosen = allowed_sets(), [STARTING_SET, *WINNERS]
    values = np.array(allowed)
    # The shares of the buildings count as one factor. A factor weighs as much as it has levels.
    factors = np.column_stack([values[:, :4], values[:, 4:] @ 101 ** np.arange(4)])
    weights = np.array([len(set(column)) for column in factors.T.tolist()])
    likeness = np.zeros(len(allowed), np.int64)
    for number in range(SETS - 1):
        likeness += ((factors == factors[allowed.index(chosen[number])]) @ weights) ** 2
        if number + 1 == len(chosen):
            chosen.append(allowed[likeness.argmin()])
    return tuple(chosen)


def specs() -> list[str]:
    """An agent spec for each player number."""
    return [*(parameters.spec for parameters in parameter_sets()), "random-v0"]
