"""The bot itself: the strategy agent sets goals, troops move, and then the city spends."""

from typing import Any

from numpy.typing import NDArray

from fiefdom.engine.actions.masks import WAIT
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.jit.records import clear
from fiefdom.engine.mechanics.economy.stock import held
from fiefdom.engine.round.controllers import Controller, Routine, remembered
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import CityRow, SleepRequest
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.tables.rulebook import Rulebook
from fiefdom.engine.view.build import ViewRow

from ..rule.needs import build
from ..scripted import ScriptedBot
from ..veteran.defence import recall
from ..veteran.economy import buy_points
from ..veteran.levies import raise_scouts
from ..veteran.offence import scout
from ..veteran.outlook import Outlook, new_outlook, take_stock
from .atlas import Atlas, chart
from .charter import Charter, PlannerParameters, make_charter
from .command import send_army, send_help
from .economy import plan_economy
from .facilities import improve_facilities
from .goals import Goals, new_goals
from .purse import buy_site
from .recruitment import defence_of, fill_garrison, raise_army
from .strategy import set_goals

NEARLY_FULL = 0.8  # of a store

my_atlas = remembered(Atlas)


class PlannerBot(ScriptedBot):
    """Barata's planner: sets goals for war or peace, and searches for the ways to meet them."""

    Parameters = PlannerParameters
    Memory = Atlas
    wants_details = True
    may_sleep = False

    def routine(self, book: Rulebook) -> tuple[Routine, NDArray[Any]]:
        return play_planner, make_charter(book, self.parameters)


@entry
def play_planner(rules: Rules, view: ViewRow, controller: Controller, charter: Charter) -> int:
    atlas, outlook, goals = my_atlas(controller), new_outlook(), new_goals()
    take_stock(rules, view, charter.lore, controller.stream, outlook)
    chart(rules, view, charter, atlas, defence_of(rules, charter, view.city))
    set_goals(rules, view, charter, atlas, outlook, goals)
    action = send_help(rules, view, charter)
    if action == NONE:
        action = recall(rules, view, charter.lore)
    if action == NONE:
        action = send_army(rules, view, charter, atlas, goals)
    if action == NONE and goals.scouting:
        action = scout(rules, view, charter.lore)
    if action == NONE:
        action = _spend(rules, view, charter, outlook, goals, controller.sleep)
    return max(WAIT, action)


@kernel
def _spend(
    rules: Rules,
    view: ViewRow,
    charter: Charter,
    outlook: Outlook,
    goals: Goals,
    sleep: SleepRequest,
) -> int:
    """What is urgent cancels the production goals. Points and more troops take what is left."""
    action = _meet_needs(rules, view, charter, outlook, goals, sleep)
    if action > WAIT:
        return action
    if action == WAIT:
        clear(goals.production)
    planned = plan_economy(rules, view, charter, goals)
    if planned != NONE:
        action = planned
    elif action == NONE:  # the search raises nothing that needs another building or research first
        action = build(rules, view, goals.producer, sleep)
    if action > WAIT or (action == WAIT and not _is_overflowing(rules, view.city)):
        return action
    action = buy_points(rules, view, goals.bargain, sleep)
    if action == NONE:
        goals.army = goals.largest_army
        action = raise_army(rules, view, charter, outlook, goals, sleep)
    return action


@kernel
def _meet_needs(
    rules: Rules,
    view: ViewRow,
    charter: Charter,
    outlook: Outlook,
    goals: Goals,
    sleep: SleepRequest,
) -> int:
    action = fill_garrison(rules, view, charter, outlook, goals, sleep)
    if action == NONE and goals.scouting:
        action = raise_scouts(rules, view, charter.lore, outlook, sleep)
    if action == NONE:
        action = improve_facilities(rules, view, charter, goals, sleep)
    if action == NONE:
        action = raise_army(rules, view, charter, outlook, goals, sleep)
    if action == NONE:
        action = buy_points(rules, view, goals.trifle, sleep)
    return action if action != NONE else buy_site(rules, view, goals, sleep)


@kernel
def _is_overflowing(rules: Rules, city: CityRow) -> bool:
    for resource in range(rules.resource_count):
        if held(city, resource) < NEARLY_FULL * city.storage[resource]:
            return False
    return True
