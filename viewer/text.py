"""A game as text: the map, and a line for each city. It shows the whole world, or one player's."""

from collections.abc import Iterable, Mapping
from string import ascii_letters, digits

from fiefdom.engine.plain import City, KnownCity
from fiefdom.engine.world import World

SEAT_MARKS = digits + ascii_letters
MAX_TILES = 64  # across; a wider map is shown around its first city
MAX_LINES = 24


def render_text(world: World, player: int | None = None) -> str:
    """With a `player`, only what they know."""
    scenario = world.scenario
    title = f"{scenario.name}, step {world.second // scenario.step_seconds}"
    title += f" of {scenario.ending.steps}" if scenario.ending.steps else ""
    title += f", second {world.second}"
    title += f", ended by {world.ending}" if world.over else ""
    cities: list[KnownCity]
    if player is None:
        cities, armies, incoming = [*world.cities()], world.armies(), []
    else:
        known = world.knowledge(player)
        cities, armies = [*known.cities, *known.rivals, *known.events], list(known.armies)
        incoming = [
            f"attack from {attack.source} on {attack.target}, due at {attack.arrival_second}"
            for attack in known.incoming
        ]
        title += f", as player_{player} knows it"
    marches = [
        f"{army.mission} from {army.home} to {army.target}: {_listed(army.troops)}"
        for army in armies
    ]
    sections = [
        _map(cities, scenario.map_size),
        _cut(map(_describe, cities)),
        _cut(marches + incoming),
    ]
    return "\n\n".join([title, *("\n".join(lines) for lines in sections if lines)]) + "\n"


def _mark(city: KnownCity) -> str:
    return "*" if city.owner is None else SEAT_MARKS[city.owner % len(SEAT_MARKS)]


def _map(cities: list[KnownCity], size: int) -> list[str]:
    marks, width = {city.place: _mark(city) for city in cities}, min(size, MAX_TILES)
    centre = cities[0].place if cities else (0, 0)
    west, north = (min(max(0, middle - width // 2), size - width) for middle in centre)
    rows, columns = range(north, north + width), range(west, west + width)
    return [" ".join(marks.get((x, y), ".") for x in columns) for y in rows]


def _describe(city: KnownCity) -> str:
    what = city.event or f"player_{city.owner}, {city.nation}, {city.points} points"
    inside = f"; {_listed(city.stock)}; {_listed(city.garrison)}" if isinstance(city, City) else ""
    return f"{_mark(city)} {city.place} {what}{inside}"


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "no troops"


def _cut(lines: Iterable[str]) -> list[str]:
    kept = list(lines)
    more = [f"... and {len(kept) - MAX_LINES} more"] if len(kept) > MAX_LINES else []
    return kept[:MAX_LINES] + more
