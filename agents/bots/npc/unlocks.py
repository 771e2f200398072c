"""What a town must still build and research for a unit."""

from typing import Annotated, Any

import numpy as np

from fiefdom.configs.limits import MAX_BUILDINGS, MAX_LEVEL, MAX_NATIONS, MAX_UNITS
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record
from fiefdom.engine.state.rows import CityRow
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.tables.rulebook import Rulebook

from ..rule.needs import total

ByLevel = Annotated[Array[float], np.float64, MAX_BUILDINGS, MAX_LEVEL + 2]


class Tree(Record):
    invested: ByLevel  # the price of a level and of those below it
    dependants: ByLevel  # how many things need a higher level
    # By nation and unit: all that it needs, directly or not.
    levels: Annotated[Array[int], np.int8, MAX_NATIONS, MAX_UNITS, MAX_BUILDINGS]
    technologies: Annotated[Array[int], np.int64, MAX_NATIONS, MAX_UNITS]  # a bit for each


def fill_tree(book: Rulebook, tree: Any) -> None:
    game = book.scenario.game
    buildings, technologies = list(game.buildings), list(game.technologies)
    tree.invested[:] = book.table["buildings"]["levels"]["cost"][0].sum(axis=2).cumsum(axis=1)
    for needs in game.tree().values():
        for (kind, name), level in needs.items():
            if kind == "building":
                tree.dependants[buildings.index(name), :level] += 1
    for row, nation in enumerate(game.nations):
        for unit in game.units_of(nation):
            place = row, book.units.index(unit)
            for (kind, name), level in game.path_to("unit", unit, nation).items():
                if kind == "building":
                    tree.levels[place][buildings.index(name)] = level
                else:
                    tree.technologies[place] |= 1 << technologies.index(name)


@kernel
def unlock_price(rules: Rules, city: CityRow, tree: Tree, unit: int) -> float:
    """Of all that the city has not yet ordered."""
    price = 0.0
    for building in range(rules.building_count):
        level, planned = tree.levels[city.nation, unit, building], city.planned[building]
        if level > planned:
            price += tree.invested[building, level] - tree.invested[building, planned]
    missing = tree.technologies[city.nation, unit] & ~(city.technologies | city.under_way)
    for technology in range(rules.technology_count):
        if missing >> technology & 1:
            price += total(rules, rules.technologies[technology].cost)
    return price
