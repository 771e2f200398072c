"""Ranking what the modules propose, and proposing buildings and towns (Engel's section 6.3.4).

Engel shuffles proposals. Here each has an urgency, where 1 is that of the next rise in production,
and a random factor shifts it. The town works towards the most urgent that it can, and saves up for
it while its patience lasts. The factors change only once it has spent, so cheap proposals do not
starve dear ones.
"""

from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.construction import next_level
from fiefdom.engine.mechanics.economy.stock import free_population, room_for
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.codes import NONE, Role, Verb
from fiefdom.engine.state.rows import CityRow
from fiefdom.engine.state.rules import NEVER, Rules
from fiefdom.engine.view.build import ViewRow

from ..choices import pick_site, research
from ..facts import Category
from ..purchases import build, can_rise, found, site_markup, total, train, upgrade_price
from .settings import Npc
from .state import Proposal, Situation, Strategy, Town, jitter, rotation

# How long a town saves, on average, before it buys something less urgent: the longer of
PATIENCE = 40  # steps, and the time in which it earns
SAVINGS = 6  # rises in production

# Priorities, where production has 1.
USUAL = 0.25
IMPORTANT = 0.5
PRESSING = 2.0
VITAL = 20.0
PER_DEPENDANT = 0.1
FOUNDING = 3.0
RESEARCH = 1.5  # the urgency of whatever technology is worth its price

NEARLY_FULL = 0.1  # of housing or storage is left
LEAST_TIME_TO_GROW = 30  # steps that must be left, for a new town


@kernel
def propose(now: Situation, verb: int, subject: int, amount: int, urgency: float) -> None:
    one = now.proposals[now.proposal_count]
    one.verb, one.subject, one.amount, one.urgency = verb, subject, amount, urgency
    now.proposal_count += 1


@kernel
def choose(rules: Rules, view: ViewRow, bot: Npc, now: Situation, town: Town) -> int:
    """The action for the most urgent proposal that anything can be done for, or WAIT."""
    key = noise(now.key, town.purchases)
    for index in range(now.proposal_count):
        one = now.proposals[index]
        one.urgency *= jitter(bot, noise(key, one.verb), one.subject)
    for _ in range(now.proposal_count):
        one = _take_most_urgent(now)
        action = _pursue(rules, view, bot, one)
        if action > WAIT:
            town.purchases += 1
            return action
        if action == WAIT and _is_patient(rules, view, now, key):
            break
    return WAIT


@kernel
def _take_most_urgent(now: Situation) -> Proposal:
    best = now.proposals[0]
    for index in range(1, now.proposal_count):
        if now.proposals[index].urgency > best.urgency:
            best = now.proposals[index]
    best.urgency = -1.0
    return best


@kernel
def _pursue(rules: Rules, view: ViewRow, bot: Npc, one: Proposal) -> int:
    if one.verb == Verb.UPGRADE:
        return build(rules, view, one.subject)
    if one.verb == Verb.TRAIN:
        return train(rules, view, one.subject, one.amount)
    if one.verb == Verb.RESEARCH:
        return research(rules, view, bot.facts)
    return found(rules, view, one.subject)


@kernel
def _is_patient(rules: Rules, view: ViewRow, now: Situation, key: int) -> bool:
    """So a town that saves in vain still spends now and then, and more often near the end.

    A town with no guard spends all that it can before an attack takes it.
    """
    if view.city_threat.count and now.price[Role.DEFENDER.value] < now.income:
        return False
    steps = min(max(PATIENCE, SAVINGS * now.base_price / now.income), now.steps_left / 3)
    return steps * noise(key, view.second) / NOISE_RANGE > rotation(rules, view)


@kernel
def propose_buildings(rules: Rules, view: ViewRow, bot: Npc, now: Situation, town: Town) -> None:
    """A building's urgency is its priority, times how cheap its next level is."""
    city = view.city
    for building in range(rules.building_count if city.job_count < rules.build_queue else 0):
        if can_rise(rules, city, building):
            priority = 1.0 if now.closing else _priority(rules, city, bot, town, building)
            cheapness = now.base_price / upgrade_price(rules, city, building)
            propose(now, Verb.UPGRADE, building, 1, priority * cheapness)


@kernel
def propose_town(rules: Rules, view: ViewRow, now: Situation, town: Town) -> None:
    slot = pick_site(rules, view)
    if slot == NONE or now.steps_left < LEAST_TIME_TO_GROW:
        return
    price = total(rules, rules.founding_cost) * site_markup(rules, view, slot)
    if price < now.income * now.steps_left / 3:
        cheapness = FOUNDING if town.strategy == Strategy.BLITZ else now.base_price / price
        propose(now, Verb.FOUND, slot, 1, FOUNDING * cheapness)


@kernel
def _priority(rules: Rules, city: CityRow, bot: Npc, town: Town, building: int) -> float:
    """Each strategy has an important building.

    The priority rises for housing when the town is nearly full, for storage when a store is, for
    the resource that lags, and for a building on which others depend.
    """
    level, category = next_level(rules, city, building), bot.facts.category[building]
    if rules.buildings[building].commands and city.planned[building] == 0 and not city.commands:
        return VITAL if city.troop_population else USUAL
    important = Category.WALLS if town.strategy == Strategy.DEFENSIVE else Category.RECRUITMENT
    priority = IMPORTANT if category == important else USUAL
    if city.planned[building] == city.levels[building]:  # or relief is on its way
        if level.housing and free_population(city) < NEARLY_FULL * city.housing:
            priority = PRESSING
        for resource in range(rules.resource_count):
            brimming = room_for(city, resource) < NEARLY_FULL * city.storage[resource]
            if level.storage[resource] and brimming:
                priority = max(priority, IMPORTANT)
    if category == Category.PRODUCTION:
        priority = max(priority, _lag(rules, city, building))
    return priority + PER_DEPENDANT * bot.dependants[building, city.planned[building]]


@kernel
def _lag(rules: Rules, city: CityRow, building: int) -> float:
    """The mean income over that of the scarcest resource which the building produces."""
    mean, least = 0.0, float(NEVER)
    for resource in range(rules.resource_count):
        mean += city.income[resource] / rules.resource_count
        if next_level(rules, city, building).production[resource]:
            least = min(least, float(city.income[resource]))
    return min(VITAL, (mean + 1) / (least + 1)) if least else VITAL
