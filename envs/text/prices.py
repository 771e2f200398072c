"""What an order costs and needs, and so why it was refused.

The engine works out a build time only as it queues the job. It is worked out again here, and a test
holds it to what the engine then takes.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from fiefdom.configs.schema.game import Game, TechTreeNode
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.verbs import (
    Exchange,
    Found,
    Order,
    Research,
    Ship,
    Trade,
    Train,
    Upgrade,
)
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.values import City
from fiefdom.engine.jit.records import table
from fiefdom.engine.mechanics.economy.founding import founding_markup, founding_price
from fiefdom.engine.state.codes import Refusal
from fiefdom.engine.state.rounding import duration
from fiefdom.engine.state.rows import HOUR, CityRow
from fiefdom.engine.state.tiles import tile_at
from fiefdom.engine.tables.rulebook import rulebook_of

from .politics.prices import obstacle, quote
from .rules import effects
from .words import amounts, joined, requirements


class Price(NamedTuple):
    cost: Mapping[str, int] = {}
    population: int = 0
    gives: str = ""
    subject: TechTreeNode | None = None
    seconds: int = 0
    level: int = 0  # that an upgrade reaches


def price_of(scenario: Scenario, known: KnownFacts, city: City, order: Order) -> Price:
    """That of an order for `city`, if its nation has what is ordered and a level is left."""
    price = _PRICES.get(type(order))
    return price(scenario, known, city, order) if price else Price()


def describe_refusal(scenario: Scenario, known: KnownFacts, order: Order, refusal: Refusal) -> str:
    """The reason, with the numbers behind it."""
    city = next((city for city in known.cities if city.place == order.city), None)
    places = ", ".join(str(city.place) for city in known.cities) or "none"
    detail = shortfall(scenario, known, city, order, refusal) if city else f"you own {places}"
    return f"{refusal.reason} ({detail})" if detail else refusal.reason


def shortfall(
    scenario: Scenario, known: KnownFacts, city: City, order: Order, refusal: Refusal
) -> str:
    """What `city` lacks for a refused order, where the reason does not say it all."""

    def price() -> Price:
        return price_of(scenario, known, city, order)

    def needs() -> str:
        return f"it needs {requirements(_unmet(scenario, city, price().subject))}"

    details: dict[Refusal, Callable[[], str]] = {
        Refusal.TOO_POOR: lambda: _saving(city, price().cost),
        Refusal.NO_HOUSING: lambda: (
            f"it needs {price().population} population, "
            f"with room for {max(0, city.housing - city.population)}"
        ),
        Refusal.BUILDINGS_TOO_LOW: needs,
        Refusal.NOT_RESEARCHED: needs,
        Refusal.TOO_FEW_TROOPS: lambda: f"it has {amounts(city.garrison, 'none')}",
        Refusal.NO_UPKEEP: lambda: f"it has {amounts(city.income)} an hour to spare",
    }
    return details[refusal]() if refusal in details else obstacle(scenario, known, order, refusal)


def _saving(city: City, cost: Mapping[str, int]) -> str:
    short = {name: n - city.stock[name] for name, n in cost.items() if n > city.stock[name]}
    if any(cost[name] > city.storage[name] for name in short):
        return f"it costs {amounts(cost)}, more than the storage holds"
    if not all(city.income[name] for name in short):
        return f"it costs {amounts(cost)}, which the income will never reach"
    waits = (math.ceil(lack * HOUR / city.income[name]) for name, lack in short.items())
    return f"it costs {amounts(cost)}, affordable in {max(waits, default=0)} s"


def _unmet(scenario: Scenario, city: City, subject: TechTreeNode | None) -> dict[TechTreeNode, int]:
    game, has = scenario.game, {"building": city.levels}
    has["technology"] = dict.fromkeys(city.technologies, 1)
    needs = game.needs_of(subject) if subject else {}
    if subject and subject.kind == "unit":
        trainer = game.units_of(str(city.nation))[subject.name]
        needs = {TechTreeNode("building", trainer): 1} | needs
    return {need: n for need, n in needs.items() if has[need.kind].get(need.name, 0) < n}


def _upgrade(scenario: Scenario, known: KnownFacts, city: City, order: Upgrade) -> Price:
    buildings, name = scenario.game.buildings, order.building
    level = city.levels[name] + sum(job.change for job in city.build_queue if job.building == name)
    level = max(level, buildings[name].lowest_level) + 1
    builders = ((one, n) for one, n in city.levels.items() if buildings[one].construction)
    return _level_price(_ByIdentity(scenario.game), name, level, *builders)


@dataclass(eq=False)
class _ByIdentity:
    """A game as a cache's key. Its mappings have no hash."""

    game: Game

    def __hash__(self) -> int:
        return id(self.game)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.game is self.game


@lru_cache(4096)
def _level_price(key: _ByIdentity, name: str, level: int, *builders: tuple[str, int]) -> Price:
    """`builders` are the city's buildings that speed construction, with their levels."""
    buildings = key.game.buildings
    numbers = buildings[name].at(level)
    speed = max((buildings[one].at(n).construction for one, n in builders), default=0)
    seconds = duration(numbers.seconds / (speed or 1))
    gives = joined(f"level {level} takes {seconds} s", effects(numbers), by=", ")
    subject = TechTreeNode("building", name)
    return Price(numbers.cost, numbers.population, gives, subject, seconds, level)


def _train(scenario: Scenario, known: KnownFacts, city: City, order: Train) -> Price:
    unit, count = scenario.game.units[order.unit], order.count
    cost = {name: each * count for name, each in unit.cost.items()}
    return Price(cost, unit.population * count, subject=TechTreeNode("unit", order.unit))


def _exchange(scenario: Scenario, known: KnownFacts, city: City, order: Exchange) -> Price:
    return Price({order.give: order.amount})


def _found(scenario: Scenario, known: KnownFacts, city: City, order: Found) -> Price:
    book, ground = rulebook_of(scenario), known.terrain.get(order.target)
    rules, home = book.rules, table(CityRow, 1, sizes=book.sizes)[0]
    home.tile = tile_at(rules, *city.place)
    markup = founding_markup(rules, home, len(known.cities), tile_at(rules, *order.target))
    cost = {
        name: founding_price(rules, markup, book.resources.index(name))
        for name in scenario.game.founding.cost
    }
    return Price(cost, gives=f"on {ground}" if ground else "")


def _research(scenario: Scenario, known: KnownFacts, city: City, order: Research) -> Price:
    study = scenario.game.technologies[order.technology]
    subject = TechTreeNode("technology", order.technology)
    return Price(study.cost, subject=subject, seconds=study.seconds)


def _ship(scenario: Scenario, known: KnownFacts, city: City, order: Ship) -> Price:
    return Price(order.cargo)


def _trade(scenario: Scenario, known: KnownFacts, city: City, order: Trade) -> Price:
    room = max(0, city.storage[order.receive] - city.stock[order.receive])
    gain = min(room, quote(scenario, known, order))
    return Price({order.give: order.amount}, gives=f"buys about {gain} {order.receive}")


# The orders that cost something.
_PRICES: dict[type, Callable[[Scenario, KnownFacts, City, Any], Price]] = {
    Upgrade: _upgrade,
    Train: _train,
    Exchange: _exchange,
    Found: _found,
    Research: _research,
    Ship: _ship,
    Trade: _trade,
}
