"""The strategy agent: a decision tree that sets the other agents' goals for the city in hand."""

import math

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..veteran.outlook import Outlook
from .atlas import Atlas, influence
from .charter import Charter
from .goals import Goals, Stance
from .investments import choose_site, set_production

# The most that each may take of the troops that a full-grown city can house.
ARMY_ROOM, GUARDS_ROOM, MASS_ROOM = 0.7, 0.3, 0.12
SPARE_CONQUERORS = 3


@kernel
def set_goals(
    rules: Rules, view: ViewRow, charter: Charter, atlas: Atlas, outlook: Outlook, goals: Goals
) -> None:
    income, nation = outlook.income, view.city.nation
    payback = set_production(rules, view, charter, outlook, goals)
    goals.site = choose_site(rules, view, charter, atlas, outlook)
    grown = goals.producer == NONE and goals.site == NONE
    if view.second < atlas.war_until:
        goals.stance = Stance.WAR.value
    elif grown or charter.conqueror_price[nation] < charter.daring * income:
        goals.stance = Stance.PREPARATION.value
    goals.trifle = charter.trifle * income * (view.aims.city_count >= rules.cities_per_step)
    goals.bargain = charter.bargain * income
    rich = max(charter.army_room[nation], charter.guard_room[nation]) < charter.plenty * income
    _set_military(rules, view, charter, atlas, income, payback < charter.thrift and not rich, goals)
    if rich:
        _spare_turns(view, goals)
    elif outlook.steps_left < charter.sprint:
        _sprint(view, goals)


@kernel
def _set_military(
    rules: Rules,
    view: ViewRow,
    charter: Charter,
    atlas: Atlas,
    income: float,
    growing: bool,
    goals: Goals,
) -> None:
    room, peaceful = charter.army_room[view.city.nation], goals.stance == Stance.PEACE
    zeal = charter.peace if peaceful or growing else 1.0
    vigilance = 1.0 if view.second < atlas.wary_until else charter.peace
    danger = influence(rules, view, charter, atlas, view.city.tile)[1]
    goals.garrison = vigilance * charter.caution * danger
    goals.guards = min(charter.burden * income, GUARDS_ROOM * charter.guard_room[view.city.nation])
    goals.army = zeal * min(charter.army_price * income, ARMY_ROOM * room) * _is_stronghold(view)
    goals.largest_army, goals.facilities = math.inf, zeal * charter.facilities * income
    goals.escort, goals.conquerors = MASS_ROOM * room, 1
    goals.mass = min(charter.mass * income, MASS_ROOM * room)
    goals.scouting, goals.raiding = not peaceful, True


@kernel
def _spare_turns(view: ViewRow, goals: Goals) -> None:
    """Amid plenty, loot is worthless, and a garrison is replaced before news of it can be used."""
    goals.scouting = goals.raiding = False
    goals.facilities = goals.largest_army = 0.0
    goals.guards *= 0.5 * (view.city_threat.count > 0)
    goals.slack, goals.conquerors = 0.5, SPARE_CONQUERORS


@kernel
def _sprint(view: ViewRow, goals: Goals) -> None:
    """The end is near, so all goes to points but what an attack calls for."""
    goals.army = goals.largest_army = goals.facilities = 0.0
    goals.guards *= view.city_threat.count > 0
    goals.site, goals.conquerors, goals.bargain = NONE, 0, math.inf
    goals.scouting = False


@kernel
def _is_stronghold(view: ViewRow) -> bool:
    """Attackers are raised in the better half of the cities, which have the better facilities."""
    return view.city.points * view.aims.city_count >= view.points
