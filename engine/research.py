"""Research. A city studies one technology at a time, which is paid for when it is ordered.

What is learned serves that city alone or all of its owner's, as the game says. A captured city
goes on with its study. Where research serves the player, it knows what its captor knows, and its
study comes to nothing if the captor lacks the technologies before it.
"""

from fiefdom.engine.cities import settle, share_research
from fiefdom.engine.codes import NONE, Alarm, Happening, Refusal
from fiefdom.engine.economy import can_pay, pay, reckon_output
from fiefdom.engine.gates import check_gate
from fiefdom.engine.journal import note
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.naps import rouse
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import City
from fiefdom.engine.timers import set_timer


@kernel
def check_research(rules: Rules, city: City, technology: int) -> Refusal:
    """Say why `city` may not research `technology` now."""
    kind = rules.technologies[technology]
    if not rules.nations[city.nation].technologies >> technology & 1:
        return Refusal.NOT_IN_NATION
    if (city.technologies | city.under_way) >> technology & 1:
        return Refusal.ALREADY_RESEARCHED
    if check_gate(kind.gate, city) != Refusal.NONE:
        return check_gate(kind.gate, city)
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
    rouse(world, row)
    city.studying, city.study_second, city.under_way = NONE, 0, 0
    lacking = rules.technologies[technology].gate.technologies & ~city.technologies
    if not lacking and not city.technologies >> technology & 1:
        city.technologies |= 1 << technology
        player.technologies |= 0 if rules.research_by_city else 1 << technology
        player.counters.researches += 1
        note(world, Happening.RESEARCHED, city.owner, city.tile).subject = technology
        reckon_output(rules, world, city)
    share_research(rules, world, city.owner)
