"""Research. A city studies one technology at a time, which is paid for when it is ordered.

What is learned serves that city alone or all of its owner's, as the game says. A captured city
goes on with its study. Where research serves the player, it knows what its captor knows, and its
study comes to nothing if the captor lacks the technologies before it.
"""

from ...jit.kernels import kernel
from ...state.codes import NONE, Alarm, Happening, Refusal
from ...state.journal import note
from ...state.layout import State
from ...state.rows import CityRow
from ...state.rules import Rules
from ...state.timers import set_timer
from ..cities import settle, share_research
from .requirements import check_requirement
from .stock import can_pay, pay, update_output


@kernel
def check_research(rules: Rules, city: CityRow, technology: int) -> Refusal:
    """Say why `city` may not research `technology` now."""
    kind = rules.technologies[technology]
    if not rules.nations[city.nation].technologies >> technology & 1:
        return Refusal.NOT_IN_NATION
    if (city.technologies | city.under_way) >> technology & 1:
        return Refusal.ALREADY_RESEARCHED
    if check_requirement(kind.requirement, city) != Refusal.NONE:
        return check_requirement(kind.requirement, city)
    if city.studying != NONE:
        return Refusal.QUEUE_FULL
    return Refusal.NONE if can_pay(rules, city, kind.cost, 1) else Refusal.TOO_POOR


@kernel
def order_research(rules: Rules, world: State, row: int, technology: int) -> None:
    city, kind = world.cities[row], rules.technologies[technology]
    entry = note(world, Happening.RESEARCH_ORDERED, city.owner, city.tile)
    pay(rules, city, kind.cost, 1, entry)
    city.studying = entry.subject = technology
    city.study_second = entry.amount = world.second + kind.seconds
    city.under_way |= 1 << technology
    set_timer(world, city.study_second, Alarm.RESEARCH, row)
    share_research(rules, world, city.owner)


@kernel
def finish_research(rules: Rules, world: State, row: int) -> None:
    city = world.cities[row]
    player, technology = world.players[city.owner], city.studying
    settle(rules, world, city)
    city.studying, city.study_second, city.under_way = NONE, 0, 0
    lacking = rules.technologies[technology].requirement.technologies & ~city.technologies
    if not lacking and not city.technologies >> technology & 1:
        city.technologies |= 1 << technology
        player.technologies |= 0 if rules.research_by_city else 1 << technology
        player.counters.researches += 1
        note(world, Happening.RESEARCHED, city.owner, city.tile).subject = technology
        update_output(rules, world, city)
    share_research(rules, world, city.owner)
