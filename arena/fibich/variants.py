"""The 66 games: a 10% grid on the offensive:defensive:expansive triangle.

Which numbers each corner changes is Fibich's (4.1.2 and 4.1.3). By how much is ours: from a share
of 0 to one of 100 they grow, or costs shrink, by the factor SPAN. The shipped game is the centre.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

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
