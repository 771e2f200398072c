"""Features the slow way: by name, from the lists of all that a player knows, with no totals kept.

Only the places in the slots and their routes come from the view. Other tests check those.
"""

from collections import Counter

import numpy as np
from support.political_features import PoliticalOracle
from support.sight import Sight

from fiefdom.engine.game.knowledge import IncomingAttack
from fiefdom.engine.game.values import Intel, KnownCity


def expected_features(world, player):
    """By name, for the empire, the city's armies, and every slot. The rest are plain fields."""
    quantities, (worlds, index) = dict(_Oracle(world, player).quantities()), world.location
    book = worlds.book_of(index)
    slots = tuple(name for name in book.features.groups if name not in _NOT_SLOTS)
    features = {}
    for name, curve in zip(book.features.names, book.features.curves.T.tolist(), strict=False):
        rooted, inverse, slope, offset = curve
        if name in quantities or (name.startswith(slots) and name.split(".")[1] not in _LEFT_OUT):
            value = quantities.pop(name, 0) ** (0.5 if rooted else 1)
            features[name] = (inverse * bool(value) if inverse else value) / (
                slope * abs(value) + offset
            )
    assert not quantities, f"no such features: {[*quantities]}"
    return features


_NOT_SLOTS = ("clock", "empire", "city", "research", "team")
_LEFT_OUT = ("odds", "yield", "east", "south")  # unless the oracle gives them


class _Oracle:
    def __init__(self, world, player):
        self.world, self.game, self.sight = world, world.scenario.game, Sight(world, player)
        self.known, self.view = world.knowledge(player), world.view(player)
        self.city = self.view.city
        self.homes = {city.place for city in self.known.cities}
        self.rivals = {city.place: city for city in self.known.rivals}
        self.armies = [army for army in self.known.armies if army.home == self.city.place]

    def quantities(self):
        yield from _within("empire", self.empire())
        yield from _within("city", self.marches())
        known = self.known
        by_place = {one.place: one for one in (*known.rivals, *known.events)}
        rivals = [by_place[seen.place] for seen in self.view.rivals]
        for slot, rival in enumerate(rivals):
            yield from _within(f"rival{slot}", self.target(rival))
            yield from _within(f"rival{slot}", self.rival(rival, rivals))
        if known.politics:
            yield from PoliticalOracle(self).quantities()
        hostile = [
            self.rivals[seen.place]
            if self.sight.sees(seen.place) or seen.place in self.sight.wonders
            else KnownCity(seen.place, None, None, None, 0)
            for seen in self.view.hostile
        ]
        for slot, city in enumerate(hostile):
            yield from _within(f"hostile{slot}", self.target(city))
            yield from _within(f"hostile{slot}", self.rival(city, rivals + hostile))
        for slot, event in enumerate(by_place[seen.place] for seen in self.view.events):
            yield from _within(f"event{slot}", [*self.target(event), (f"kind.{event.event}", 1)])
        for group, holdings in (("own", self.view.own), ("ally", self.view.allies)):
            for slot, holding in enumerate(holdings):
                yield from _within(f"{group}{slot}", self.friend(holding.place))
        for slot, site in enumerate(self.view.sites):
            yield from _within(f"site{slot}", self.place(site))
        for army in self.armies:
            if army.support_slot is not None:
                yield from _within(f"support{army.support_slot}", self.support(army))

    def empire(self):
        yield from self.threats(self.homes)
        coming = [
            army.troops
            for army in self.known.other_armies
            if army.mission == "attack"
            and army.target in self.homes
            and IncomingAttack(army.arrival_second, army.home, army.target) in self.known.incoming
        ]
        if coming:
            yield "raid_recent", 1
            troops = sum(map(Counter, coming), Counter())
            yield from _within("raid_attack", self.attack(troops).items())
        elif raid := self.last("defender"):
            yield "raid_recent", self.gap(raid.second)
            yield from _within("raid_attack", self.attack(raid.attackers).items())

    def marches(self):
        yield from self.threats({self.city.place})
        attacks = [army for army in self.armies if army.support_slot is None]
        returns = [army.arrival_second for army in attacks if army.mission == "return"]
        yield "marches", len(attacks)
        yield "return_soon", self.gap(min(returns)) if returns else 0

    def target(self, city):
        yield from self.place(city.place)
        aims = [army.target for army in self.armies if army.mission == "attack"]
        yield "attacks_under_way", aims.count(city.place)
        if attack := self.last("attacker", target=city.place):
            yield "attacked_recent", self.gap(attack.second)
            yield "attack_won", attack.attack_won
        if news := self.news(city.place):
            defence = Counter()
            for unit, count in news.troops.items():
                defence.update({k: count * v for k, v in self.game.units[unit].defence.items()})
            yield "intel_recent", self.gap(news.second)
            yield "stock", sum(news.stock.values())
            yield from _within("defence", defence.items())

    def rival(self, city, rivals):
        yield "points", city.points
        yield "owner_points", sum(one.points for one in rivals if one.owner == city.owner)
        if city.nation:
            yield f"nation.{city.nation}", 1
        sources = [one.source for one in self.known.incoming if one.target in self.homes]
        yield "attacks_incoming", sources.count(city.place)
        if raid := self.last("defender", source=city.place):
            yield "hostile_recent", self.gap(raid.second)
        if news := self.news(city.place):
            yield "wall", news.wall_level
            yield "attack", self.attack(news.troops).total()

    def friend(self, place):
        (city,) = (one for one in (*self.known.cities, *self.known.allies) if one.place == place)
        yield from self.place(place)
        yield "points", city.points
        if place in self.homes:
            training = ({batch.unit: batch.count} for batch in city.training_queue)
            yield "troops", sum(map(self.population, (city.garrison, city.away, *training)))
        else:
            yield "troops", city.troop_population
        yield from self.threats({place})

    def support(self, army):
        yield from self.place(army.target)
        yield "stationed", army.mission == "stationed"
        yield "troops", self.population(army.troops)
        yield from self.threats({army.target})

    def place(self, place):
        yield "present", 1
        yield "distance", self.sight.distance(self.city.place, place) ** 2
        if self.game.terrain:
            yield "route", self.view.routes[place] ** 2
        else:
            yield from zip(("east", "south"), np.subtract(place, self.city.place), strict=True)

    def threats(self, places):
        seconds = [one.arrival_second for one in self.known.incoming if one.target in places]
        yield "threats", len(seconds)
        yield "threat_soon", self.gap(min(seconds)) if seconds else 0

    def gap(self, second):
        return abs(second - self.known.second) + 1

    def last(self, side, **wanted):
        for report in reversed(self.known.reports):
            if report.side == side and wanted.items() <= vars(report).items():
                return report
        return None

    def news(self, place):
        """The city itself, or else the last attack on it from which someone came back."""
        for city in self.known.other_cities:
            if city.place == place:
                walls = (n for n in city.levels if self.game.buildings[n].protection is not None)
                troops = Counter(city.garrison) + Counter(city.guests)
                return Intel(
                    self.known.second, troops, sum(map(city.levels.get, walls)), city.stock
                )
        for one in reversed(self.known.reports):
            if one.stock_left is not None and one.target == place:
                left = Counter(one.defenders) - Counter(one.defenders_lost)
                return Intel(one.second, left, one.wall_after, one.stock_left)
        return None

    def attack(self, troops):
        by_type = Counter()
        for name, count in troops.items():
            unit = self.game.units[name]
            by_type[unit.type] += count * unit.attack * (unit.role != "conqueror")
        return by_type

    def population(self, troops):
        return sum(self.game.units[unit].population * count for unit, count in troops.items())


def _within(prefix, quantities):
    return ((f"{prefix}.{name}", quantity) for name, quantity in quantities)
