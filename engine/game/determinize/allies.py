"""Allies' troops, whose population is known, and the guests in the player's cities."""

from ...jit.kernels import kernel
from ...jit.records import Array
from ...mechanics.seats.teams import is_friend
from ...mechanics.war.armies import free_slot
from ...state.codes import NONE, Mission
from ...state.layout import State
from ...state.rows import CityRow
from ...state.rules import NEVER, Rules, Troops
from ...state.tiles import city_at
from ...state.troops import add_troops, head_count, new_party
from .attackers import send_out
from .information_set import Facts, SeenCity
from .own import dispatch
from .troops import fill_ranks


@kernel
def explain_guests(
    rules: Rules, world: State, facts: Facts, cities: Array[CityRow], landmarks: Array[SeenCity]
) -> None:
    """Those that are not the player's own come from allies, or else from anyone."""
    for host in range(len(cities)):
        guests = new_party().troops
        add_troops(guests, cities[host].guests, 1)
        add_troops(guests, world.cities[host].guests, -1)
        for index in range(len(landmarks) if head_count(guests) else 0):
            if is_friend(facts.player, landmarks[index].owner):
                home = city_at(rules, world, landmarks[index].tile)
                room = landmarks[index].troop_population - world.cities[home].troop_population
                _lend(rules, world, home, host, guests, room)
        for home in range(world.city_rows if head_count(guests) else 0):
            owner = world.cities[home].owner
            if owner != NONE and not is_friend(facts.player, owner):
                _lend(rules, world, home, host, guests, NEVER)


@kernel
def arm_allies(rules: Rules, world: State, facts: Facts, landmarks: Array[SeenCity]) -> None:
    for index in range(len(landmarks)):
        if is_friend(facts.player, landmarks[index].owner):
            city = world.cities[city_at(rules, world, landmarks[index].tile)]
            fill_ranks(rules, world, city, landmarks[index].troop_population)


@kernel
def _lend(rules: Rules, world: State, home: int, host: int, guests: Troops, room: int) -> None:
    """Let `home` account for as many of `guests` as have a population of `room`."""
    troops = new_party().troops
    for unit in range(rules.unit_count):
        troops[unit] = min(guests[unit], room // rules.units[unit].population)
        room -= troops[unit] * rules.units[unit].population
    if head_count(troops) and free_slot(rules, world.cities[home], Mission.SUPPORT) != NONE:
        add_troops(guests, troops, -1)
        row = send_out(rules, world, home, Mission.SUPPORT, troops, host)
        dispatch(world, row, Mission.STATIONED)
