"""Sharing a battle's dead among a city's garrison and its guests, by largest remainder.

Equal remainders fall on the garrison first, then on the guests that came last.
"""

from ...jit.bitsets import each_bit, present_in
from ...jit.kernels import kernel
from ...jit.records import Record, scratch
from ...jit.vectors import bits, vector
from ...state.codes import NONE, Side
from ...state.layout import State
from ...state.rows import ArmyRow, CityRow
from ...state.rules import Rules, Troops
from ...state.troops import add_troops, head_count
from ..economy.stock import count_troops
from ..reports import file_report
from .armies import dismiss, lose, owner_of, unstation
from .combat import Battle


class LossShares(Record):
    """By unit, who loses one more than their share rounded down."""

    threshold: Troops  # those whose remainder is above this
    ties: Troops  # and this many of those whose remainder equals it
    dead: Troops  # of the current stack


new_shares = scratch(LossShares)


@kernel
def remove_dead_defenders(rules: Rules, world: State, army: ArmyRow, battle: Battle) -> int:
    """Take the dead from the city that `army` attacked. Return how many were its own."""
    city, shares = world.cities[army.target], new_shares(rules)
    fallen, guests = present_in(battle.defenders_lost), city.links.first_guest != NONE
    surviving = bits(vector(battle.defenders_lost) < vector(battle.defenders))
    for unit in each_bit(fallen & surviving if guests else 0):
        _find_threshold(world, city, battle, unit, shares)

    own_dead = _take_share(city.garrison, battle, shares)
    world.players[city.owner].counters.lost_defending += own_dead
    add_troops(city.garrison, shares.dead, -1)
    for unit in each_bit(fallen if city.owner != NONE else 0):
        count_troops(rules, world, city, unit, -shares.dead[unit])

    row = city.links.first_guest
    while row != NONE:
        guest = world.armies[row]
        owner, following = owner_of(world, guest), guest.next
        dead = _take_share(guest.troops, battle, shares)
        world.players[owner].counters.lost_defending += dead
        if owner != city.owner and owner != owner_of(world, army):
            report = file_report(rules, world, owner, Side.SUPPORTER, army, battle)
            add_troops(report.defenders, guest.troops, 1)
            add_troops(report.defenders_lost, shares.dead, 1)
        for unit in range(rules.unit_count):
            lose(rules, world, guest, unit, shares.dead[unit])
        if head_count(guest.troops) == 0:
            unstation(world, row)
            dismiss(world, row)
        row = following
    return own_dead


@kernel
def _take_share(stack: Troops, battle: Battle, shares: LossShares) -> int:
    """Write the dead of one stack into `shares`, and return their number."""
    for unit in each_bit(present_in(battle.defenders_lost)):
        dead, remainder = _share(stack, battle, unit)
        if remainder > shares.threshold[unit]:
            dead += 1
        elif remainder == shares.threshold[unit] and remainder and shares.ties[unit]:
            dead += 1
            shares.ties[unit] -= 1
        shares.dead[unit] = dead
    return head_count(shares.dead)


@kernel
def _share(stack: Troops, battle: Battle, unit: int) -> tuple[int, int]:
    product = int(stack[unit]) * int(battle.defenders_lost[unit])
    return divmod(product, max(1, int(battle.defenders[unit])))


@kernel
def _find_threshold(
    world: State, city: CityRow, battle: Battle, unit: int, shares: LossShares
) -> None:
    """Lower the threshold through the remainders until the shares add up to the dead."""
    threshold = int(battle.defenders[unit])
    while True:
        owed, highest, holders = int(battle.defenders_lost[unit]), 0, 0
        stack, row = city.garrison, city.links.first_guest
        while True:
            dead, remainder = _share(stack, battle, unit)
            owed -= dead + (remainder >= threshold)
            if highest <= remainder < threshold:
                highest, holders = remainder, holders + 1 if remainder == highest else 1
            if row == NONE:
                break
            stack, row = world.armies[row].troops, world.armies[row].next
        threshold = highest
        if owed <= holders:
            shares.threshold[unit], shares.ties[unit] = threshold, owed
            return
