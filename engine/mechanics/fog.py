"""What a player may know of the map. Everything that shows a city to a player asks here.

A player knows the place, owner, nation and points of each city within `sight` of their own or an
ally's. Beyond that they know each city with a wonder and, if they see no rival, the nearest one.
Terrain that blocks sight hides what lies behind it. Without fog, `sight` has no limit.

How many rounds a step has, and how many have been played, is public: whoever is shown every round
could count them. In simultaneous turns a step has as many as the largest empire has turns.
"""

from fiefdom.configs.limits import MAX_MAP_SIZE

from ..jit.calls import call_at
from ..jit.kernels import inlined, kernel
from ..jit.records import Table
from ..state.chance import noise
from ..state.codes import NONE
from ..state.geometry import lines_spanned
from ..state.layout import State
from ..state.rows import CityRow
from ..state.rules import NEVER, Rules
from ..state.tiles import block_at, blocks_near, squared_distance
from .seats.teams import is_friend

TILES = MAX_MAP_SIZE**2
LOTS = 2**14


@kernel
def nearness(rules: Rules, world: State, origin: int, tile: int) -> int:
    """A key that sorts tiles by distance, and ties by a seeded hash: a row number would leak."""
    lot = noise(world.tile_salt, tile) % LOTS
    return (squared_distance(rules, origin, tile) * LOTS + lot) * TILES + tile


@kernel
def sees(rules: Rules, world: State, row: int, tile: int) -> bool:
    """Whether the city in `row` does."""
    if squared_distance(rules, world.cities[row].tile, tile) > rules.sight * rules.sight:
        return False
    return not rules.land.hides or call_at(rules.land.sight_hook, (rules, world, row, tile)) == 1


@kernel
def in_sight(rules: Rules, world: State, player: int, tile: int) -> bool:
    seat = world.players[player].alliance
    while seat != NONE:
        row = world.players[seat].hand
        for _ in range(world.players[seat].city_count):
            if sees(rules, world, row, tile):
                return True
            row = world.cities[row].links.next_turn
        seat = world.players[seat].next_ally
    return False


@kernel
def nearest_rival(rules: Rules, world: State, player: int) -> int:
    """The rival city closest to any of the alliance's own, or NONE.

    Terrain may hide it while another is in sight. Then that one is given, which tells nothing new.
    """
    nearest, best, viewer = NONE, NEVER, world.players[player]
    for row in range(world.city_rows):
        rival = world.cities[row]
        if rival.owner == NONE or is_friend(world, viewer, rival.owner):
            continue
        if rules.land.hides and in_sight(rules, world, player, rival.tile):
            return row
        seat = viewer.alliance
        while seat != NONE:
            own = world.players[seat].hand
            for _ in range(world.players[seat].city_count):
                key = nearness(rules, world, world.cities[own].tile, rival.tile)
                if key < best:
                    nearest, best = row, key
                own = world.cities[own].links.next_turn
            seat = world.players[seat].next_ally
    return nearest


@kernel
def knows(rules: Rules, world: State, player: int, row: int) -> bool:
    """Whether `player` knows of the city or event tile in `row`."""
    seen = is_shown(rules, world, player, world.cities[row])
    return seen or row == nearest_rival(rules, world, player)


@kernel
def mark_known(rules: Rules, world: State, player: int, known: Table) -> None:
    """`knows`, for each row. Where a rival is in sight, so is the nearest, which saves a pass."""
    for row in range(world.city_rows):
        city = world.cities[row]
        known[row] = wonder_level(rules, city) > 0 and city.tile != NONE
    sees_rival, seat = False, world.players[player].alliance
    while seat != NONE:
        row = world.players[seat].hand
        for _ in range(world.players[seat].city_count):
            sees_rival |= _mark_seen(rules, world, row, known)
            row = world.cities[row].links.next_turn
        seat = world.players[seat].next_ally
    nearest = NONE if sees_rival else nearest_rival(rules, world, player)
    if nearest != NONE:
        known[nearest] = True


@kernel
def _mark_seen(rules: Rules, world: State, origin: int, known: Table) -> bool:
    """Mark what the city in row `origin` sees, and say whether that includes a rival's."""
    home, sees_rival = world.cities[origin], False
    reach = lines_spanned(rules.land.hexagonal, rules.sight)
    west, north, east, south = blocks_near(rules, home.tile, reach)
    for line in range(north, south + 1):
        for column in range(west, east + 1):
            block = world.blocks[block_at(rules, column, line)]
            row = block.first_city
            for _ in range(block.city_count):
                city = world.cities[row]
                if sees(rules, world, origin, city.tile):
                    known[row] = True
                    friendly = is_friend(world, world.players[home.owner], city.owner)
                    sees_rival |= city.owner != NONE and not friendly
                row = city.links.next_in_block
    return sees_rival


@inlined
def is_shown(rules: Rules, world: State, player: int, city: CityRow) -> bool:
    """Whether they would know of it even if it were not the nearest rival."""
    return wonder_level(rules, city) > 0 or in_sight(rules, world, player, city.tile)


@inlined
def wonder_level(rules: Rules, city: CityRow) -> int:
    """Everyone knows this."""
    return 0 if rules.politics.wonder == NONE else int(city.levels[rules.politics.wonder])
