"""Event tiles: neutral, guarded places that pay whoever attacks them (Fibich's appendix B.2.4).

Every period, each settled block that has room rolls each template's chance and takes one that
passed. Guards regrow. Bounties reach the attacker's home at once. A tile goes with its last guard.
"""

from ...jit.kernels import kernel
from ...state.chance import draw, roll
from ...state.codes import NONE, Alarm, Happening
from ...state.journal import note
from ...state.layout import State
from ...state.rows import CityRow
from ...state.rules import NEVER, Rules, Span
from ...state.tiles import block_of, vacate
from ...state.timers import set_timer
from ...state.troops import add_troops, head_count, new_party
from ..cities import claim_tile, draw_free_tile, release_row
from ..economy.stock import change_stock, held, receive
from .armies import unstation
from .marches import head_home


@kernel
def spawn(rules: Rules, world: State, block: int) -> None:
    set_timer(world, world.second + rules.spawn_seconds, Alarm.SPAWNING, block)
    if world.blocks[block].event_count >= rules.events_per_block:
        return
    event, passed = NONE, 0
    for candidate in range(rules.event_count):
        if roll(world, rules.events[candidate].chance):
            passed += 1
            if draw(world, passed) == 0:
                event = candidate
    if event == NONE:
        return
    guard_kinds = 0
    for unit in range(rules.unit_count):
        if rules.events[event].guards[unit] and roll(world, rules.events[event].guard_chance[unit]):
            guard_kinds |= 1 << unit
    tile = draw_free_tile(rules, world, block)
    if guard_kinds and tile != NONE:
        place_event(rules, world, event, tile, guard_kinds)


@kernel
def regrow(rules: Rules, world: State, row: int) -> None:
    city = world.cities[row]
    if city.tile == NONE:
        release_row(world, row)
        return
    template = rules.events[city.event]
    set_timer(world, world.second + template.regrow_seconds, Alarm.REGROWTH, row)
    regrown = new_party(rules).troops
    for unit in range(rules.unit_count):
        if city.guard_kinds >> unit & 1:
            regrown[unit] = min(template.regrows[unit], template.guards[unit] - city.garrison[unit])
    if head_count(regrown):
        add_troops(city.garrison, regrown, 1)
        add_troops(note(world, Happening.EVENT_REGREW, NONE, city.tile).troops, regrown, 1)


@kernel
def pay_bounty(rules: Rules, world: State, event: CityRow, home: CityRow, kills: int) -> None:
    """Pay a settled city whose army has killed `kills` of the guards."""
    template = rules.events[event.event]
    entry = note(world, Happening.BOUNTY_PAID, home.owner, home.tile)
    entry.other_tile, entry.amount = event.tile, kills
    for resource in range(rules.resource_count):
        each = _draw_amount(world, template.per_kill, resource)
        bounty = each * min(kills, NEVER // max(1, each))
        if head_count(event.garrison) == 0:
            bounty += _draw_amount(world, template.annihilation, resource)
        receive(home, resource, bounty, entry)


@kernel
def remove_event(rules: Rules, world: State, row: int) -> None:
    city = world.cities[row]
    entry = note(world, Happening.EVENT_GONE, NONE, city.tile)
    entry.subject = city.event
    for resource in range(rules.resource_count):
        change_stock(city, resource, -held(city, resource), entry)
    while city.links.first_guest != NONE:
        guest = city.links.first_guest
        unstation(world, guest)
        head_home(rules, world, guest)
    world.blocks[block_of(rules, city.tile)].event_count -= 1
    vacate(rules, world, row)
    if rules.events[city.event].regrow_seconds:
        city.tile = city.links.serial = NONE  # its timer will release the row
    else:
        release_row(world, row)


@kernel
def place_event(rules: Rules, world: State, event: int, tile: int, guard_kinds: int) -> None:
    row = claim_tile(rules, world, tile, NONE)
    city, template = world.cities[row], rules.events[event]
    entry = note(world, Happening.EVENT_APPEARED, NONE, tile)
    city.event = entry.subject = event
    city.guard_kinds = guard_kinds
    world.blocks[block_of(rules, tile)].event_count += 1
    for unit in range(rules.unit_count):
        if guard_kinds >> unit & 1:
            city.garrison[unit] = entry.troops[unit] = template.guards[unit]
    for resource in range(rules.resource_count):
        city.income[resource] = template.production[resource]
        city.storage[resource] = max(template.stock.high[resource], template.production[resource])
        change_stock(city, resource, _draw_amount(world, template.stock, resource), entry)
    if template.regrow_seconds:
        set_timer(world, world.second + template.regrow_seconds, Alarm.REGROWTH, row)


@kernel
def _draw_amount(world: State, span: Span, resource: int) -> int:
    return span.low[resource] + draw(world, span.high[resource] - span.low[resource] + 1)
