"""The military facility agent, which needs no search: it raises what is under its goal.

Each function returns an action, WAIT to save up, or NONE.
"""

from fiefdom.agents.planner.charter import Charter
from fiefdom.agents.planner.goals import Goals
from fiefdom.agents.planner.purse import buy_level
from fiefdom.agents.rule.doctrine import Category
from fiefdom.agents.rule.learning import research
from fiefdom.agents.rule.needs import COMMAND, can_rise, provider, upgrade_price
from fiefdom.engine.codes import NONE
from fiefdom.engine.kernels import kernel
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import Wish
from fiefdom.engine.view import View


@kernel
def improve_facilities(rules: Rules, view: View, charter: Charter, goals: Goals, wish: Wish) -> int:
    """First a building to command troops from, then research, then where they train."""
    city = view.city
    if city.troop_population and not city.commands:
        command = provider(rules, city, COMMAND)
        if command != NONE and city.planned[command] == 0:
            return buy_level(rules, view, goals, command, wish)
    if goals.facilities and rules.technology_count:
        action = research(rules, view, charter.lore.doctrine, wish)
        if action != NONE:
            return action
    best, least = NONE, goals.facilities * (goals.army > 0)
    for building in range(rules.building_count):
        trains = charter.lore.doctrine.category[building] == Category.RECRUITMENT
        if (
            trains
            and can_rise(rules, city, building)
            and upgrade_price(rules, city, building) < least
        ):
            best, least = building, upgrade_price(rules, city, building)
    return buy_level(rules, view, goals, best, wish)
