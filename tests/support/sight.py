"""What a player sees, worked out from the manual and without the engine's fog."""

import math

from support.lands import all_places, is_seen, land_of, straight_distance
from support.play import team_of


class Sight:
    def __init__(self, world, player):
        self.scenario, self.cities = world.scenario, world.cities()
        self.team = team_of(world, player)
        self.eyes = [city.place for city in self.cities if city.owner in self.team]
        self.rivals = [city for city in self.cities if city.owner not in (None, *self.team)]
        wonder = self.scenario.game.wonder
        self.wonders = {
            city.place: level
            for city in self.cities
            if wonder and (level := city.levels.get(wonder.building))
        }
        self.land = land_of(world) if world.scenario.game.terrain else None

    def distance(self, one, other):
        tiles = self.scenario.map.tiles if self.land else "square"
        return round(straight_distance(tiles, one, other), 9)

    def range_of(self, place):
        return min(self.distance(place, eye) for eye in self.eyes)

    def sees_from(self, eye, place):
        if not self.scenario.fog:
            return True
        if self.land:
            return is_seen(self.scenario, self.land, eye, place)
        return self.distance(eye, place) <= (self.scenario.game.sight or math.inf)

    def sees(self, place):
        return any(self.sees_from(eye, place) for eye in self.eyes)

    def highest_wonder(self, allied):
        """Its place in a list, which is empty if there is none."""
        places = (place for place in self.wonders if (place in self.eyes) == allied)
        return sorted(places, key=lambda place: (-self.wonders[place], place[::-1]))[:1]

    def shown_range(self):
        """How far off the nearest rival is, if that is shown because no rival is seen; or 0."""
        if any(self.sees(rival.place) for rival in self.rivals):
            return 0
        return min((self.range_of(rival.place) for rival in self.rivals), default=0)

    def free_tiles(self):
        tiles = set(all_places(self.scenario.map_size))
        if self.land:
            types = self.scenario.game.terrain
            tiles = {place for place, name in self.land.items() if types[name].holds_cities}
        return sorted(tiles - {city.place for city in self.cities})
