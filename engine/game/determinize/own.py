"""The player's own cities, armies and reports, put back exactly."""

from ...jit.kernels import kernel
from ...jit.records import Array, clear, copy_record, scratch
from ...mechanics.cities import raise_city
from ...mechanics.reports import report_row
from ...mechanics.war.armies import create_army, list_threat, set_mission, station
from ...state.codes import NONE, Alarm, Happening, Mission
from ...state.layout import State
from ...state.rows import ArmyRow, CityRow, Links, ReportRow
from ...state.rules import NEVER, Rules
from ...state.tiles import city_at
from ...state.timers import set_timer
from .information_set import Facts

new_links = scratch(Links)


@kernel
def restore_cities(rules: Rules, world: State, facts: Facts, cities: Array[CityRow]) -> None:
    """They take the first rows, in the order of their turns."""
    for row in range(len(cities)):
        tile, nation, stock = cities[row].tile, cities[row].nation, rules.founding_stock
        raise_city(rules, world, tile, facts.seat, nation, stock, Happening.STARTED)
    for row in range(len(cities)):
        restore_city(rules, world, row, cities[row])
    player = world.players[facts.seat]
    copy_record(player, facts.player)
    player.hand, player.first_threat, player.out_second = 0, NONE, NONE
    player.turns_left, player.inactive_second = 0, NEVER


@kernel
def restore_city(rules: Rules, world: State, row: int, known: CityRow) -> None:
    city, links = world.cities[row], new_links(rules)
    copy_record(links, city.links)
    copy_record(city, known)
    copy_record(city.links, links)
    clear(city.guests)  # they are counted again as each army takes its post
    if city.job_count:
        set_timer(world, city.jobs[0].finish_second, Alarm.CONSTRUCTION, row)
    if city.studying != NONE:
        set_timer(world, city.study_second, Alarm.RESEARCH, row)


@kernel
def restore_reports(rules: Rules, world: State, facts: Facts, reports: Array[ReportRow]) -> None:
    for number in range(len(reports)):
        copy_record(world.reports[report_row(rules, facts.seat, number)], reports[number])


@kernel
def restore_armies(rules: Rules, world: State, armies: Array[ArmyRow]) -> None:
    for index in range(len(armies)):
        known = armies[index]
        home = city_at(rules, world, known.home)
        row = create_army(world, home, known.slot)
        army = world.armies[row]
        copy_record(army, known)
        army.home = home
        _find_target(rules, world, army)
        dispatch(world, row, known.mission)


@kernel
def dispatch(world: State, row: int, mission: int) -> None:
    """Put an army that has its target and its second of arrival on the road, or at its post."""
    army = world.armies[row]
    if mission == Mission.STATIONED:
        station(world, row)
        return
    set_mission(world, army, mission)
    attacks = mission == Mission.ATTACK
    set_timer(world, army.arrival_second, Alarm.ATTACK if attacks else Alarm.ARRIVAL, row)
    if attacks and army.target_owner != NONE:
        list_threat(world, row, world.cities[army.target].owner)


@kernel
def _find_target(rules: Rules, world: State, army: ArmyRow) -> None:
    """An army whose target has gone from the map marches on, and then turns back."""
    target = city_at(rules, world, army.tile)
    if target == NONE or (world.cities[target].owner == NONE) != (army.target_owner == NONE):
        army.target, army.target_serial, army.target_owner = army.home, NEVER, NONE
        return
    army.target = target
    if army.target_serial != NEVER:
        army.target_serial = world.cities[target].links.serial
