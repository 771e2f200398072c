"""What can be ordered now, as lines that can be sent back unchanged.

Whether an order is allowed is the engine's to say, through `check`.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from fiefdom.configs.limits import MAX_POPULATION
from fiefdom.configs.schema.game import Game
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.verbs import (
    Attack,
    Exchange,
    Found,
    Order,
    Recall,
    Research,
    Ship,
    Support,
    Trade,
    Train,
    Upgrade,
)
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.values import City, KnownCity, Place
from fiefdom.engine.state.codes import Refusal

from .politics.choices import diplomatic_choices
from .politics.position import capacity
from .prices import price_of, shortfall
from .syntax import write_order
from .words import REMARK, amounts, distance, joined, section

Check = Callable[[Order], Refusal]  # `World.refusal`, for one player
MAX_CITIES = 3  # whose choices are listed
# The refusals that saving, or one more level, would lift. The rules tell of the others.
SOON = (Refusal.TOO_POOR, Refusal.NO_HOUSING, Refusal.NO_UPKEEP)
_ADVICE = {
    "train": "or fewer",
    "exchange": "or any other amount and resources",
    "attack": "or fewer, or another target",
    "support": "or fewer, or another city",
    "found": "or another free tile",
    "ship": "or other cargo, or another city",
    "trade": "or any other amount and resources",
}


def describe_choices(scenario: Scenario, known: KnownFacts, check: Check) -> str:
    """Those of the cities with the most stock. Downgrades are left out."""
    richest = sorted(known.cities, key=lambda city: -sum(city.stock.values()))
    allowed, later = [], []
    for city in richest[:MAX_CITIES]:
        for order in _Candidates(scenario, known, city, check):
            text, refusal = write_order(order, with_city=len(richest) > 1), check(order)
            if not refusal:
                price = price_of(scenario, known, city, order)
                cost = amounts({**price.cost, "population": price.population}, "")
                remark = joined(cost, price.gives, _ADVICE.get(order.verb))
                allowed.append(joined(text, remark, by=REMARK))
            elif refusal in SOON:
                later.append(text + REMARK + shortfall(scenario, known, city, order, refusal))
    others = len(richest) > MAX_CITIES and "Your other cities take orders too."
    return joined(
        section(
            "You can order now:",
            [*allowed, *diplomatic_choices(scenario, known, check), "wait", others],
        ),
        section("Not yet:", later),
        by="\n\n",
    )


def largest_batch(game: Game, city: City, unit: str, check: Check) -> Train:
    """As many as the city can train, or else one."""

    def order(count: int) -> Train:
        return Train(city=city.place, unit=unit, count=count)

    if check(order(1)):
        return order(1)
    kind = game.units[unit]
    paid_for = (city.stock[name] // each for name, each in kind.cost.items() if each)
    most = min((city.housing - city.population) // kind.population, MAX_POPULATION, *paid_for)
    if check(order(most)):  # another limit comes first, such as upkeep
        most = bisect_left(range(1, most), True, key=lambda n: bool(check(order(n))))
    return order(most)


@dataclass(frozen=True)
class _Candidates:
    """The orders that are worth asking about, for one city."""

    scenario: Scenario
    known: KnownFacts
    city: City
    check: Check

    def __iter__(self) -> Iterator[Order]:
        game, city, known = self.scenario.game, self.city, self.known
        here, nation = city.place, str(city.nation)
        yield from (Upgrade(city=here, building=name) for name in city.levels)
        yield from (largest_batch(game, city, unit, self.check) for unit in game.units_of(nation))
        yield from (Research(city=here, technology=name) for name in game.technologies_of(nation))
        scarce, *_, plenty = sorted([*city.stock] * 2, key=city.stock.__getitem__)
        if surplus := (city.stock[plenty] - city.stock[scarce]) // 2:
            yield Exchange(city=here, give=plenty, receive=scarce, amount=surplus)
            yield Trade(city=here, give=plenty, receive=scarce, amount=surplus)
        yield from self._shipments(plenty)
        founding = [Found(city=here, target=site) for site in self._sites()]
        yield from founding[:1] + [order for order in founding[1:] if not self.check(order)]
        yield from self._marches() if city.garrison else ()
        for army in known.armies:
            if army.home == here and army.support_slot is not None:
                yield Recall(city=here, support=army.support_slot)

    def _marches(self) -> Iterator[Order]:
        known, here, troops = self.known, self.city.place, self.city.garrison
        protected = known.politics.protected if known.politics else {}
        rivals = (city for city in known.rivals if city.owner not in protected)
        for target in self._nearest(*rivals) + self._nearest(*known.events):
            yield Attack(city=here, target=target, troops=troops)
        for target in self._nearest(*known.cities, *known.allies):
            yield Support(city=here, target=target, troops=troops)

    def _shipments(self, resource: str) -> Iterator[Ship]:
        """Half of its stock, or what the merchants can carry, to a friend if there is one."""
        known, here = self.known, self.city.place
        amount = min(self.city.stock[resource] // 2, capacity(self.scenario, known, here))
        targets = self._nearest(*known.cities, *known.allies) or self._nearest(*known.rivals)
        if amount and targets:
            yield Ship(city=here, target=targets[0], cargo={resource: amount})

    def _range(self, place: Place) -> float:
        return distance(self.scenario, self.city.place, place)

    def _nearest(self, *cities: KnownCity) -> list[Place]:
        """One other city, if there is any."""
        places = (city.place for city in cities if city.place != self.city.place)
        return sorted(places, key=self._range)[:1]

    def _sites(self) -> list[Place]:
        """The nearest free tile in sight, of each terrain that holds cities."""
        scenario, known = self.scenario, self.known
        reach, terrain = scenario.slots.site_radius, scenario.game.terrain
        taken = {one.place for one in (*known.cities, *known.allies, *known.rivals, *known.events)}
        spans = (
            range(max(0, middle - reach), min(scenario.map_size, middle + reach + 1))
            for middle in self.city.place
        )
        sites: dict[str | None, Place] = {}
        for x, y in sorted(product(*spans), key=lambda tile: self._range((tile[0], tile[1]))):
            ground = known.terrain.get((x, y))
            fit = ground is not None and terrain[ground].holds_cities if terrain else True
            if fit and (x, y) not in taken:
                sites.setdefault(ground, (x, y))
        return list(sites.values())
