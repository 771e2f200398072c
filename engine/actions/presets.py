"""What attack and support share: each sends one of the game's army presets to a slot."""

from collections.abc import Iterator

from fiefdom.configs.schema.scenario import Scenario

from ..jit.bitsets import each_bit, present_in, write_bits
from ..jit.kernels import inlined, kernel
from ..jit.records import Array, clear
from ..mechanics.fog import knows
from ..mechanics.seats.teams import is_friend
from ..mechanics.war.marches import check_march
from ..state.codes import NONE, Mission, Refusal, Verb
from ..state.layout import State
from ..state.refusals import all_if
from ..state.rounding import round_up
from ..state.rows import CityRow, OrderRow, Slots
from ..state.rules import Rules, Troops
from ..state.tiles import city_at
from ..view.hostile import is_hostile
from .verb import TableRow, slot_rows


def preset_rows(scenario: Scenario, verb: Verb, **counts: int) -> Iterator[TableRow]:
    for row in slot_rows(verb, **counts):
        for variant, (name, army) in enumerate(scenario.game.armies.items()):
            if verb.name.lower() in army.orders:
                yield row._replace(name=f"{row.name}:{name}", variant=variant)


@inlined
def mask_marches(
    rules: Rules, verb: int, ready: int, tiles: Slots, barred: int, mask: Array[int]
) -> None:
    """Every slot that holds a tile, and has no bit in `barred`, allows the same armies."""
    first, width, armies = rules.first_action[verb], rules.variant_count[verb], 0
    if ready:
        for index in range(width):
            armies |= (ready >> rules.actions[first + index].variant & 1) << index
        slot = 0
        while first < rules.first_action[verb + 1]:
            write_bits(mask, first, armies & all_if(tiles[slot] != NONE) & (barred >> slot & 1) - 1)
            first, slot = first + width, slot + 1


@kernel
def fill_preset(rules: Rules, city: CityRow, preset: int, troops: Troops) -> None:
    """The troops that a preset takes from the garrison. Shares round up."""
    share, at_most = rules.presets[preset].share, rules.presets[preset].at_most
    clear(troops)
    for unit in each_bit(present_in(city.garrison)):
        troops[unit] = min(round_up(share[unit] * city.garrison[unit]), at_most[unit])


@kernel
def check_sending(
    rules: Rules, world: State, city: CityRow, order: OrderRow, mission: int
) -> Refusal:
    target = city_at(rules, world, order.tile)
    if target == order.city:
        return Refusal.SAME_CITY
    if target == NONE or not _may_aim_at(rules, world, city.owner, target, mission):
        return Refusal.NO_KNOWN_TARGET
    owner = world.cities[target].owner
    if mission == Mission.ATTACK and is_friend(world, world.players[city.owner], owner):
        return Refusal.FRIENDLY_TARGET
    may_be_protected = mission == Mission.ATTACK and owner != NONE and rules.politics.present
    if may_be_protected and world.diplomacy[owner].public.protected_second > world.second:
        return Refusal.PROTECTED
    if order.raid and not rules.blended:
        return Refusal.NO_RAIDS
    for unit in range(rules.unit_count):
        if order.troops[unit] > city.garrison[unit]:
            return Refusal.TOO_FEW_TROOPS
    return check_march(rules, city, mission)


@kernel
def _may_aim_at(rules: Rules, world: State, seat: int, target: int, mission: int) -> bool:
    """With hostile slots, a player may strike back at a city that is out of sight."""
    strikes_back = rules.hostile_slots > 0 and mission == Mission.ATTACK
    if strikes_back and is_hostile(rules, world, seat, world.cities[target]):
        return True
    return knows(rules, world, seat, target)
