"""What each side learns from a battle.

The defender learns the attacking army. The attacker learns the garrison, wall and stock only if
someone comes back alive. Another player's support learns the attacking army and its own losses.
"""

from ..jit.bitsets import each_bit, present_in
from ..jit.kernels import kernel
from ..jit.records import clear
from ..state.chance import remainder
from ..state.codes import NONE, Role, Side
from ..state.layout import State
from ..state.rows import ArmyRow, CityRow, Details, IntelRow, ReportRow
from ..state.rules import Rules
from ..state.troops import add_troops, head_count
from .cities import FULL_LOYALTY, loyalty_of
from .economy.stock import held
from .war.combat import Battle, wall_factor


@kernel
def report_row(rules: Rules, player: int, number: int) -> int:
    """Where the player's report `number`, counting from their first, is kept."""
    return player * rules.report_cap + remainder(number, rules.report_cap)


@kernel
def oldest_report(rules: Rules, world: State, player: int) -> int:
    """The number of the oldest report that the player still has."""
    return max(0, world.players[player].report_count - rules.report_cap)


@kernel
def file_report(
    rules: Rules, world: State, player: int, side: int, army: ArmyRow, battle: Battle
) -> ReportRow:
    """Give `player` a report of what every side knows, in place of their oldest."""
    report = world.reports[report_row(rules, player, world.players[player].report_count)]
    world.players[player].report_count += 1
    clear(report)
    home = world.cities[army.home]
    report.second, report.side, report.won = world.second, side, battle.won
    report.source, report.tile, report.attacker = home.tile, army.tile, home.owner
    report.defender = report.intel.second = NONE
    report.raid = battle.raid
    add_troops(report.attackers, battle.attackers, 1)
    add_troops(report.attackers_lost, battle.attackers_lost, 1)
    return report


@kernel
def report_to_both(
    rules: Rules, world: State, army: ArmyRow, battle: Battle, captured: bool
) -> None:
    """Tell attacker and defender, once the loot is taken and before the city changes hands."""
    city = world.cities[army.target]
    report = file_report(rules, world, world.cities[army.home].owner, Side.ATTACKER, army, battle)
    if head_count(army.troops):
        _reveal_defence(rules, world, report, army, battle, captured)
        _describe_what_is_left(rules, report, city, battle)
    if city.owner != NONE:
        report = file_report(rules, world, city.owner, Side.DEFENDER, army, battle)
        _reveal_defence(rules, world, report, army, battle, captured)
        report.intel.second = world.second
        add_troops(report.details.troops, battle.attackers, 1)
        sum_up(rules, report.details, report.intel)


@kernel
def _reveal_defence(
    rules: Rules, world: State, report: ReportRow, army: ArmyRow, battle: Battle, captured: bool
) -> None:
    city = world.cities[army.target]
    report.loyalty_lost = FULL_LOYALTY - loyalty_of(rules, world, city)
    report.defender, report.captured = city.owner, captured
    report.wall_before, report.intel.wall_level = battle.wall_before, battle.wall_level
    add_troops(report.defenders, battle.defenders, 1)
    add_troops(report.defenders_lost, battle.defenders_lost, 1)
    for resource in range(rules.resource_count):
        report.loot[resource] = army.loot[resource]


@kernel
def _describe_what_is_left(rules: Rules, report: ReportRow, city: CityRow, battle: Battle) -> None:
    intel = report.intel
    intel.second = report.second
    intel.wall_factor = wall_factor(rules, battle.wall, battle.wall_level)
    add_troops(report.details.troops, battle.defenders, 1)
    add_troops(report.details.troops, battle.defenders_lost, -1)
    for resource in range(rules.resource_count):
        report.details.stock[resource] = held(city, resource)
    sum_up(rules, report.details, intel)


@kernel
def sum_up(rules: Rules, details: Details, intel: IntelRow) -> None:
    for resource in range(rules.resource_count):
        intel.stock += details.stock[resource]
    for unit in each_bit(present_in(details.troops)):
        kind, count = rules.units[unit], details.troops[unit]
        if kind.role != Role.CONQUEROR:
            intel.attack[kind.unit_type] += count * kind.attack
        for unit_type in range(rules.type_count):
            intel.defence[unit_type] += count * kind.defence[unit_type]
