"""What an NPC keeps between turns, and what it works out at each.

Its memory is Engel's tables of states and goals, and of attacks seen. It is blank when the bot
takes a seat. Each town is entered on its first turn, so the start of a game and a seat that is
taken over are the same case.
"""

from enum import IntEnum
from typing import Annotated

from fiefdom.configs.limits import MAX_BUILDINGS, MAX_UNITS
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record, clear, scratch
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import HOUR, CityRow
from fiefdom.engine.state.rules import NEVER, Rules, Strengths, Troops
from fiefdom.engine.view.build import ViewRow

from ..facts import ByRole, ByUnit, Category
from ..purchases import can_rise, total, upgrade_price
from .settings import Npc

TOWNS = 64  # any more are judged afresh on each turn

MOST_PROPOSALS = MAX_BUILDINGS + MAX_UNITS + 3  # and a town, a study, and a guard that also attacks
TRICKLE = 1e-9  # added to income, which upkeep can use up, so that it may divide
CLOSING = 0.12  # of a game: in this last part only points and survival count


class Strategy(IntEnum):
    UNDECIDED = 0
    OFFENSIVE = 1
    DEFENSIVE = 2
    BLITZ = 3


class Stage(IntEnum):
    """How far a town has come with its goal of attacking another."""

    IDLE = 0
    MUSTERING = 1
    SCOUTING = 2
    ATTACKING = 3


class Town(Record):
    tile: int
    turn_second: int  # of its last turn
    strategy: int
    review_second: int  # when its strategy is next thought over
    purchases: int  # how often it has spent, which keys its random factors
    stage: int
    goal: int  # the tile to attack, unless it is IDLE
    goal_until: int
    attacker: int  # the attacker that it musters for the goal, or NONE
    sent: float  # the attack of its last army
    least_attack: float  # the attack that an army needs before it marches with no news of its goal


class Memory(Record):
    raid_second: int  # of the last attack that was counted
    raids: Strengths  # by type, its part in the attacks seen; older ones count for less
    town_count: int
    towns: Annotated[Array[Town], Town, TOWNS + 1]  # the last serves all that find no place


@kernel
def town_in_hand(rules: Rules, view: ViewRow, memory: Memory) -> Town:
    """Its entry. A new town gets a blank one, if need be in place of a town that was lost."""
    row = min(memory.town_count, TOWNS)
    for index in range(memory.town_count):
        if memory.towns[index].tile == view.city.tile:
            memory.towns[index].turn_second = view.second
            return memory.towns[index]
        if is_lost(rules, view, memory.towns[index]):
            row = index
    memory.town_count = min(TOWNS, max(memory.town_count, row + 1))
    town = memory.towns[row]
    clear(town)
    town.tile, town.turn_second, town.attacker = view.city.tile, view.second, NONE
    return town


@kernel
def is_lost(rules: Rules, view: ViewRow, town: Town) -> bool:
    """A player is not told which city fell, but that one's turn never comes again."""
    return view.second - town.turn_second > (3 * rotation(rules, view) + 5) * rules.step_seconds


@kernel
def rotation(rules: Rules, view: ViewRow) -> int:
    """The usual steps from one of a town's turns to the next."""
    return 1 + (view.aims.city_count - 1) // rules.cities_per_step


class Proposal(Record):
    verb: int
    subject: int  # the building, unit or site slot
    amount: int
    urgency: float


class Situation(Record):
    """How the current town stands, worked out once a turn for all its modules."""

    key: int  # of this town's random numbers
    goal: int  # the slot of its goal, once `keep_a_goal` has found it
    income: float  # a step's, of all resources
    steps_left: float
    closing: bool
    worth: float  # the price of its buildings
    base_price: float  # the price of the cheapest rise in production, or of the last
    troops: Troops  # at home, away and in training
    price: ByRole  # of those troops
    population: ByRole
    unlock_price: ByUnit
    defender_mix: ByUnit  # each unit's share of the defenders that are wanted
    proposal_count: int
    proposals: Annotated[Array[Proposal], Proposal, MOST_PROPOSALS]


new_situation = scratch(Situation)


@kernel
def size_up_town(rules: Rules, view: ViewRow, bot: Npc, now: Situation) -> None:
    city = view.city
    now.income = TRICKLE
    for resource in range(rules.resource_count):
        now.income += city.income[resource] * rules.step_seconds / HOUR
    now.steps_left = (rules.end_second - view.second) / rules.step_seconds
    now.closing = view.second > (1 - CLOSING) * rules.end_second
    cheapest, dearest = NEVER, 1
    for building in range(rules.building_count):
        now.worth += bot.invested[building, city.planned[building]]
        if can_rise(rules, city, building):
            price = upgrade_price(rules, city, building)
            dearest = max(dearest, price)
            if bot.facts.category[building] == Category.PRODUCTION:
                cheapest = min(cheapest, price)
    now.base_price = cheapest if cheapest < NEVER else max(float(dearest), now.worth / 10)
    for unit in range(rules.unit_count):
        kind, count = rules.units[unit], city.garrison[unit] + city.away[unit] + city.training[unit]
        now.troops[unit] = count
        now.unlock_price[unit] = _unlock_price(rules, city, bot, unit)
        now.price[kind.role] += count * bot.facts.price[unit]
        now.population[kind.role] += count * kind.population


@kernel
def readiness(now: Situation, unit: int, wanted: float) -> float:
    """1 if the price that is `wanted` in troops exceeds that of unlocking them, and else less."""
    return 1.0 if now.unlock_price[unit] <= wanted else wanted / now.unlock_price[unit]


@kernel
def jitter(bot: Npc, key: int, count: int) -> float:
    """A factor near 1, by which one NPC's judgement departs from another's."""
    return 1 + bot.params.individuality * (2 * noise(key, count) / NOISE_RANGE - 1)


@kernel
def _unlock_price(rules: Rules, city: CityRow, bot: Npc, unit: int) -> float:
    """Of all that the city has not yet ordered."""
    price = 0.0
    for building in range(rules.building_count):
        level, planned = bot.levels[city.nation, unit, building], city.planned[building]
        if level > planned:
            price += bot.invested[building, level] - bot.invested[building, planned]
    missing = bot.technologies[city.nation, unit] & ~(city.technologies | city.under_way)
    for technology in range(rules.technology_count):
        if missing >> technology & 1:
            price += total(rules, rules.technologies[technology].cost)
    return price
