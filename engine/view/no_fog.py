"""What a player is shown without fog: a report on each target, as if scouts were there now.

The reports are written afresh for each view, in spare rows after the players' own. So features and
bots read them just as they read real ones, and the spaces are the same with and without fog.
"""

from ..jit.kernels import entry, kernel
from ..jit.records import clear
from ..mechanics.cities import FULL_LOYALTY, loyalty_of, settle
from ..mechanics.economy.stock import held
from ..mechanics.reports import oldest_report, report_row, sum_up
from ..mechanics.seats.teams import is_friend
from ..mechanics.war.combat import wall_factor
from ..state.codes import NONE, Side
from ..state.layout import State
from ..state.rows import Contact, ReportRow, Surroundings
from ..state.rules import Rules
from ..state.troops import add_troops


@entry
def reveal_targets(rules: Rules, world: State, near: Surroundings) -> None:
    spare = rules.players * rules.report_cap
    near.last_raid = _reveal_attacks(rules, world, near.player, spare)
    nearby = rules.rival_slots + rules.event_slots
    for slot in range(nearby):
        _reveal_city(rules, world, world.contacts[near.first_contact + slot], spare + 1 + slot)
    for slot in range(rules.hostile_slots):
        _reveal_city(rules, world, world.hostiles[slot], spare + 1 + nearby + slot)


@kernel
def _reveal_city(rules: Rules, world: State, contact: Contact, row: int) -> None:
    if contact.city == NONE:
        return
    city, report = world.cities[contact.city], _blank_report(world, row)
    settle(rules, world, city)
    wall = NONE if city.owner == NONE else rules.nations[city.nation].wall
    report.intel.wall_level = 0 if wall == NONE else city.levels[wall]
    report.intel.wall_factor = wall_factor(rules, wall, report.intel.wall_level)
    add_troops(report.details.troops, city.garrison, 1)
    add_troops(report.details.troops, city.guests, 1)
    for resource in range(rules.resource_count):
        report.details.stock[resource] = held(city, resource)
    sum_up(rules, report.details, report.intel)
    report.loyalty_lost = FULL_LOYALTY - loyalty_of(rules, world, city)
    contact.last_intel = row


@kernel
def _reveal_attacks(rules: Rules, world: State, seat: int, row: int) -> int:
    """The row of a report on all that is marching on the player; or else on the last attack."""
    player = world.players[seat]
    if player.threat.count == 0:
        return _last_raid(rules, world, seat)
    report, attack = _blank_report(world, row), player.first_threat
    while attack != NONE:
        army = world.armies[attack]
        if not is_friend(world, player, world.cities[army.home].owner):
            add_troops(report.details.troops, army.troops, 1)
        attack = army.next
    sum_up(rules, report.details, report.intel)
    return row


@kernel
def _last_raid(rules: Rules, world: State, seat: int) -> int:
    last = NONE
    for number in range(oldest_report(rules, world, seat), world.players[seat].report_count):
        if world.reports[report_row(rules, seat, number)].side == Side.DEFENDER:
            last = report_row(rules, seat, number)
    return last


@kernel
def _blank_report(world: State, row: int) -> ReportRow:
    report = world.reports[row]
    clear(report)
    report.intel.second = world.second
    return report
