"""Checks of the rules between players, against the rest of a game."""

from ..errors import WrongKeyError, unknown
from .base import require_known
from .game import Game
from .politics import Market, Wonder

LEAST_POOL = 100  # units of a resource in the market


def check_politics(game: Game) -> None:
    rates = {
        name: max(building.at(level).exchange for level in range(building.max_level + 1))
        for name, building in game.buildings.items()
        if building.exchange is not None and _is_built(game, name)
    }
    for key in ("shipments", "market"):
        if getattr(game, key) and not any(rates.values()):
            raise WrongKeyError(
                (key,), "needs a building, in some nation, with an 'exchange' rate above 0"
            )
    if game.market:
        _check_market(game, game.market, rates)
    if game.wonder:
        _check_wonder(game, game.wonder)


def _is_built(game: Game, building: str) -> bool:
    return any(building in game.buildings_of(nation) for nation in game.nations)


def _check_market(game: Game, market: Market, rates: dict[str, float]) -> None:
    require_known("resource", market.prices, game.resources, ("market", "prices"))
    if len(game.resources) < 2:
        raise WrongKeyError(("market",), "needs a game with two resources or more")
    prices = {name: market.prices.get(name, 1) for name in game.resources}
    cheap, dear = min(prices, key=prices.__getitem__), max(prices, key=prices.__getitem__)
    if market.depth < LEAST_POOL * prices[dear]:
        raise WrongKeyError(
            ("market", "depth"), f"must be {LEAST_POOL} times the price of {dear}, or more"
        )
    building = max(rates, key=rates.__getitem__)
    if rates[building] * prices[dear] > prices[cheap]:
        raise WrongKeyError(
            ("market", "prices"),
            f"the market could be milked: {building!r} exchanges {cheap} for {dear} at "
            f"{rates[building]:.3g}, and {dear} sells for {prices[dear] / prices[cheap]:.3g} "
            f"{cheap}; keep the dearest price within {1 / rates[building]:.3g} times the cheapest",
        )


def _check_wonder(game: Game, wonder: Wonder) -> None:
    name = wonder.building
    if name not in game.buildings:
        raise WrongKeyError(("wonder", "building"), unknown("building", name, game.buildings))
    if not _is_built(game, name):
        raise WrongKeyError(("wonder", "building"), f"no nation has {name!r} among its buildings")
    if game.buildings[name].start_level:
        raise WrongKeyError(("buildings", name, "start_level"), "must be 0 for the wonder")
    if roles := game.buildings[name].roles:
        raise WrongKeyError(("buildings", name, roles[0]), "the wonder may have no other role")
