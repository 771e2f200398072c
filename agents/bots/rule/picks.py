"""Which building, unit, army or site serves a purpose best."""

import math

from fiefdom.engine.jit.bitsets import take_bit
from fiefdom.engine.jit.kernels import inlined, unchecked
from fiefdom.engine.jit.records import sqrt
from fiefdom.engine.mechanics.economy.construction import next_level
from fiefdom.engine.mechanics.economy.founding import founding_markup
from fiefdom.engine.mechanics.economy.recruitment import missing_building
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.state.rows import CityRow, IntelRow
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow
from fiefdom.engine.view.routes import way_between

from .doctrine import Category, Doctrine
from .goals import unit_needs
from .needs import can_rise, upgrade_price

GOOD_ENOUGH = 0.5  # of the best unit's merit, for one that can be trained at once


@unchecked
def pick_building(rules: Rules, view: ViewRow, doctrine: Doctrine, category: int) -> int:
    city, best, best_value = view.city, NONE, 0.0
    if category == Category.RECRUITMENT:  # first, whatever unlocks the best attacker
        unit = best_unit(rules, view, doctrine, Role.ATTACKER, False)[0]
        building = NONE if unit == NONE else missing_building(rules, city, unit)
        recruits = building != NONE and doctrine.category[building] == category
        if recruits and can_rise(rules, city, building):
            return building
    left = doctrine.buildings[category]
    while left:
        building, left = take_bit(left)
        if can_rise(rules, city, building):
            gain = _growth(rules, city, building) if category == Category.PRODUCTION else 1.0
            value = gain / upgrade_price(rules, city, building)
            if value > best_value:
                best, best_value = building, value
    return best


@inlined
def pick_unit(rules: Rules, view: ViewRow, doctrine: Doctrine, role: int) -> int:
    """The nation's unit to train for `role`, or NONE. It may need a building or research first."""
    units = doctrine.units[view.city.nation, role]
    if units & units - 1 == 0:  # there is no choice
        return take_bit(units)[0] if units else NONE
    return _best_within_reach(rules, view, doctrine, role)


@unchecked
def _best_within_reach(rules: Rules, view: ViewRow, doctrine: Doctrine, role: int) -> int:
    best, best_merit = best_unit(rules, view, doctrine, role, False)
    if unit_needs(rules, view.city, best) == NONE:
        return best
    ready, ready_merit = best_unit(rules, view, doctrine, role, True)
    return ready if ready != NONE and ready_merit >= GOOD_ENOUGH * best_merit else best


@unchecked
def pick_army(
    rules: Rules, view: ViewRow, doctrine: Doctrine, presets: int, intel: IntelRow
) -> int:
    """Of the presets in a bit set, the one that best takes the efficient units and leaves the rest.

    A unit is efficient if it is good enough beside the best at home. Rams are, against a wall.
    """
    garrison, bar = view.city.garrison, 0.0
    for unit in range(rules.unit_count):
        if garrison[unit] and rules.units[unit].role == Role.ATTACKER:
            bar = max(bar, GOOD_ENOUGH * _attack_merit(rules, doctrine, unit, intel))
    best, best_worth = NONE, -math.inf
    for preset in range(rules.preset_count):
        if presets >> preset & view.aims.attacking_presets >> preset & 1:
            worth = 0.0
            for unit in range(rules.unit_count):
                ramming = rules.units[unit].role == Role.RAM and intel.wall_level > 0
                surplus = bar if ramming else _attack_merit(rules, doctrine, unit, intel) - bar
                sent = rules.presets[preset].share[unit] * garrison[unit]
                worth += sent * doctrine.price[unit] * surplus
            if worth > best_worth:
                best, best_worth = preset, worth
    return best


@unchecked
def pick_site(rules: Rules, view: ViewRow) -> int:
    """The slot of the site to found on, or NONE. Yield lasts, so it counts for more than price."""
    city, best, best_value = view.city, NONE, -1.0
    for slot in range(rules.site_slots):
        site = view.aims.tiles.sites[slot]
        if site != NONE:
            if not rules.land.kind_count:  # all ground is alike, and the first is the nearest
                return slot
            ground, fertility = rules.land.kinds[way_between(view, city.tile, site).ground], 0.0
            for resource in range(rules.resource_count):
                fertility += ground.nations[city.nation].production[resource]
            value = fertility * fertility / founding_markup(rules, city, 1, site)
            if value > best_value:
                best, best_value = slot, value
    return best


@unchecked
def _growth(rules: Rules, city: CityRow, building: int) -> float:
    """By what fraction the next level raises the city's incomes."""
    now, growth = rules.buildings[building].levels[city.planned[building]], 0.0
    for resource in range(rules.resource_count):
        more = next_level(rules, city, building).production[resource] - now.production[resource]
        growth += more / max(1, city.income[resource])
    return growth


@unchecked
def best_unit(
    rules: Rules, view: ViewRow, doctrine: Doctrine, role: int, ready: bool
) -> tuple[int, float]:
    """Of the nation's units in a role, or of those that the city can train now; and its merit."""
    best, best_merit, left = NONE, -1.0, doctrine.units[view.city.nation, role]
    while left:
        unit, left = take_bit(left)
        if ready and unit_needs(rules, view.city, unit) != NONE:
            continue
        merit = 1 / doctrine.price[unit]
        if role == Role.ATTACKER:
            merit = _attack_merit(rules, doctrine, unit, view.targets[0].intel)
        elif role == Role.DEFENDER:
            merit = doctrine.defence_merit[unit] * _cover(rules, doctrine, unit, view.last_raid)
        if merit > best_merit:
            best, best_merit = unit, merit
    return best, best_merit


@unchecked
def _attack_merit(rules: Rules, doctrine: Doctrine, unit: int, intel: IntelRow) -> float:
    """The table's merit, lowered by the defence that was seen against this unit's type."""
    seen = intel.defence[rules.units[unit].unit_type] * intel.wall_factor
    return doctrine.attack_merit[unit] * (rules.scales.strength / (rules.scales.strength + seen))


@unchecked
def _cover(rules: Rules, doctrine: Doctrine, unit: int, raid: IntelRow) -> float:
    """The root of the defence that this unit's price buys against the last raid; 1 without one."""
    total = met = 0.0
    for unit_type in range(rules.type_count):
        total += raid.attack[unit_type]
        met += raid.attack[unit_type] * rules.units[unit].defence[unit_type]
    return sqrt(met / total / doctrine.price[unit]) if met else 1.0
