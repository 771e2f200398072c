"""A game as text: the map, and a line for each city. It shows the whole world, or one player's."""

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_letters, digits

import numpy as np

from fiefdom.engine.game.knowledge import AlliedCity
from fiefdom.engine.game.political_values import read_wonders
from fiefdom.engine.game.values import City, KnownCity, Place
from fiefdom.engine.game.world import World

SEAT_MARKS = digits + ascii_letters
MAX_TILES = 64  # across; a wider map is shown around its first city
MAX_LINES = 24
MAX_SEATS = 12  # in one line


def render_text(world: World, player: int | None = None) -> str:
    """With a `player`, only what they know."""
    scenario = world.scenario
    title = f"{scenario.name}, step {world.second // scenario.step_seconds}"
    title += f" of {scenario.ending.steps}" if scenario.ending.steps else ""
    title += f", second {world.second}"
    title += f", ended by {world.ending}" if world.over else ""
    cities: list[KnownCity]
    if player is None:
        cities, armies, incoming, terrain = [*world.cities()], world.armies(), [], None
    else:
        known = world.knowledge(player)
        seen = [*known.allies, *known.rivals, *known.events]
        cities, terrain = [*known.cities, *(known.other_cities or seen)], known.terrain
        armies = [*known.armies, *known.other_armies]
        incoming = [
            f"attack from {attack.source} on {attack.target}, due at {attack.arrival_second}"
            for attack in known.incoming
            if scenario.fog
        ]
        title += f", as player_{player} knows it"
    marches = [
        f"{'raid' if army.raid and army.mission == 'attack' else army.mission} "
        f"from {army.home} to {army.target}: {_listed(army.troops)}"
        for army in armies
    ]
    sections = [
        _map(world, cities, terrain),
        _cut(_attendance(world, player)),
        _cut(_politics(world)),
        _cut(map(_describe, cities)),
        _cut(marches + incoming),
    ]
    return "\n\n".join([title, *("\n".join(lines) for lines in sections if lines)]) + "\n"


def _mark(city: KnownCity) -> str:
    return "*" if city.owner is None else SEAT_MARKS[city.owner % len(SEAT_MARKS)]


def _map(world: World, cities: list[KnownCity], terrain: Mapping[Place, str] | None) -> list[str]:
    """`terrain` is what a player sees of it, or None for all. Unknown land is blank."""
    scenario, types = world.scenario, world.scenario.game.terrain
    size, width = scenario.map_size, min(scenario.map_size, MAX_TILES)
    centre = cities[0].place if cities else (0, 0)
    west, north = (min(max(0, middle - width // 2), size - width) for middle in centre)
    if types and terrain is None:
        window = np.zeros((size, size), bool)
        window[north : north + width, west : west + width] = True
        terrain = world.atlas().terrain_where(window)
    marks = {place: types[name].symbol for place, name in (terrain or {}).items()}
    marks |= {city.place: _mark(city) for city in cities}
    lines = (
        " " * (scenario.map.tiles == "hex" and y % 2)
        + " ".join(marks.get((x, y), " " if types else ".") for x in range(west, west + width))
        for y in range(north, north + width)
    )
    key = "  ".join(f"{kind.symbol} {name}" for name, kind in types.items())
    drawn = "\n".join(map(str.rstrip, lines)).strip("\n")
    return [drawn, key] if types else [drawn]


def _attendance(world: World, player: int | None) -> list[str]:
    """The teams, and who is absent. A player is not told of rivals' absence."""
    sides = world.scenario.sides if world.scenario.teams else []
    lines = [f"team {team}: players {_seats(seats)}" for team, seats in enumerate(sides)]
    if player is None and (world.scenario.joining or world.scenario.inactivity):
        left = [one for one in world.standings() if one.out_second is None]
        absent = {
            "yet to join": [one.player for one in left if one.joined_second is None],
            "inactive": [one.player for one in left if one.inactive],
        }
        lines += [f"{why}: {_seats(seats)}" for why, seats in absent.items() if seats]
    return lines


def _politics(world: World) -> list[str]:
    """The wonders and the alliances, which everyone knows."""
    (worlds, index), game = world.location, world.scenario.game
    top = game.buildings[game.wonder.building].max_level if game.wonder else 0
    wonders = [
        f"wonder of player_{one.owner} at {one.place}: level {one.level} of {top}"
        for one in read_wonders(worlds.book_of(index), worlds.open(index))
    ]
    alliances = world.alliances() if game.alliances else []
    return wonders + [f"alliance: players {_seats(seats)}" for seats in alliances]


def _seats(seats: Sequence[int]) -> str:
    more = f" and {len(seats) - MAX_SEATS} more" if len(seats) > MAX_SEATS else ""
    return ", ".join(map(str, seats[:MAX_SEATS])) + more


def _describe(city: KnownCity) -> str:
    facts = [city.event or f"player_{city.owner}, {city.nation}, {city.points} points"]
    if isinstance(city, City):
        facts += [_listed(city.stock), _listed(city.garrison)]
        facts += [f"knows {', '.join(city.technologies)}"] if city.technologies else []
        facts += [f"studies {city.study.technology}"] if city.study else []
    elif isinstance(city, AlliedCity):
        facts.append(f"an ally's, with troops of population {city.troop_population}")
    return f"{_mark(city)} {city.place} {'; '.join(facts)}"


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "no troops"


def _cut(lines: Iterable[str]) -> list[str]:
    kept = list(lines)
    more = [f"... and {len(kept) - MAX_LINES} more"] if len(kept) > MAX_LINES else []
    return kept[:MAX_LINES] + more
