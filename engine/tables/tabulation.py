"""What the rows of `Rules` say of each building and unit, set side by side to be read at once."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..jit.vectors import bits
from ..state.codes import NONE, Role


def tabulate(rules: Any) -> None:
    """Fill in the sets and `Gates` of rules whose buildings, units and nations are encoded."""
    buildings, units = rules.buildings, rules.units
    rules.min_levels, rules.max_levels = buildings["min_level"], buildings["max_level"]
    rules.ignoring_housing, rules.trainable = (
        bits(buildings["ignores_housing"]),
        bits(units["trainable"]),
    )
    rules.roles = [bits(units["role"][: rules.unit_count] == role) for role in Role]
    levels = buildings["levels"]
    rules.producers = bits((levels["production"] | levels["storage"]).any(axis=(1, 2)))
    _gather(rules.building_requirements, buildings, range(rules.building_count))
    for nation in rules.nations[: rules.nation_count]:
        trained = np.flatnonzero(nation.trains_in != NONE)
        nation.buildings, nation.units = bits(nation.builds), bits(nation.trains_in != NONE)
        nation.unit_requirements.needs["levels"][nation.trains_in[trained], trained] = 1
        _gather(nation.unit_requirements, units, trained.tolist())


def _gather(requirements: Any, rows: Any, indices: Iterable[int]) -> None:
    needs, technologies = requirements.needs["levels"], np.arange(len(requirements.technologies))
    for index in indices:
        own = rows[index].requirement
        np.maximum.at(needs[:, index], own.buildings[: own.count], own.levels[: own.count])
        requirements.technologies |= (own.technologies >> technologies & 1) << index
        requirements.studies |= own.technologies
    requirements.keys = bits(needs.any(axis=1))
