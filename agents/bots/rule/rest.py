"""The nap that the bot asks for, in case it waits.

It starts long. Each test of the clock or the stock then cuts it to when that test could come out
otherwise, and each look at news that would not end it asks to be woken by that news. To wake early
costs only time, but to wake late would change the game.
"""

from fiefdom.engine.jit.kernels import unchecked
from fiefdom.engine.mechanics.economy.stock import held
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import SleepRequest
from fiefdom.engine.state.rules import NEVER, Amounts, Rules
from fiefdom.engine.view.build import ViewRow

from ..sleep import next_recruit, second_of_stock, wake_by
from .doctrine import Doctrine


@unchecked
def begin_wish(view: ViewRow, doctrine: Doctrine, sleep: SleepRequest) -> None:
    sleep.until, sleep.last_raid = next_recruit(view.city), doctrine.has_choice_of_defenders
    if doctrine.support != NONE:
        sleep.own_threats = view.aims.supporting_presets >> doctrine.support & 1 == 1


@unchecked
def watch_savings(
    rules: Rules, view: ViewRow, cost: Amounts, markup: float, sleep: SleepRequest
) -> None:
    """Wake as each resource reaches its price, or as its store fills and could be traded from."""
    for resource in range(rules.resource_count):
        price = int(min(cost[resource] * markup, float(NEVER)))
        price += held(view.city, resource) >= price  # it may have been rounded up
        wake_by(sleep, second_of_stock(view, resource, price))
        if rules.resource_count > 1:
            brim = view.city.storage[resource] - 1  # beyond it, no whole unit fits
            at_brim = held(view.city, resource) == brim
            wake_by(sleep, view.second if at_brim else second_of_stock(view, resource, brim))
