"""How a map grows (Pereira, Santos and Prada, section 3.1).

Around each player's zone lie three neutral zones and three places for players, by turns. A queue
begins with a neutral zone in the middle of the map and the six places around it. A joiner takes
the first place in the queue, and the neutral zones ahead of that are laid with theirs. Their new
neighbours are opened, clockwise, and go to the back. So the map grows in a spiral. A zone that
waits too long becomes a barrier, and when no place is left the map has closed.
"""

from ..jit.kernels import entry, kernel
from ..state.chance import draw
from ..state.codes import NONE, Alarm, Happening
from ..state.frontier import Zone
from ..state.journal import note
from ..state.layout import State
from ..state.rules import NEVER, Rules
from ..state.tiles import place_of, tile_at
from ..state.timers import set_timer
from .zones import SIDES, lay_barrier, lay_homeland, lay_neutral, zone_beside


@entry
def grow_for(rules: Rules, world: State, nation: int) -> int:
    """Lay a zone for a player of `nation`. Return its centre, or NONE if the map has closed."""
    if not world.spiral.begun:
        _begin(rules, world)
    _expire_zones(rules, world)  # the timer may be due in this same second
    if world.spiral.places == 0:
        return NONE
    zone = _take_oldest(world)
    while zone.neutral:
        lay_neutral(rules, world, zone.centre)
        zone = _take_oldest(world)
    lay_homeland(rules, world, zone.centre, nation)
    for turn in range(1, SIDES):
        side = (zone.back + turn) % SIDES
        _open(rules, world, zone_beside(rules, zone.centre, side), turn % 2 == 1, side)
    _note_closing(world, zone, False)
    return zone.centre


@entry
def ring_expiry(rules: Rules, world: State) -> None:
    """The map's one timer has rung."""
    _expire_zones(rules, world)
    _set_expiry_timer(world)


@kernel
def zone_row(rules: Rules, centre: int) -> int:
    """The map is cut into squares too small to hold two centres, and each has a row."""
    (x, y), side = place_of(centre), rules.frontier.zone_radius + 1
    return x // side + y // side * (rules.map_size // side + 1)


@kernel
def _begin(rules: Rules, world: State) -> None:
    middle = (rules.map_size - 1) // 2
    centre, first = tile_at(rules, middle, middle), draw(world, SIDES)
    world.spiral.begun = True
    _open(rules, world, centre, True, 0)
    for side in range(first, first + SIDES):  # each is reached from the one before it
        _open(rules, world, zone_beside(rules, centre, side % SIDES), False, side + 1)
    _set_expiry_timer(world)
    world.draws += _next_expiry(world) >= NEVER  # as a timer would, so that the land is the same


@kernel
def _open(rules: Rules, world: State, centre: int, neutral: bool, heading: int) -> None:
    if centre == NONE or world.zones[zone_row(rules, centre)].expiry_second:
        return
    spiral, row = world.spiral, zone_row(rules, centre)
    zone = world.zones[row]
    zone.centre, zone.neutral, zone.back = centre, neutral, (heading + SIDES // 2) % SIDES
    zone.expiry_second = world.second + rules.frontier.expiry_seconds
    if spiral.waiting:
        world.zones[spiral.last].next = row
    else:
        spiral.first = row
    spiral.last = row
    spiral.waiting += 1
    spiral.places += not neutral


@kernel
def _take_oldest(world: State) -> Zone:
    spiral = world.spiral
    zone = world.zones[spiral.first]
    spiral.first = zone.next
    spiral.waiting -= 1
    spiral.places -= not zone.neutral
    return zone


@kernel
def _expire_zones(rules: Rules, world: State) -> None:
    while _next_expiry(world) <= world.second:
        zone = _take_oldest(world)
        lay_barrier(rules, world, zone.centre)
        if not zone.neutral:
            note(world, Happening.PLACE_EXPIRED, NONE, zone.centre)
            _note_closing(world, zone, True)


@kernel
def _next_expiry(world: State) -> int:
    return world.zones[world.spiral.first].expiry_second if world.spiral.waiting else NEVER


@kernel
def _set_expiry_timer(world: State) -> None:
    if _next_expiry(world) < NEVER:
        set_timer(world, _next_expiry(world), Alarm.EXPIRY, NONE)


@kernel
def _note_closing(world: State, zone: Zone, expired: bool) -> None:
    """The map closes if this was its last place."""
    spiral = world.spiral
    if spiral.places == 0:
        spiral.closed_second, spiral.last_place, spiral.expired = world.second, zone.centre, expired
        note(world, Happening.MAP_CLOSED, NONE, zone.centre)
