"""The bot itself: the strategy agent sets goals, troops move, and then the city spends."""

from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.jit.records import clear
from fiefdom.engine.mechanics.economy.stock import held
from fiefdom.engine.round.controllers import Controller, remembered
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import CityRow
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..invitations import accept_strongest
from ..purchases import build
from ..scripted import ScriptedBot
from ..veteran.estimates import Outlook, assess_city, new_outlook
from ..veteran.spending import buy_points, raise_scouts
from ..veteran.war import recall, scout
from .command import send_army, send_help
from .economy import plan_economy
from .influence import InfluenceMap, remember_view
from .military import buy_site, defence_of, fill_garrison, improve_facilities, raise_army
from .settings import Planner, PlannerParameters, prepare_planner
from .strategy import Goals, new_goals, set_goals
from .trading import prefer_market

NEARLY_FULL = 0.8  # of a store

my_memory = remembered(InfluenceMap)


@entry
def play_planner(rules: Rules, view: ViewRow, controller: Controller, bot: Planner) -> int:
    memory, outlook, goals = my_memory(rules, controller), new_outlook(rules), new_goals(rules)
    assess_city(rules, view, bot.veteran, controller.stream, outlook)
    remember_view(rules, view, bot, memory, defence_of(rules, bot, view.city))
    set_goals(rules, view, bot, memory, outlook, goals)
    action = send_help(rules, view, bot)
    if action == NONE:
        action = accept_strongest(rules, view)
    if action == NONE:
        action = recall(rules, view, bot.veteran)
    if action == NONE:
        action = send_army(rules, view, bot, memory, goals)
    if action == NONE and goals.scouting:
        action = scout(rules, view, bot.veteran)
    if action == NONE:
        action = _spend(rules, view, bot, outlook, goals)
    return prefer_market(rules, view, bot, max(WAIT, action))


class PlannerBot(ScriptedBot):
    """Barata's planner: sets goals for war or peace, and searches for the ways to meet them."""

    Parameters = PlannerParameters
    later_parameters = ("trading",)
    Memory = InfluenceMap
    wants_details = True
    play, prepare = play_planner, prepare_planner


@kernel
def _spend(rules: Rules, view: ViewRow, bot: Planner, outlook: Outlook, goals: Goals) -> int:
    """What is urgent cancels the production goals. Points and more troops take what is left."""
    action = _meet_needs(rules, view, bot, outlook, goals)
    if action > WAIT:
        return action
    if action == WAIT:
        clear(goals.production)
    planned = plan_economy(rules, view, bot, goals)
    if planned != NONE:
        action = planned
    elif action == NONE:  # the search raises nothing that needs another building or research first
        action = build(rules, view, goals.producer)
    if action > WAIT or (action == WAIT and not _is_overflowing(rules, view.city)):
        return action
    action = buy_points(rules, view, goals.bargain)
    if action == NONE:
        goals.army = goals.largest_army
        action = raise_army(rules, view, bot, outlook, goals)
    return action


@kernel
def _meet_needs(rules: Rules, view: ViewRow, bot: Planner, outlook: Outlook, goals: Goals) -> int:
    action = fill_garrison(rules, view, bot, outlook, goals)
    if action == NONE and goals.scouting:
        action = raise_scouts(rules, view, bot.veteran, outlook)
    if action == NONE:
        action = improve_facilities(rules, view, bot, goals)
    if action == NONE:
        action = raise_army(rules, view, bot, outlook, goals)
    if action == NONE:
        action = buy_points(rules, view, goals.trifle)
    return action if action != NONE else buy_site(rules, view, goals)


@kernel
def _is_overflowing(rules: Rules, city: CityRow) -> bool:
    for resource in range(rules.resource_count):
        if held(city, resource) < NEARLY_FULL * city.storage[resource]:
            return False
    return True
