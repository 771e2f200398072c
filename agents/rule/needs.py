"""Getting a thing built or trained, or clearing what stands in its way.

Each function returns an action, WAIT to save up for it, or NONE if there is nothing to do for it.
"""

from fiefdom.agents.foresight import next_chance, wake_by
from fiefdom.agents.rule.rest import watch_savings
from fiefdom.engine.actions import WAIT, is_legal
from fiefdom.engine.codes import NONE, Refusal, Verb
from fiefdom.engine.construction import check_upgrade, next_level
from fiefdom.engine.economy import held, room_for
from fiefdom.engine.kernels import kernel
from fiefdom.engine.recruitment import check_training, missing_building, training_count
from fiefdom.engine.rules import NEVER, Amounts, Rules
from fiefdom.engine.state import City, Wish
from fiefdom.engine.view import View

# What `provider` looks for, beside the storage of a resource, which goes by the resource's index.
HOUSING, MARKET, COMMAND = -1, -2, -3


@kernel
def action_for(rules: Rules, verb: int, subject: int, variant: int) -> int:
    return int(rules.action_index[verb, subject, variant])


@kernel
def if_legal(rules: Rules, view: View, verb: int, subject: int, variant: int) -> int:
    action = NONE if variant == NONE else action_for(rules, verb, subject, variant)
    return action if action != NONE and is_legal(rules, view.city, view.aims, action) else NONE


@kernel
def can_rise(rules: Rules, city: City, building: int) -> bool:
    builds = rules.nations[city.nation].builds[building] != 0
    return builds and city.planned[building] < rules.buildings[building].max_level


@kernel
def upgrade_price(rules: Rules, city: City, building: int) -> int:
    price = 1
    for resource in range(rules.resource_count):
        price += next_level(rules, city, building).cost[resource]
    return price


@kernel
def provider(rules: Rules, city: City, need: int) -> int:
    """The cheapest building whose next level meets `need`, or NONE."""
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
        else:
            helps = level.storage[need] > 0
        if helps and upgrade_price(rules, city, building) < best_price:
            best, best_price = building, upgrade_price(rules, city, building)
    return best


@kernel
def build(rules: Rules, view: View, building: int, wish: Wish) -> int:
    """Work towards the next level of `building`, which may be NONE."""
    for _ in range(3):  # it, then the housing or storage that it needs, then what those need
        if building == NONE:
            return NONE
        refusal = check_upgrade(rules, view.city, building)
        if refusal == Refusal.NONE:
            return action_for(rules, Verb.UPGRADE, building, 0)
        if refusal != Refusal.TOO_POOR and refusal != Refusal.NO_HOUSING:
            return NONE
        cost = next_level(rules, view.city, building).cost
        cramped = _too_small_store(rules, view.city, cost, 1.0)
        if refusal == Refusal.TOO_POOR and cramped == NONE:
            return _trade(rules, view, cost, 1.0, wish)
        building = _relief(rules, view.city, cramped if refusal == Refusal.TOO_POOR else HOUSING)
    return NONE


@kernel
def train(rules: Rules, view: View, unit: int, wanted: int, wish: Wish) -> int:
    """Work towards about `wanted` of one of the nation's units."""
    city = view.city
    refusal = check_training(rules, city, unit, 1)
    if refusal == Refusal.BUILDINGS_TOO_LOW:
        building = missing_building(rules, city, unit)
        under_way = city.planned[building] > city.levels[building]
        return NONE if under_way else build(rules, view, building, wish)
    if refusal == Refusal.NO_HOUSING:
        return build(rules, view, _relief(rules, city, HOUSING), wish)
    if refusal == Refusal.TOO_POOR:
        return save_for(rules, view, rules.units[unit].cost, 1.0, wish)
    best, best_gap = NONE, NEVER
    for variant in range(rules.train_amount_count):
        action = if_legal(rules, view, Verb.TRAIN, unit, variant)
        gap = abs(training_count(rules, city, unit, rules.train_amounts[variant]) - wanted)
        if action != NONE and gap < best_gap:
            best, best_gap = action, gap
    if best == NONE and refusal == Refusal.NONE:  # the game offers only larger batches
        wake_by(wish, next_chance(rules, view))
    return best


@kernel
def save_for(rules: Rules, view: View, cost: Amounts, markup: float, wish: Wish) -> int:
    cramped = _too_small_store(rules, view.city, cost, markup)
    if cramped == NONE:
        return _trade(rules, view, cost, markup, wish)
    return build(rules, view, _relief(rules, view.city, cramped), wish)


@kernel
def _relief(rules: Rules, city: City, need: int) -> int:
    """The building to raise for `need`; NONE if there is none, or it is rising already."""
    building = provider(rules, city, need)
    return NONE if building == NONE or city.planned[building] > city.levels[building] else building


@kernel
def _too_small_store(rules: Rules, city: City, cost: Amounts, markup: float) -> int:
    for resource in range(rules.resource_count):
        if cost[resource] * markup > city.storage[resource]:
            return resource
    return NONE


@kernel
def _trade(rules: Rules, view: View, cost: Amounts, markup: float, wish: Wish) -> int:
    """While saving, turn a resource that is overflowing into one that is short."""
    city, short, spare = view.city, NONE, NONE
    watch_savings(rules, view, cost, markup, wish)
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
    wake_by(wish, view.second)
    if city.exchange > 0:
        return max(WAIT, if_legal(rules, view, Verb.EXCHANGE, spare, short))
    market = _relief(rules, city, MARKET)
    return WAIT if market == NONE else max(WAIT, if_legal(rules, view, Verb.UPGRADE, market, 0))
