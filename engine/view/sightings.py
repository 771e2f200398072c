"""What a player may read of the cities in their slots. Views and features both ask here.

Of an incoming attack a player knows the source and the time of arrival, but not the troops. They
know the same of attacks on their allies. `no_fog.py` adds the rest, in a game without fog.
"""

from ..jit.bitsets import count_bits
from ..jit.calls import call_at
from ..jit.kernels import inlined
from ..jit.vectors import bits, vector
from ..mechanics.seats.teams import is_friend
from ..mechanics.war.marches import target_stands
from ..state.codes import NONE, Mission
from ..state.layout import State
from ..state.rows import ArmyRow, CityRow, Contact, Surroundings
from ..state.rules import Rules
from ..state.tiles import city_at


@inlined
def read_targets(rules: Rules, world: State, near: Surroundings) -> int:
    """Note what the targets show now, and return the sum of the rivals' points."""
    if not rules.fog:
        call_at(rules.reveal_hook, (rules, world, near))
    total = 0
    for slot in range(rules.rival_slots):
        rival = world.contacts[near.first_contact + slot]
        rival.points = world.cities[max(0, rival.city)].points * (rival.city != NONE)
        total += rival.points
    return total


@inlined
def attacks_under_way(city: CityRow, target: Contact) -> int:
    """From the player's current city."""
    attacking = bits(vector(city.missions) == Mission.ATTACK)
    return count_bits(bits(vector(city.links.traffic.targets) == target.tile) & attacking)


@inlined
def attacks_incoming(world: State, seat: int, target: Contact) -> int:
    """From a target that is there, on any of the player's cities."""
    return count_bits(bits(vector(world.cities[target.city].links.traffic.defenders) == seat + 1))


@inlined
def host_of(rules: Rules, world: State, seat: int, army: ArmyRow) -> int:
    """The row of a friend's city on the tile that the player's army was sent to, or NONE."""
    row = army.target if target_stands(world, army) else city_at(rules, world, army.tile)
    return (
        row
        if row != NONE and is_friend(world, world.players[seat], world.cities[row].owner)
        else NONE
    )


@inlined
def team_totals(world: State, seat: int) -> tuple[int, int]:
    """The points and the cities of the player and their allies."""
    member, points, cities = world.players[seat].alliance, 0, 0
    while member != NONE:
        points += world.players[member].points
        cities += world.players[member].city_count
        member = world.players[member].next_ally
    return points, cities
