"""The world's market (Barata), with a constant-product pool for each resource.

A pool of size Q, which is R at rest, prices a unit at depth x R / Q^2. A trade sells into one
pool, pays the fee, and buys from another, each along that curve. An untraded pool's surplus over R
falls to half in `recovery_seconds`, and to a third in twice as long.

Nobody gains from their own trades. At the resting prices, moving a pool away from R costs the
trader exactly what moving it back could earn, and its recovery only takes that chance away.
"""

from ...jit.kernels import inlined, kernel
from ...state.codes import Happening, Refusal
from ...state.journal import note
from ...state.layout import State
from ...state.rows import CityRow
from ...state.rules import Rules
from ..economy.stock import change_stock, held, room_for


@inlined
def pool_size(rules: Rules, world: State, resource: int) -> float:
    market, pool = rules.politics.market, world.pools[resource]
    left = market.recovery_seconds / (market.recovery_seconds + world.second - pool.traded_second)
    return market.pools[resource] + pool.surplus * left


@inlined
def price_at(rules: Rules, resource: int, size: float) -> float:
    return _product(rules, resource) / (size * size)


@inlined
def proceeds(rules: Rules, resource: int, size: float, amount: int) -> float:
    """Of selling into a pool of this size, after the fee."""
    worth = _product(rules, resource) * amount / (size * (size + amount))
    return worth * (1 - rules.politics.market.fee)


@inlined
def purchase(rules: Rules, resource: int, size: float, money: float) -> int:
    """What `money` buys from a pool of this size. It always leaves some."""
    return int(min(size * size * money / (_product(rules, resource) + size * money), size - 1))


@kernel
def quote(rules: Rules, world: State, given: int, wanted: int, amount: int) -> int:
    money = proceeds(rules, given, pool_size(rules, world, given), amount)
    return purchase(rules, wanted, pool_size(rules, world, wanted), money)


@kernel
def check_trade(
    rules: Rules, world: State, city: CityRow, given: int, wanted: int, amount: int
) -> Refusal:
    if not city.exchange:
        return Refusal.NO_MARKET
    if amount > held(city, given):
        return Refusal.TOO_POOR
    gain = min(room_for(city, wanted), quote(rules, world, given, wanted, amount))
    return Refusal.NOTHING_GAINED if given == wanted or gain < 1 else Refusal.NONE


@kernel
def trade(rules: Rules, world: State, city: CityRow, given: int, wanted: int, most: int) -> None:
    """Sell up to `most`: the least that buys as much as that would, or that fills the store."""
    bought = min(room_for(city, wanted), quote(rules, world, given, wanted, most))
    short, enough = 0, most
    while enough - short > 1:
        middle = (short + enough) // 2
        if quote(rules, world, given, wanted, middle) >= bought:
            enough = middle
        else:
            short = middle
    entry = note(world, Happening.TRADED, city.owner, city.tile)
    _move(rules, world, given, enough)
    _move(rules, world, wanted, -bought)
    change_stock(city, given, -enough, entry)
    change_stock(city, wanted, bought, entry)
    world.diplomacy[city.owner].counters.trades += 1


@kernel
def _move(rules: Rules, world: State, resource: int, amount: int) -> None:
    pool, size = world.pools[resource], pool_size(rules, world, resource) + amount
    pool.surplus, pool.traded_second = size - rules.politics.market.pools[resource], world.second


@inlined
def _product(rules: Rules, resource: int) -> float:
    return rules.politics.market.depth * rules.politics.market.pools[resource]
