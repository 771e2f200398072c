"""Allies' troops, whose population is known, and the guests in the player's cities."""

from fiefdom.engine.armies import free_slot
from fiefdom.engine.codes import NONE, Mission
from fiefdom.engine.imagination.dossier import Facts, Landmark
from fiefdom.engine.imagination.levies import fill_ranks
from fiefdom.engine.imagination.own import dispatch
from fiefdom.engine.imagination.strangers import send_out
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.records import Array
from fiefdom.engine.rules import NEVER, Rules, Troops
from fiefdom.engine.state import City
from fiefdom.engine.teams import is_friend
from fiefdom.engine.tiles import city_at
from fiefdom.engine.troops import add_troops, head_count, new_party


@kernel
def explain_guests(
    rules: Rules, world: State, facts: Facts, cities: Array[City], landmarks: Array[Landmark]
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
def arm_allies(rules: Rules, world: State, facts: Facts, landmarks: Array[Landmark]) -> None:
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
