"""The cities and event tiles that the player sees, filled in from the reports on them."""

from ...jit.kernels import kernel
from ...jit.records import Array, Record, clear, scratch
from ...mechanics.cities import raise_city, rebuild
from ...mechanics.reports import oldest_report, report_row
from ...mechanics.seats.teams import is_friend
from ...mechanics.war.events import place_event
from ...state.chance import draw, roll
from ...state.codes import NONE, Happening, Side
from ...state.layout import State
from ...state.rows import HOUR, CityRow, ReportRow
from ...state.rules import Rules, Start
from ...state.tiles import city_at
from ...state.troops import add_troops, head_count, new_party
from .buildings import sample_buildings, sample_research, sample_stock
from .draws import between
from .information_set import Facts, SeenCity
from .seats import seat_owner
from .troops import enlist, explain_repulse, sample_troops


class Evidence(Record):
    """The rows of the last reports that bear on one tile, or NONE."""

    seen: int  # the player's troops saw its garrison, wall and stock
    repulse: int  # since then, none came back from it
    raid: int  # since then, its army came to the player


new_evidence = scratch(Evidence)


@kernel
def sample_seen(rules: Rules, world: State, facts: Facts, others: Array[SeenCity]) -> None:
    used = 0  # a bit for each of the scenario's starting cities
    for index in range(len(others)):
        seen = others[index]
        if seen.owner == NONE:
            sample_event(rules, world, facts, seen.tile, seen.event)
        else:
            start = _draw_start(rules, world, seen, used)
            used |= 0 if start == NONE else 1 << start
            sample_city(rules, world, facts, seen, start)


@kernel
def sample_city(rules: Rules, world: State, facts: Facts, seen: SeenCity, start: int) -> None:
    """A city with these public facts, grown from one of the scenario's starts or the usual one."""
    tile, owner, nation = seen.tile, seen.owner, seen.nation
    seat_owner(world, owner, nation)
    raise_city(rules, world, tile, owner, nation, rules.starting_stock, Happening.STARTED)
    city, evidence = world.cities[city_at(rules, world, tile)], new_evidence()
    rival = not is_friend(world, facts.player, owner)  # the troops of an ally are counted later
    _find_evidence(rules, world, facts.seat, city, evidence)
    if not rival:
        evidence.seen = evidence.raid = NONE
    if start != NONE:
        _begin_as(rules, world, city, rules.starts[start], rival)
    if rules.politics.wonder != NONE:
        rebuild(rules, world, city, rules.politics.wonder, seen.wonder_level, seen.wonder_level)
    seconds = world.second - _recall(rules, world, city, evidence, seen.points)
    has_built = city.points < seen.points
    sample_buildings(rules, world, city, seen.points, evidence.seen != NONE)
    sample_research(rules, world, city)
    sample_stock(rules, world, city, seconds, has_built)
    if rival and evidence.repulse != NONE:
        explain_repulse(rules, world, city, world.reports[evidence.repulse].attackers)
    if rival:
        sample_troops(rules, world, city, seconds)


@kernel
def sample_event(rules: Rules, world: State, facts: Facts, tile: int, event: int) -> None:
    template, evidence, kinds, largest = rules.events[event], new_evidence(), 0, 0
    for unit in range(rules.unit_count):
        if template.guards[unit] and roll(world, template.guard_chance[unit]):
            kinds |= 1 << unit
        largest = unit if template.guards[unit] > template.guards[largest] else largest
    place_event(rules, world, event, tile, kinds if kinds else 1 << largest)
    city = world.cities[city_at(rules, world, tile)]
    _find_evidence(rules, world, facts.seat, city, evidence)
    if evidence.seen != NONE:
        _recall_guards(rules, world, city, world.reports[evidence.seen])


@kernel
def _recall_guards(rules: Rules, world: State, city: CityRow, report: ReportRow) -> None:
    """Those that were left and have regrown since. If none were, this is another event."""
    template, guards, kinds = rules.events[city.event], new_party(rules).troops, 0
    seconds = template.regrow_seconds
    spells = (world.second - report.second) // seconds if seconds else 0
    for unit in range(rules.unit_count):
        if report.defenders[unit] and template.guards[unit]:
            kinds |= 1 << unit
            regrown = report.details.troops[unit] + spells * template.regrows[unit]
            guards[unit] = min(template.guards[unit], regrown)
    if head_count(report.details.troops) and head_count(guards):
        clear(city.garrison)
        add_troops(city.garrison, guards, 1)
        city.guard_kinds = kinds


@kernel
def _find_evidence(
    rules: Rules, world: State, seat: int, city: CityRow, evidence: Evidence
) -> None:
    """What was learned of a tile under another owner is left out."""
    evidence.seen = evidence.repulse = evidence.raid = NONE
    for number in range(oldest_report(rules, world, seat), world.players[seat].report_count):
        row = report_row(rules, seat, number)
        report = world.reports[row]
        if report.side != Side.ATTACKER:
            if report.source == city.tile and report.attacker == city.owner:
                evidence.raid = row
        elif report.tile == city.tile and report.intel.second == NONE:
            evidence.repulse = row
        elif report.tile == city.tile and report.defender == city.owner:
            evidence.seen, evidence.repulse, evidence.raid = row, NONE, NONE


@kernel
def _recall(rules: Rules, world: State, city: CityRow, evidence: Evidence, points: int) -> int:
    """Give a city all that reports vouch for. Return the second of the look."""
    if evidence.seen != NONE:
        details = world.reports[evidence.seen].details
        for unit in range(rules.unit_count):
            enlist(rules, world, city, unit, details.troops[unit] - city.garrison[unit])
        for resource in range(rules.resource_count):
            city.stock[resource] = details.stock[resource] * HOUR
        _recall_wall(rules, world, city, world.reports[evidence.seen].intel.wall_level, points)
        report = world.reports[evidence.seen]
        if report.loyalty_lost:
            regrowth = report.loyalty_lost * rules.politics.loyalty.regrowth_seconds
            city.loyal_second = report.second + regrowth
    if evidence.raid != NONE:
        raid = world.reports[evidence.raid]
        for unit in range(rules.unit_count):
            survivors = raid.attackers[unit] - raid.attackers_lost[unit]
            enlist(rules, world, city, unit, max(0, survivors - city.garrison[unit]))
    return 0 if evidence.seen == NONE else world.reports[evidence.seen].second


@kernel
def _recall_wall(rules: Rules, world: State, city: CityRow, level: int, points: int) -> None:
    """As high as it was seen, unless the city now has too few points for that."""
    wall = rules.nations[city.nation].wall
    if wall != NONE:
        highest = max(city.levels[wall], rules.buildings[wall].start_level) + points - city.points
        rebuild(rules, world, city, wall, min(level, highest), min(level, highest))


@kernel
def _draw_start(rules: Rules, world: State, seen: SeenCity, used: int) -> int:
    """Of its owner's listed starting cities, one of the largest that it could have grown from."""
    chosen, best = NONE, 0.0
    for index in range(rules.start_count):
        start, points = rules.starts[index], seen.wonder_level
        for building in range(rules.building_count):
            built = max(0, start.levels[building] - rules.buildings[building].start_level)
            points += built * (building != rules.politics.wonder)
        fit = points + between(world, 0.1, 0.9)
        fits = start.seat == seen.owner and points <= seen.points
        if fits and not used >> index & 1 and fit > best:
            chosen, best = index, fit
    return chosen


@kernel
def _begin_as(rules: Rules, world: State, city: CityRow, start: Start, armed: bool) -> None:
    for building in range(rules.building_count):
        level = start.levels[building]
        if level != NONE and rules.nations[city.nation].builds[building]:
            rebuild(rules, world, city, building, level, level)
    for resource in range(rules.resource_count):
        low, high = start.stock.low[resource], start.stock.high[resource]
        city.stock[resource] = (low + draw(world, high - low + 1)) * HOUR
    for unit in range(rules.unit_count if armed else 0):
        spread = start.most[unit] - start.fewest[unit]
        enlist(rules, world, city, unit, start.fewest[unit] + draw(world, spread + 1))
