"""Which building, unit, army, site or technology serves a purpose best."""

import math

from fiefdom.engine.actions.presets import fill_preset
from fiefdom.engine.jit.bitsets import each_bit, lowest_bit
from fiefdom.engine.jit.kernels import inlined, kernel, unchecked
from fiefdom.engine.mechanics.economy.construction import next_level
from fiefdom.engine.mechanics.economy.founding import founding_markup
from fiefdom.engine.mechanics.economy.recruitment import missing_building
from fiefdom.engine.mechanics.economy.stock import handicap_of
from fiefdom.engine.state.codes import NONE, Boost, Role, Verb
from fiefdom.engine.state.rows import HOUR, CityRow, IntelRow
from fiefdom.engine.state.rules import Rules, Troops
from fiefdom.engine.state.troops import new_party
from fiefdom.engine.view.build import ViewRow
from fiefdom.engine.view.routes import march_seconds, way_between

from .facts import Category, GameFacts
from .purchases import (
    STUDY,
    build,
    can_rise,
    first_step,
    if_legal,
    total,
    unit_needs,
    upgrade_price,
)

GOOD_ENOUGH = 0.5  # of the best unit's merit, for one that can be trained at once

PAYBACK = 100  # steps in which more production must pay. Nothing is begun in the game's last ones
TURNOVER = 2.0  # a bonus serves the troops that there are, and those that replace them
SIDE_BENEFIT = 0.25  # of more speed, carry or pace of training, beside more strength


@unchecked
def pick_building(rules: Rules, view: ViewRow, facts: GameFacts, category: int) -> int:
    city, best, best_value = view.city, NONE, 0.0
    if category == Category.RECRUITMENT:  # first, whatever unlocks the best attacker
        unit = best_unit(rules, view, facts, Role.ATTACKER, False)[0]
        building = NONE if unit == NONE else missing_building(rules, city, unit)
        recruits = building != NONE and facts.category[building] == category
        if recruits and can_rise(rules, city, building):
            return building
    for building in each_bit(facts.buildings[category]):
        if can_rise(rules, city, building):
            gain = _growth(rules, city, building) if category == Category.PRODUCTION else 1.0
            value = gain / upgrade_price(rules, city, building)
            if value > best_value:
                best, best_value = building, value
    return best


@kernel
def cheapest_building(rules: Rules, city: CityRow, buildings: int, most: float) -> int:
    """Of the buildings in a bit set, the one whose next level costs least, if under `most`."""
    best = NONE
    for building in range(rules.building_count):
        wanted = buildings >> building & 1 == 1 and can_rise(rules, city, building)
        if wanted and upgrade_price(rules, city, building) < most:
            best, most = building, upgrade_price(rules, city, building)
    return best


@inlined
def pick_unit(rules: Rules, view: ViewRow, facts: GameFacts, role: int) -> int:
    """The nation's unit to train for `role`, or NONE. It may need a building or research first."""
    units = facts.units[view.city.nation, role]
    if units & units - 1 == 0:  # there is no choice
        return lowest_bit(units) if units else NONE
    return _best_within_reach(rules, view, facts, role)


@unchecked
def _best_within_reach(rules: Rules, view: ViewRow, facts: GameFacts, role: int) -> int:
    best, best_merit = best_unit(rules, view, facts, role, False)
    if unit_needs(rules, view.city, best) == NONE:
        return best
    ready, ready_merit = best_unit(rules, view, facts, role, True)
    return ready if ready != NONE and ready_merit >= GOOD_ENOUGH * best_merit else best


@unchecked
def pick_army(rules: Rules, view: ViewRow, facts: GameFacts, presets: int, intel: IntelRow) -> int:
    """Of the presets in a bit set, the one that best takes the efficient units and leaves the rest.

    A unit is efficient if it is good enough beside the best at home. Rams are, against a wall.
    """
    garrison, bar = view.city.garrison, 0.0
    for unit in range(rules.unit_count):
        if garrison[unit] and rules.units[unit].role == Role.ATTACKER:
            bar = max(bar, GOOD_ENOUGH * _attack_merit(rules, facts, unit, intel))
    best, best_worth = NONE, -math.inf
    for preset in range(rules.preset_count):
        if presets >> preset & view.aims.attacking_presets >> preset & 1:
            worth = 0.0
            for unit in range(rules.unit_count):
                ramming = rules.units[unit].role == Role.RAM and intel.wall_level > 0
                surplus = bar if ramming else _attack_merit(rules, facts, unit, intel) - bar
                sent = rules.presets[preset].share[unit] * garrison[unit]
                worth += sent * facts.price[unit] * surplus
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
    return growth * handicap_of(rules, city.owner)


@unchecked
def best_unit(
    rules: Rules, view: ViewRow, facts: GameFacts, role: int, ready: bool
) -> tuple[int, float]:
    """Of the nation's units in a role, or of those that the city can train now; and its merit."""
    best, best_merit = NONE, -1.0
    for unit in each_bit(facts.units[view.city.nation, role]):
        if ready and unit_needs(rules, view.city, unit) != NONE:
            continue
        merit = 1 / facts.price[unit]
        if role == Role.ATTACKER:
            merit = _attack_merit(rules, facts, unit, view.targets[0].intel)
        elif role == Role.DEFENDER:
            merit = facts.defence_merit[unit] * _cover(rules, facts, unit, view.last_raid)
        if merit > best_merit:
            best, best_merit = unit, merit
    return best, best_merit


@unchecked
def _attack_merit(rules: Rules, facts: GameFacts, unit: int, intel: IntelRow) -> float:
    """The table's merit, lowered by the defence that was seen against this unit's type."""
    seen = intel.defence[rules.units[unit].unit_type] * intel.wall_factor
    return facts.attack_merit[unit] * (rules.scales.strength / (rules.scales.strength + seen))


@unchecked
def _cover(rules: Rules, facts: GameFacts, unit: int, raid: IntelRow) -> float:
    """The root of the defence that this unit's price buys against the last raid; 1 without one."""
    total = met = 0.0
    for unit_type in range(rules.type_count):
        total += raid.attack[unit_type]
        met += raid.attack[unit_type] * rules.units[unit].defence[unit_type]
    return math.sqrt(met / total / facts.price[unit]) if met else 1.0


@kernel
def research(rules: Rules, view: ViewRow, facts: GameFacts) -> int:
    """Work towards the technology that is worth most for its price, if any is worth it.

    Its worth is what it would add to the city as it stands, counted in resources.
    """
    city, best, best_return = view.city, NONE, 1.0
    left = rules.nations[city.nation].technologies & ~(city.technologies | city.under_way)
    last_second = rules.end_second - PAYBACK * rules.step_seconds
    if not left or city.studying != NONE or view.second >= last_second:
        return NONE
    for technology in each_bit(left):
        step = first_step(rules, city, STUDY + technology)
        if step != NONE:
            price = total(rules, rules.technologies[technology].cost)
            price += upgrade_price(rules, city, step) if step < STUDY else 0
            worth = _worth(rules, view, facts, technology)
            if worth / price > best_return:
                best, best_return = technology, worth / price
    return NONE if best == NONE else build(rules, view, STUDY + best)


@kernel
def _worth(rules: Rules, view: ViewRow, facts: GameFacts, technology: int) -> float:
    city, boosts = view.city, rules.technologies[technology].boosts
    economy = army = 0.0
    for resource in range(rules.resource_count):
        earned = float(city.income[resource]) * PAYBACK * rules.step_seconds / HOUR
        economy += boosts[Boost.PRODUCTION.value, resource] * earned
        economy += boosts[Boost.STORAGE.value, resource] * city.storage[resource]
    for unit in range(rules.unit_count):
        count = city.garrison[unit] + city.away[unit] + city.training[unit]
        if count:
            role = rules.units[unit].role
            strength = Boost.DEFENCE if role == Role.DEFENDER else Boost.ATTACK
            sundry = boosts[Boost.SPEED.value, unit] + boosts[Boost.CARRY.value, unit]
            gain = boosts[strength.value, unit]
            gain += SIDE_BENEFIT * (sundry + boosts[Boost.TRAINING.value, unit])
            gain += _better_unit(rules, view, facts, technology, role)
            army += TURNOVER * gain * count * facts.price[unit]
    return economy + army


@kernel
def _better_unit(
    rules: Rules, view: ViewRow, facts: GameFacts, technology: int, role: int
) -> float:
    """The share of the best unit's merit that the city forgoes, if this technology unlocks it."""
    unit, merit = best_unit(rules, view, facts, role, False)
    unlocks = unit != NONE and rules.units[unit].requirement.technologies >> technology & 1 == 1
    if not merit or not unlocks:
        return 0.0
    return 1 - max(0.0, best_unit(rules, view, facts, role, True)[1]) / merit


@kernel
def price_of(rules: Rules, facts: GameFacts, troops: Troops) -> float:
    price = 0.0
    for unit in range(rules.unit_count):
        price += troops[unit] * facts.price[unit]
    return price


@unchecked
def timely_support(rules: Rules, view: ViewRow, slot: int, preset: int, deadline: int) -> int:
    """The action that sends a preset to a friendly city, if it is legal and in time; else NONE."""
    action = if_legal(rules, view, Verb.SUPPORT, slot, preset)
    if action == NONE:
        return NONE
    troops = new_party(rules).troops
    fill_preset(rules, view.city, preset, troops)
    seconds = march_seconds(rules, view, troops, view.city.tile, view.own[slot].tile)
    return action if view.second + seconds <= deadline else NONE
