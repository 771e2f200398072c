"""Getting a thing built, researched or trained, or clearing what stands in its way.

A goal is the next level of a building, which goes by the building's index, or a technology, which
goes by `STUDY` plus its own. A function that works towards something returns an action, WAIT to
save up for it, or NONE if there is nothing to do for it.
"""

from fiefdom.configs.limits import MAX_BUILDINGS, MAX_RESOURCES
from fiefdom.engine.actions.dispatch import WAIT, is_legal
from fiefdom.engine.jit.bitsets import lowest_bit
from fiefdom.engine.jit.kernels import unchecked
from fiefdom.engine.mechanics.economy.construction import check_upgrade, next_level
from fiefdom.engine.mechanics.economy.founding import founding_markup
from fiefdom.engine.mechanics.economy.recruitment import (
    check_training,
    missing_building,
    most_trainable,
)
from fiefdom.engine.mechanics.economy.requirements import too_low
from fiefdom.engine.mechanics.economy.research import check_research
from fiefdom.engine.mechanics.economy.stock import held, room_for, upkeep_of
from fiefdom.engine.state.codes import NONE, Refusal, Role, Verb
from fiefdom.engine.state.rows import CityRow
from fiefdom.engine.state.rules import HALF, NEVER, Amounts, Requirement, Rules
from fiefdom.engine.view.build import ViewRow

# What `provider` looks for, beside the storage of a resource, which goes by the resource's index.
HOUSING, MARKET, COMMAND = -1, -2, -3
INCOME = MAX_RESOURCES  # plus the index of a resource
RESERVE = 0.25  # of the production of a resource, which only a conqueror's upkeep may eat

STUDY = MAX_BUILDINGS


@unchecked
def action_for(rules: Rules, verb: int, subject: int, variant: int) -> int:
    return int(rules.action_index[verb, subject, variant])


@unchecked
def if_legal(rules: Rules, view: ViewRow, verb: int, subject: int, variant: int) -> int:
    action = NONE if variant == NONE else action_for(rules, verb, subject, variant)
    return action if action != NONE and is_legal(rules, view.city, view.aims, action) else NONE


@unchecked
def is_target(view: ViewRow, slot: int) -> bool:
    """Whether the slot holds something that is not under protection."""
    return view.targets[slot].tile != NONE and view.aims.protected >> slot & 1 == 0


@unchecked
def can_rise(rules: Rules, city: CityRow, building: int) -> bool:
    """The wonder is left to the bots that know what it is for."""
    builds = rules.nations[city.nation].builds[building] != 0 and building != rules.politics.wonder
    return builds and city.planned[building] < rules.buildings[building].max_level


@unchecked
def upgrade_price(rules: Rules, city: CityRow, building: int) -> int:
    return total(rules, next_level(rules, city, building).cost)


@unchecked
def total(rules: Rules, cost: Amounts) -> int:
    """Over all resources, and 1 more so that nothing is free."""
    price = 1
    for resource in range(rules.resource_count):
        price += cost[resource]
    return price


@unchecked
def provider(rules: Rules, city: CityRow, need: int) -> int:
    """The cheapest building whose next level meets `need`, or NONE. Barred ones come last."""
    best, best_price = NONE, NEVER
    for building in range(rules.building_count):
        if not can_rise(rules, city, building):
            continue
        level = next_level(rules, city, building)
        if need == HOUSING:
            helps = level.housing > 0
        elif need == MARKET:
            helps = level.exchange > 0
        elif need == COMMAND:
            helps = rules.buildings[building].commands
        elif need >= INCOME:
            helps = level.production[need - INCOME] > 0
        else:
            helps = level.storage[need] > 0
        if helps:
            has_requirement = rules.buildings[building].has_requirement
            barred = has_requirement and first_step(rules, city, building) != building
            price = upgrade_price(rules, city, building) + barred * (NEVER // 2)
            if price < best_price:
                best, best_price = building, price
    return best


@unchecked
def missing_command(rules: Rules, city: CityRow) -> int:
    """The building that a city has yet to order before its troops can march, or NONE."""
    if city.commands or not city.troop_population:
        return NONE
    building = provider(rules, city, COMMAND)
    return NONE if building == NONE or city.planned[building] else building


@unchecked
def build(rules: Rules, view: ViewRow, goal: int) -> int:
    """Work towards a goal, which may be NONE."""
    city = view.city
    for _ in range(3):  # it, then the housing or storage that it needs, then what those need
        goal = first_step(rules, city, goal)
        if goal == NONE:
            return NONE
        if goal >= STUDY:
            refusal = check_research(rules, city, goal - STUDY)
            cost = rules.technologies[goal - STUDY].cost
        else:
            refusal, cost = check_upgrade(rules, city, goal), next_level(rules, city, goal).cost
        if refusal == Refusal.NONE:
            return action_towards(rules, goal)
        if refusal != Refusal.TOO_POOR and refusal != Refusal.NO_HOUSING:
            return NONE
        full = _too_small_store(rules, city, cost, 1.0)
        if refusal == Refusal.TOO_POOR and full == NONE:
            return _trade(rules, view, cost, 1.0)
        goal = _relief(rules, city, full if refusal == Refusal.TOO_POOR else HOUSING)
    return NONE


@unchecked
def train(rules: Rules, view: ViewRow, unit: int, wanted: int) -> int:
    """Work towards about `wanted` of one of the nation's units."""
    city = view.city
    refusal = check_training(rules, city, unit, 1)
    if refusal == Refusal.BUILDINGS_TOO_LOW or refusal == Refusal.NOT_RESEARCHED:
        goal = unit_needs(rules, city, unit)
        return NONE if is_under_way(city, goal) else build(rules, view, goal)
    most, scarce = _most_to_keep(rules, city, unit)
    if most < 1:  # saving for that income would starve all others, since troops always want more
        action = build(rules, view, _relief(rules, city, INCOME + scarce))
        return NONE if action == WAIT else action
    if refusal == Refusal.NO_HOUSING:
        return build(rules, view, _relief(rules, city, HOUSING))
    if refusal == Refusal.TOO_POOR:
        return save_for(rules, view, rules.units[unit].cost, 1.0)
    return _batch(rules, view, unit, wanted, most) if refusal == Refusal.NONE else NONE


@unchecked
def _batch(rules: Rules, view: ViewRow, unit: int, wanted: int, most: int) -> int:
    """The legal batch nearest to `wanted`, of a unit of which one is legal. Over `most` is last."""
    best, best_gap, possible = NONE, NEVER, most_trainable(rules, view.city, unit)
    for variant in range(rules.train_amount_count):
        amount = rules.train_amounts[variant]
        count = amount if amount > 0 else (possible + 1) // 2 if amount == HALF else possible
        gap = NEVER // 2 + count if count > most else abs(count - wanted)
        if count <= possible and gap < best_gap:
            best, best_gap = action_for(rules, Verb.TRAIN, unit, variant), gap
    return best


@unchecked
def site_markup(rules: Rules, view: ViewRow, slot: int) -> float:
    return founding_markup(rules, view.city, view.aims.city_count, view.aims.tiles.sites[slot])


@unchecked
def found(rules: Rules, view: ViewRow, slot: int) -> int:
    """Work towards a city on the site in `slot`."""
    action = if_legal(rules, view, Verb.FOUND, slot, 0)
    if action != NONE:
        return action
    return save_for(rules, view, rules.founding_cost, site_markup(rules, view, slot))


@unchecked
def save_for(rules: Rules, view: ViewRow, cost: Amounts, markup: float) -> int:
    full = _too_small_store(rules, view.city, cost, markup)
    if full == NONE:
        return _trade(rules, view, cost, markup)
    return build(rules, view, _relief(rules, view.city, full))


@unchecked
def _most_to_keep(rules: Rules, city: CityRow, unit: int) -> tuple[int, int]:
    """How many more of `unit` leave the reserve, and the resource that sets that limit."""
    most, scarce = NEVER, NONE
    reserve = 0.0 if rules.units[unit].role == Role.CONQUEROR else RESERVE
    for resource in range(rules.resource_count * rules.has_upkeep):
        upkeep, income = rules.units[unit].upkeep[resource], city.income[resource]
        spare = income - reserve * (income + upkeep_of(rules, city, resource))
        if upkeep and spare / upkeep < most:
            most, scarce = int(spare / upkeep), resource
    return most, scarce


@unchecked
def _relief(rules: Rules, city: CityRow, need: int) -> int:
    """The building to raise for `need`; NONE if there is none, or it is rising already."""
    building = provider(rules, city, need)
    return NONE if building == NONE or is_under_way(city, building) else building


@unchecked
def _too_small_store(rules: Rules, city: CityRow, cost: Amounts, markup: float) -> int:
    for resource in range(rules.resource_count):
        if cost[resource] * markup > city.storage[resource]:
            return resource
    return NONE


@unchecked
def _trade(rules: Rules, view: ViewRow, cost: Amounts, markup: float) -> int:
    """While saving, turn a resource that is overflowing into one that is short."""
    city, short, spare = view.city, NONE, NONE
    for resource in range(rules.resource_count):
        price = cost[resource] * markup
        if held(city, resource) < price:
            short = resource
        elif (
            room_for(city, resource) == 0
            and held(city, resource) * (1 - rules.exchange_share) >= price
        ):
            spare = resource
    if short == NONE or spare == NONE:
        return WAIT
    if city.exchange > 0:
        return max(WAIT, if_legal(rules, view, Verb.EXCHANGE, spare, short))
    step = first_step(rules, city, _relief(rules, city, MARKET))
    action = WAIT if step == NONE else action_towards(rules, step)
    return action if action != NONE and is_legal(rules, city, view.aims, action) else WAIT


@unchecked
def action_towards(rules: Rules, goal: int) -> int:
    verb = Verb.RESEARCH if goal >= STUDY else Verb.UPGRADE
    return int(rules.action_index[verb.value, goal % STUDY, 0])


@unchecked
def is_under_way(city: CityRow, goal: int) -> bool:
    if goal >= STUDY:
        return city.under_way >> goal - STUDY & 1 == 1
    return city.planned[goal] > city.levels[goal]


@unchecked
def first_step(rules: Rules, city: CityRow, goal: int) -> int:
    """The goal itself if nothing bars it, else the first thing that it needs.

    It is NONE while that is under way, and if downgrades have left two things barring each other.
    """
    for _ in range(rules.building_count + rules.technology_count):
        if goal == NONE:
            break
        if goal >= STUDY:
            need = _lacking(rules.technologies[goal - STUDY].requirement, city)
        else:
            need = _lacking(rules.buildings[goal].requirement, city)
        if need == NONE:
            return goal
        goal = NONE if is_under_way(city, need) else need
    return NONE


@unchecked
def unit_needs(rules: Rules, city: CityRow, unit: int) -> int:
    """A goal to reach before `city` can train one of its nation's units, or NONE."""
    building = missing_building(rules, city, unit)
    return building if building != NONE else _lacking(rules.units[unit].requirement, city)


@unchecked
def _lacking(requirement: Requirement, city: CityRow) -> int:
    building, unknown = too_low(requirement, city), requirement.technologies & ~city.technologies
    return building if building != NONE or not unknown else STUDY + lowest_bit(unknown)
