"""What an order would cost and do, as far as its player can tell."""

import math
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial

import numpy as np

from fiefdom.configs.limits import MAX_BUILDINGS, MAX_LEVEL
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.verbs import (
    Attack,
    Exchange,
    Order,
    Research,
    Ship,
    Support,
    Train,
    Upgrade,
)
from fiefdom.engine.game.atlas import Atlas
from fiefdom.engine.game.calculator import BattleResult, work_out
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.values import City, Intel, Place
from fiefdom.engine.mechanics.economy.requirements import bonus
from fiefdom.engine.mechanics.politics.shipments import journey_seconds
from fiefdom.engine.mechanics.war.marches import walk_seconds
from fiefdom.engine.state.codes import Boost, Refusal
from fiefdom.engine.state.rounding import duration, round_down
from fiefdom.engine.tables.rulebook import Rulebook
from fiefdom.envs.text.choices import Check, largest_batch
from fiefdom.envs.text.position import intel_on
from fiefdom.envs.text.prices import Price, describe_refusal, price_of
from fiefdom.envs.text.rules import effects
from fiefdom.envs.text.words import distance

from ..live.orders import can_be_planned

UNPRICED = (Refusal.GAME_OVER, Refusal.NOT_IN_NATION, Refusal.NOT_IN_GAME)


@dataclass(frozen=True)
class Preview:
    order: Order
    refusal: str  # why it cannot be given now, or ""
    can_be_planned: bool
    cost: dict[str, int] = field(default_factory=dict)
    population: int = 0
    seconds: int = 0  # that it takes. Over land that is out of sight, a march's is a guess
    level: int = 0  # that an upgrade reaches
    has: str = ""  # what the building gives now
    gives: str = ""
    intel: Intel | None = None  # of an attack's target
    battle: BattleResult | None = None  # against that, with no research of the defenders'


@dataclass(frozen=True)
class CityOffers:
    """An order for each thing that a city's nation has. A unit's is for as many as it can train."""

    buildings: list[Preview]
    units: list[Preview]
    technologies: list[Preview]


class Previewer:
    def __init__(self, book: Rulebook, known: KnownFacts, check: Check) -> None:
        self._book, self._known, self._check = book, known, check
        self._scenario: Scenario = book.scenario

    def offers(self, city: City) -> CityOffers:
        game, here, nation = self._scenario.game, city.place, str(city.nation)
        check = cache(self._check)  # each batch is checked as it is sized, and again as it is shown
        orders: tuple[list[Order], ...] = (
            [Upgrade(city=here, building=name) for name in city.levels],
            [largest_batch(game, city, unit, check) for unit in game.units_of(nation)],
            [Research(city=here, technology=name) for name in game.technologies_of(nation)],
        )
        return CityOffers(*([self._preview(one, check(one)) for one in some] for some in orders))

    def preview(self, order: Order) -> Preview:
        return self._preview(order, self._check(order))

    def _preview(self, order: Order, refusal: Refusal) -> Preview:
        scenario, known = self._scenario, self._known
        reason = describe_refusal(scenario, known, order, refusal) if refusal else ""
        shown = partial(Preview, order, reason, can_be_planned(order, refusal))
        city = next((city for city in known.cities if city.place == order.city), None)
        if city is None or refusal in UNPRICED:
            return shown()
        has = ""
        if isinstance(order, Upgrade):
            if (level := city.levels.get(order.building)) is None:
                return Preview(order, reason, False)
            has = _effects(self._book, order.building, level) if level else ""
            if self._is_complete(city, order.building):
                return Preview(order, reason, False, has=has)
        price = price_of(scenario, known, city, order)
        seconds, gives = (
            price.seconds or self._seconds(city, order),
            self._gives(city, order, price),
        )
        priced = shown(dict(price.cost), price.population, seconds, price.level, has, gives)
        return self._battle(priced, city, order) if isinstance(order, Attack) else priced

    def _is_complete(self, city: City, name: str) -> bool:
        building = self._scenario.game.buildings[name]
        queued = sum(job.change for job in city.build_queue if job.building == name)
        return max(city.levels[name] + queued, building.lowest_level) >= building.max_level

    def _gives(self, city: City, order: Order, price: Price) -> str:
        if isinstance(order, Upgrade):
            return _effects(self._book, order.building, price.level)
        if isinstance(order, Exchange):
            kinds = self._scenario.game.buildings
            rate = max(kinds[name].at(level).exchange for name, level in city.levels.items())
            return f"buys {round_down(order.amount * rate)} {order.receive}"
        return price.gives

    def _seconds(self, city: City, order: Order) -> int:
        book, game, studied = self._book, self._scenario.game, self._technologies(city)
        if isinstance(order, Train) and (
            trainer := game.units_of(str(city.nation)).get(order.unit)
        ):
            speed = game.buildings[trainer].at(max(1, city.levels[trainer])).training_speed
            speed *= 1 + bonus(book.rules, studied, Boost.TRAINING, book.units.index(order.unit))
            return order.count * duration(game.units[order.unit].seconds / speed)
        if isinstance(order, Ship):
            return journey_seconds(book.rules, self._length(city, order.target))
        if isinstance(order, Attack | Support):
            troops = np.array([order.troops.get(unit, 0) for unit in book.units])
            return walk_seconds(book.rules, studied, troops, self._length(city, order.target))
        return 0

    def _length(self, city: City, target: Place) -> float:
        """Of the shortest route, if all that is out of sight were like the land at home."""
        book, straight = self._book, distance(self._scenario, city.place, target)
        if not book.terrains:
            return straight
        size, ground = self._scenario.map_size, book.ground
        if self._scenario.map.drawing is None:
            ground = np.full(size * size, book.rules.land.home, np.uint8)
            for (x, y), name in self._known.terrain.items():
                ground[y * size + x] = 1 + book.terrains.index(name)
        length = Atlas(book, ground).route_length(city.place, target, city.nation)
        return length if math.isfinite(length) else straight

    def _battle(self, shown: Preview, city: City, order: Attack) -> Preview:
        known, combat = self._known, self._scenario.game.combat
        target = next(
            (one for one in (*known.rivals, *known.events) if one.place == order.target), None
        )
        intel = intel_on(self._scenario, known, order.target)
        if not target or not intel or (order.raid and combat.kind != "blended"):
            return replace(shown, intel=intel)
        league = known.politics.league if known.politics and combat.morale else ()
        counts = league and target.owner is not None
        points = [
            league[seat or 0].points if counts else None for seat in (known.player, target.owner)
        ]
        armies, nation = (order.troops, intel.troops), target.nation or self._book.nations[0]
        built = self._scenario.game.buildings_of(nation).values()
        wall = min(
            intel.wall_level, max((one.max_level for one in built if one.protection), default=0)
        )
        studied = self._technologies(city)
        battle = work_out(
            self._book, *armies, nation, wall, order.raid, points[0], points[1], studied
        )
        return replace(shown, intel=intel, battle=battle)

    def _technologies(self, city: City) -> int:
        return sum(1 << self._book.technologies.index(name) for name in city.technologies)


@lru_cache(MAX_BUILDINGS * MAX_LEVEL)
def _effects(book: Rulebook, building: str, level: int) -> str:
    return effects(book.scenario.game.buildings[building].at(level))
