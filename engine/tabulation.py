"""What the rows of `Rules` say of each building and unit, set side by side to be read at once."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from fiefdom.engine.codes import NONE, Role
from fiefdom.engine.vectors import bits


def tabulate(rules: Any) -> None:
    """Fill in the sets and `Gates` of rules whose buildings, units and nations are encoded."""
    buildings, units = rules.buildings, rules.units
    rules.min_levels, rules.max_levels = buildings["min_level"], buildings["max_level"]
    rules.ways_out, rules.trainable = bits(buildings["ignores_housing"]), bits(units["trainable"])
    rules.roles = [bits(units["role"][: rules.unit_count] == role) for role in Role]
    levels = buildings["levels"]
    rules.producers = bits((levels["production"] | levels["storage"]).any(axis=(1, 2)))
    _gather(rules.building_gates, buildings, range(rules.building_count))
    for nation in rules.nations[: rules.nation_count]:
        trained = np.flatnonzero(nation.trains_in != NONE)
        nation.buildings, nation.units = bits(nation.builds), bits(nation.trains_in != NONE)
        nation.unit_gates.needs["levels"][nation.trains_in[trained], trained] = 1
        _gather(nation.unit_gates, units, trained.tolist())


def _gather(gates: Any, rows: Any, indices: Iterable[int]) -> None:
    needs = gates.needs["levels"]
    for index in indices:
        gate = rows[index].gate
        np.maximum.at(needs[:, index], gate.buildings[: gate.count], gate.levels[: gate.count])
        gates.technologies |= (gate.technologies >> np.arange(len(gates.technologies)) & 1) << index
        gates.studies |= gate.technologies
    gates.keys = bits(needs.any(axis=1))
