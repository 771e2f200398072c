"""What an attack on a player does besides the fight.

To send one ends the attacker's protection. To fight one with more than scouts makes the attacker
hostile to the whole of the defender's alliance, who learn where it came from. A won attack may ram
a wonder, and its conquerors lower the city's loyalty.
"""

from ...jit.kernels import entry, inlined, kernel
from ...state.codes import NONE, Happening, Role
from ...state.journal import note
from ...state.layout import State
from ...state.rows import ArmyRow, CityRow
from ...state.rules import Rules, Troops
from ...state.troops import count_of, head_count
from ..cities import FULL_LOYALTY, loyalty_of
from ..fog import wonder_level
from ..seats.teams import is_friend
from ..war.armies import owner_of
from ..war.combat import Battle
from .relations import inform, relation_with
from .shipments import recall_merchants
from .wonders import ram_wonder


@entry
def open_hostilities(rules: Rules, world: State, army: ArmyRow) -> None:
    """An attack on a player has set out."""
    seat, home = owner_of(world, army), world.cities[army.home].tile
    own = world.diplomacy[seat]
    if own.public.protected_second > world.second:
        own.public.protected_second = 0
        note(world, Happening.PROTECTION_FORFEITED, seat, home)
    relation = relation_with(rules, world, seat, army.target_owner)
    if is_friend(world, world.players[seat], army.target_owner):  # since earlier in the round
        return
    if _is_armed(rules, army.troops) and relation.deserted and not relation.betrayed:
        relation.betrayed = True
        own.counters.betrayals += 1
        entry = note(world, Happening.BETRAYED, seat, home)
        entry.other_player, entry.other_tile = army.target_owner, army.tile


@entry
def settle_battle(rules: Rules, world: State, army: ArmyRow, battle: Battle) -> int:
    """For a player's city, once the dead are gone. Return 1 if it is captured."""
    seat, city = owner_of(world, army), world.cities[army.target]
    member = world.players[city.owner].alliance if _is_armed(rules, battle.attackers) else NONE
    while member != NONE:
        relation = inform(rules, world, member, seat)
        relation.attacked_second, relation.attack_source = (
            world.second,
            world.cities[army.home].tile,
        )
        member = world.players[member].next_ally
    if army.raid or not battle.won:
        return 0
    conquerors = count_of(rules, army.troops, Role.CONQUEROR)
    captured = conquerors > 0 and _yields(rules, world, city, seat, conquerors)
    if captured:
        world.diplomacy[seat].counters.wonders_captured += wonder_level(rules, city) > 0
        recall_merchants(rules, world, army.target, seat)
    elif wonder_level(rules, city):
        ram_wonder(rules, world, army, city)
    return int(captured)


@inlined
def _is_armed(rules: Rules, troops: Troops) -> bool:
    return count_of(rules, troops, Role.SCOUT) < head_count(troops)


@kernel
def _yields(rules: Rules, world: State, city: CityRow, attacker: int, conquerors: int) -> bool:
    loyalty = rules.politics.loyalty
    left = loyalty_of(rules, world, city) - conquerors * loyalty.drop
    if loyalty.drop and left > 0:
        _set_loyalty(rules, world, city, left)
        entry = note(world, Happening.LOYALTY_LOWERED, city.owner, city.tile)
        entry.other_player, entry.amount = attacker, left
        return False
    _set_loyalty(rules, world, city, loyalty.after_capture)
    return True


@inlined
def _set_loyalty(rules: Rules, world: State, city: CityRow, loyalty: int) -> None:
    seconds = (FULL_LOYALTY - loyalty) * rules.politics.loyalty.regrowth_seconds
    city.loyal_second = world.second + seconds if seconds else 0
