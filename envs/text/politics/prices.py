"""What a trade would buy, and the numbers behind a refusal by the rules of politics."""

import math

from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.verbs import Accept, Order, Trade
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.mechanics.politics.market import price_at, proceeds, purchase
from fiefdom.engine.state.codes import Refusal
from fiefdom.engine.tables.rulebook import rulebook_of

from ..words import counted, players
from .position import capacity, notice, protection


def quote(scenario: Scenario, known: KnownFacts, order: Trade) -> int:
    """By the engine's curve, if nobody trades first and the store has room."""
    if not known.politics:
        return 0
    book, prices = rulebook_of(scenario), known.politics.prices

    def pool(name: str) -> tuple[int, float]:
        """Its index, and the size that its public price gives away."""
        index = book.resources.index(name)
        return index, math.sqrt(price_at(book.rules, index, 1.0) / prices[name])

    money = proceeds(book.rules, *pool(order.give), order.amount)
    return purchase(book.rules, *pool(order.receive), money)


def obstacle(scenario: Scenario, known: KnownFacts, order: Order, refusal: Refusal) -> str:
    """What stops an order for one of the player's cities, where the reason does not say it all."""
    if not (politics := known.politics):
        return ""
    game, now, target = scenario.game, known.second, getattr(order, "target", None)
    owner = next((city.owner for city in known.rivals if city.place == target), None)
    match refusal:
        case Refusal.PROTECTED if shield := protection(known, owner):
            return f"player {owner} is {shield}"
        case Refusal.ALREADY_INVITED if owner is not None:
            return f"for {(politics.dealings[owner].own_invitation or now) - now} s more"
        case Refusal.ALLIANCE_FULL if game.alliances:
            return f"it may have {game.alliances.max_size} players"
        case Refusal.NOT_INVITED if politics.invitations:
            return f"you are invited by {players(politics.invitations)}"
        case Refusal.UNDER_NOTICE | Refusal.ALREADY_LEAVING:
            if own := notice(politics.league[known.player], now):
                return f"your {own}"
            if isinstance(order, Accept):
                return f"their {notice(politics.league[order.player], now)}"
        case Refusal.TOO_MANY_SHIPMENTS if game.shipments:
            return f"the limit is {counted(game.shipments.at_once, 'shipment')}"
        case Refusal.TOO_FEW_MERCHANTS:
            return f"they can carry {capacity(scenario, known, order.city)} in all"
    return ""
