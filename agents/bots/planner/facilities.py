"""The military facility agent, which needs no search: it raises what is under its goal.

Each function returns an action, WAIT to save up, or NONE.
"""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import SleepRequest
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..rule.doctrine import Category
from ..rule.learning import research
from ..rule.needs import COMMAND, can_rise, provider, upgrade_price
from .charter import Charter
from .goals import Goals
from .purse import buy_level


@kernel
def improve_facilities(
    rules: Rules, view: ViewRow, charter: Charter, goals: Goals, sleep: SleepRequest
) -> int:
    """First a building to command troops from, then research, then where they train."""
    city = view.city
    if city.troop_population and not city.commands:
        command = provider(rules, city, COMMAND)
        if command != NONE and city.planned[command] == 0:
            return buy_level(rules, view, goals, command, sleep)
    if goals.facilities and rules.technology_count:
        action = research(rules, view, charter.lore.doctrine, sleep)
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
    return buy_level(rules, view, goals, best, sleep)
