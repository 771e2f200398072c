"""Building a wonder, feeding an ally's, and trading.

Each function that spends returns an action, WAIT to save up for it, or NONE.
"""

from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.stock import held
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..purchases import MARKET, build, if_legal, provider
from ..veteran.estimates import Outlook, is_serious
from ..veteran.spending import raise_defence
from .settings import Diplomat, Meaning, Style
from .situation import Footing, was_said

SEASON = 20  # steps: a city feeds a wonder for a share of each, and spends on itself for the rest
WORTH_SHIPPING = 6  # steps of its income
LONGEST_GAME = 1000  # steps, for one that has no end
NEARLY_DONE = 0.6  # of its levels: an opportunist feeds a wonder only from then on
GLUT = 3  # times as much of one resource as of another, at the market's prices
LEAST_RATE = 0.6  # of the resting prices, below which it does not sell


@kernel
def serve_wonder(
    rules: Rules, view: ViewRow, bot: Diplomat, footing: Footing, outlook: Outlook, stream: int
) -> int:
    if not footing.can_finish:
        return NONE
    if footing.wonder_here or _should_begin(rules, view, bot, outlook):
        action = raise_defence(rules, view, bot.warden, outlook) if footing.wonder_here else NONE
        threatened = is_serious(rules, view, view.city_threat)
        if action > WAIT or (action == WAIT and threatened):
            return action
        return build(rules, view, rules.politics.wonder)
    return _feed(rules, view, bot, footing, outlook, stream)


@kernel
def trade(rules: Rules, view: ViewRow) -> int:
    """Sell the resource that it has most of for the one that it has least of, at a fair price."""
    city, prices, market = view.city, view.politics.prices, rules.politics.market
    if not rules.politics.has_market:
        return NONE
    most = least = 0
    for resource in range(rules.resource_count):
        most = resource if held(city, resource) > held(city, most) else most
        least = resource if held(city, resource) < held(city, least) else least
    rate = (1 - market.fee) * prices[most] / prices[least]
    fair = rate > max(city.exchange, LEAST_RATE * market.pools[least] / market.pools[most])
    glut = held(city, most) > max(GLUT * held(city, least), city.storage[most] // GLUT)
    return if_legal(rules, view, Verb.TRADE, most, least) if fair and glut else NONE


@kernel
def _should_begin(rules: Rules, view: ViewRow, bot: Diplomat, outlook: Outlook) -> bool:
    """In the better cities of the alliance's stronger players, once the game is far enough on."""
    city, own = view.city, view.politics.own
    if view.politics.league.allied_wonder.level or city.planned[rules.politics.wonder]:
        return False
    length = min(LONGEST_GAME, rules.end_second / rules.step_seconds)
    due = bot.params.ambition * length
    stronger = own.points * own.alliance_size >= own.alliance_points
    better = city.points * view.aims.city_count >= view.points
    builds = rules.nations[city.nation].builds[rules.politics.wonder] != 0
    return builds and stronger and better and outlook.age >= due and bot.style != Style.OPPORTUNIST


@kernel
def _feed(
    rules: Rules, view: ViewRow, bot: Diplomat, footing: Footing, outlook: Outlook, stream: int
) -> int:
    city, slot = view.city, footing.wonder_slot
    if slot == NONE or not rules.politics.shipment_cap or is_serious(rules, view, view.city_threat):
        return NONE
    early = (
        view.politics.friends[slot].wonder_level
        < NEARLY_DONE * rules.max_levels[rules.politics.wonder]
    )
    if bot.style == Style.OPPORTUNIST and slot >= rules.own_slots and early:
        return NONE
    wonder, season = view.politics.friends[slot], view.second // (SEASON * rules.step_seconds)
    asked = was_said(rules, view, bot.words[Meaning.FEED.value], wonder.word, wonder.word_second)
    tithe = bot.params.tithe * (1.0 if asked or slot < rules.own_slots else 0.75)
    if noise(noise(stream, city.tile), season) >= tithe * NOISE_RANGE:
        return NONE
    if not city.exchange:
        return build(rules, view, provider(rules, city, MARKET))
    stock = 0
    for resource in range(rules.resource_count):
        stock += held(city, resource)
    if stock * rules.politics.shipments.share < WORTH_SHIPPING * outlook.income / 2:
        return WAIT
    return if_legal(rules, view, Verb.SHIP, slot, 0)
