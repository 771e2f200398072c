"""Checking an exact order, and carrying one out."""

from ..jit.kernels import kernel
from ..mechanics.cities import settle
from ..mechanics.economy.construction import check_downgrade, check_upgrade, order_job
from ..mechanics.economy.founding import check_founding, found
from ..mechanics.economy.recruitment import check_training, order_training
from ..mechanics.economy.research import check_research, order_research
from ..mechanics.economy.stock import check_exchange, exchange
from ..mechanics.fog import in_sight, knows
from ..mechanics.seats.teams import is_friend
from ..mechanics.sleep import wake
from ..mechanics.war.marches import check_march, check_recall, recall, send
from ..state.codes import NONE, Ending, Mission, Refusal, Verb
from ..state.layout import State
from ..state.rows import CityRow, OrderRow
from ..state.rules import Rules
from ..state.tiles import city_at, is_free, is_habitable


@kernel
def check_order(rules: Rules, world: State, player: int, order: OrderRow) -> Refusal:
    """Say why `player` may not give `order`. No reason tells them what they could not know."""
    if world.ending != Ending.NOT_YET:
        return Refusal.GAME_OVER
    if order.city == NONE or world.cities[order.city].owner != player:
        return Refusal.NOT_YOUR_CITY
    city = world.cities[order.city]
    settle(rules, world, city)
    if order.verb == Verb.UPGRADE:
        return check_upgrade(rules, city, order.subject)
    if order.verb == Verb.DOWNGRADE:
        return check_downgrade(rules, city, order.subject)
    if order.verb == Verb.TRAIN:
        return check_training(rules, city, order.subject, order.amount)
    if order.verb == Verb.RECALL:
        return check_recall(city, order.subject)
    if order.verb == Verb.EXCHANGE:
        return check_exchange(city, order.subject, order.wanted, order.amount)
    if order.verb == Verb.RESEARCH:
        return check_research(rules, city, order.subject)
    if order.verb == Verb.FOUND:
        return _check_site(rules, world, city, order.tile)
    return _check_sending(rules, world, city, order)


@kernel
def carry_out(rules: Rules, world: State, order: OrderRow) -> None:
    """Apply an order that was legal when its round began, to a settled city."""
    city = world.cities[order.city]
    wake(world, order.city)
    if order.verb == Verb.UPGRADE or order.verb == Verb.DOWNGRADE:
        order_job(rules, world, order.city, order.subject, 1 if order.verb == Verb.UPGRADE else -1)
    elif order.verb == Verb.TRAIN:
        order_training(rules, world, city, order.subject, order.amount)
    elif order.verb == Verb.RECALL:
        recall(rules, world, city, order.subject)
    elif order.verb == Verb.EXCHANGE:
        exchange(world, city, order.subject, order.wanted, order.amount)
    elif order.verb == Verb.RESEARCH:
        order_research(rules, world, order.city, order.subject)
    elif order.verb != Verb.FOUND:
        send(rules, world, order, _mission(order))
    elif is_free(rules, world, order.tile):  # whoever loses a race for it pays nothing
        found(rules, world, city, order.tile)


@kernel
def _mission(order: OrderRow) -> Mission:
    return Mission.ATTACK if order.verb == Verb.ATTACK else Mission.SUPPORT


@kernel
def _check_site(rules: Rules, world: State, city: CityRow, tile: int) -> Refusal:
    if not in_sight(rules, world, city.owner, tile):
        return Refusal.OUT_OF_SIGHT
    if not is_habitable(rules, world, tile):
        return Refusal.UNINHABITABLE
    if not is_free(rules, world, tile):
        return Refusal.TILE_TAKEN
    return check_founding(rules, city, world.players[city.owner].city_count, tile)


@kernel
def _check_sending(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    target = city_at(rules, world, order.tile)
    if target == order.city:
        return Refusal.SAME_CITY
    if target == NONE or not knows(rules, world, city.owner, target):
        return Refusal.NO_KNOWN_TARGET
    friendly = is_friend(world.players[city.owner], world.cities[target].owner)
    if order.verb == Verb.ATTACK and friendly:
        return Refusal.FRIENDLY_TARGET
    if order.raid and not rules.blended:
        return Refusal.NO_RAIDS
    for unit in range(rules.unit_count):
        if order.troops[unit] > city.garrison[unit]:
            return Refusal.TOO_FEW_TROOPS
    return check_march(rules, city, _mission(order))
