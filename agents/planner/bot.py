"""The bot itself: the strategy agent sets goals, troops move, and then the city spends."""

from typing import Any

from numpy.typing import NDArray

from fiefdom.agents.planner.atlas import Atlas, chart
from fiefdom.agents.planner.charter import Charter, PlannerParameters, make_charter
from fiefdom.agents.planner.command import send_army, send_help
from fiefdom.agents.planner.economy import plan_economy
from fiefdom.agents.planner.facilities import improve_facilities
from fiefdom.agents.planner.goals import Goals, new_goals
from fiefdom.agents.planner.purse import buy_site
from fiefdom.agents.planner.recruitment import defence_of, fill_garrison, raise_army
from fiefdom.agents.planner.strategy import set_goals
from fiefdom.agents.rule.needs import build
from fiefdom.agents.scripted import ScriptedBot
from fiefdom.agents.veteran.defence import recall
from fiefdom.agents.veteran.economy import buy_points
from fiefdom.agents.veteran.levies import raise_scouts
from fiefdom.agents.veteran.offence import scout
from fiefdom.agents.veteran.outlook import Outlook, new_outlook, take_stock
from fiefdom.engine.actions import WAIT
from fiefdom.engine.codes import NONE
from fiefdom.engine.economy import held
from fiefdom.engine.kernels import entry, kernel
from fiefdom.engine.minds import Mind, Routine, remembered
from fiefdom.engine.records import clear
from fiefdom.engine.rulebook import Rulebook
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import City, Wish
from fiefdom.engine.view import View

NEARLY_FULL = 0.8  # of a store

my_atlas = remembered(Atlas)


class PlannerBot(ScriptedBot):
    """Barata's planner: sets goals for war or peace, and searches for the ways to meet them."""

    Parameters = PlannerParameters
    Memory = Atlas
    wants_details = True
    may_nap = False

    def routine(self, book: Rulebook) -> tuple[Routine, NDArray[Any]]:
        return play_planner, make_charter(book, self.parameters)


@entry
def play_planner(rules: Rules, view: View, mind: Mind, charter: Charter) -> int:
    atlas, outlook, goals = my_atlas(mind), new_outlook(), new_goals()
    take_stock(rules, view, charter.lore, mind.stream, outlook)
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
        action = _spend(rules, view, charter, outlook, goals, mind.wish)
    return max(WAIT, action)


@kernel
def _spend(
    rules: Rules, view: View, charter: Charter, outlook: Outlook, goals: Goals, wish: Wish
) -> int:
    """What is urgent cancels the production goals. Points and more troops take what is left."""
    action = _meet_needs(rules, view, charter, outlook, goals, wish)
    if action > WAIT:
        return action
    if action == WAIT:
        clear(goals.production)
    planned = plan_economy(rules, view, charter, goals)
    if planned != NONE:
        action = planned
    elif action == NONE:  # the search raises nothing that needs another building or research first
        action = build(rules, view, goals.producer, wish)
    if action > WAIT or (action == WAIT and not _is_overflowing(rules, view.city)):
        return action
    action = buy_points(rules, view, goals.bargain, wish)
    if action == NONE:
        goals.army = goals.largest_army
        action = raise_army(rules, view, charter, outlook, goals, wish)
    return action


@kernel
def _meet_needs(
    rules: Rules, view: View, charter: Charter, outlook: Outlook, goals: Goals, wish: Wish
) -> int:
    action = fill_garrison(rules, view, charter, outlook, goals, wish)
    if action == NONE and goals.scouting:
        action = raise_scouts(rules, view, charter.lore, outlook, wish)
    if action == NONE:
        action = improve_facilities(rules, view, charter, goals, wish)
    if action == NONE:
        action = raise_army(rules, view, charter, outlook, goals, wish)
    if action == NONE:
        action = buy_points(rules, view, goals.trifle, wish)
    return action if action != NONE else buy_site(rules, view, goals, wish)


@kernel
def _is_overflowing(rules: Rules, city: City) -> bool:
    for resource in range(rules.resource_count):
        if held(city, resource) < NEARLY_FULL * city.storage[resource]:
            return False
    return True
