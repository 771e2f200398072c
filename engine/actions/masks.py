"""What each action of the table means: when it is legal, and the exact order that it stands for.

Both depend only on the city in hand and its `Aims`, which its owner knows, so a mask leaks nothing.
"""

from ..jit.bitsets import present_in, take_bit, write_bits
from ..jit.kernels import inlined, kernel, unchecked
from ..jit.records import Array, clear
from ..mechanics.economy.construction import (
    check_downgrade,
    check_upgrade,
    vet_downgrades,
    vet_upgrades,
)
from ..mechanics.economy.founding import check_founding
from ..mechanics.economy.recruitment import check_training, training_count, vet_training
from ..mechanics.economy.research import check_research
from ..mechanics.economy.stock import can_pay, check_exchange, exchange_amount, exchange_offer
from ..mechanics.war.marches import check_recall
from ..state.codes import NONE, Refusal, Verb
from ..state.refusals import all_if
from ..state.rounding import round_up
from ..state.rows import CityRow, OrderRow, Slots
from ..state.rules import Rules, Troops
from ..view.aims import Aims

WAIT = 0
EVERY = -1  # building or unit, as bits


@kernel
def is_legal(rules: Rules, city: CityRow, aims: Aims, action: int) -> bool:
    row = rules.actions[action]
    return _allows(rules, city, aims, row.verb, row.subject, row.variant)


@unchecked
def write_mask(rules: Rules, city: CityRow, aims: Aims, mask: Array[int]) -> None:
    """`is_legal` for every action, in order of verb."""
    clear(mask)
    mask[WAIT] = True
    write_bits(mask, rules.first_action[Verb.UPGRADE], vet_upgrades(rules, city, EVERY)[0])
    write_bits(mask, rules.first_action[Verb.DOWNGRADE], vet_downgrades(rules, city, EVERY)[0])
    _mask_training(rules, city, aims, mask)
    if city.exchange:
        _mask_verb(rules, city, aims, Verb.EXCHANGE, mask)
    _mask_marches(rules, Verb.ATTACK, aims.attacking_presets, aims.tiles.targets, mask)
    _mask_marches(rules, Verb.SUPPORT, aims.supporting_presets, aims.tiles.own, mask)
    _mask_verb(rules, city, aims, Verb.RECALL, mask)
    if can_pay(rules, city, rules.founding_cost, 1):
        _mask_verb(rules, city, aims, Verb.FOUND, mask)
    _mask_verb(rules, city, aims, Verb.RESEARCH, mask)


@inlined
def _mask_verb(rules: Rules, city: CityRow, aims: Aims, verb: int, mask: Array[int]) -> None:
    for action in range(rules.first_action[verb], rules.first_action[verb + 1]):
        row = rules.actions[action]
        mask[action] = _allows(rules, city, aims, verb, row.subject, row.variant)


@inlined
def _mask_training(rules: Rules, city: CityRow, aims: Aims, mask: Array[int]) -> None:
    """No amount of a unit is legal unless one is."""
    units = vet_training(rules, city, EVERY, 1)[0]
    while units:
        unit, units = take_bit(units)
        first = rules.action_index[Verb.TRAIN, unit, 0]
        for variant in range(rules.train_amount_count):
            one = rules.train_amounts[variant] <= 1
            mask[first + variant] = one or _allows(rules, city, aims, Verb.TRAIN, unit, variant)


@inlined
def _mask_marches(rules: Rules, verb: int, ready: int, tiles: Slots, mask: Array[int]) -> None:
    """Every slot that holds a tile allows the same armies."""
    first, width, armies = rules.first_action[verb], rules.variant_count[verb], 0
    if ready:
        for index in range(width):
            armies |= (ready >> rules.actions[first + index].variant & 1) << index
        slot = 0
        while first < rules.first_action[verb + 1]:
            write_bits(mask, first, armies & all_if(tiles[slot] != NONE))
            first, slot = first + width, slot + 1


@inlined
def _allows(rules: Rules, city: CityRow, aims: Aims, verb: int, subject: int, variant: int) -> bool:
    if verb == Verb.ATTACK:
        return (aims.attacking_presets >> variant & 1 == 1) & (aims.tiles.targets[subject] != NONE)
    if verb == Verb.SUPPORT:
        return (aims.supporting_presets >> variant & 1 == 1) & (aims.tiles.own[subject] != NONE)
    refusal = Refusal.NONE
    if verb == Verb.TRAIN:  # HALF and MOST are legal when one unit is
        refusal = check_training(rules, city, subject, max(1, rules.train_amounts[variant]))
    elif verb == Verb.UPGRADE:
        refusal = check_upgrade(rules, city, subject)
    elif verb == Verb.DOWNGRADE:
        refusal = check_downgrade(rules, city, subject)
    elif verb == Verb.RECALL:
        refusal = check_recall(city, subject)
    elif verb == Verb.EXCHANGE:
        refusal = check_exchange(city, subject, variant, exchange_offer(rules, city, subject))
    elif verb == Verb.RESEARCH:
        refusal = check_research(rules, city, subject)
    elif verb == Verb.FOUND:
        if aims.tiles.sites[subject] == NONE:
            return False
        refusal = check_founding(rules, city, aims.city_count, aims.tiles.sites[subject])
    return refusal == Refusal.NONE


@kernel
def decode(rules: Rules, city: CityRow, aims: Aims, action: int, order: OrderRow) -> None:
    """Write the order that a legal action stands for, all but its city."""
    row = rules.actions[action]
    order.verb, order.subject, order.raid = row.verb, row.subject, False
    if row.verb == Verb.TRAIN:
        order.amount = training_count(rules, city, row.subject, rules.train_amounts[row.variant])
    elif row.verb == Verb.ATTACK:
        order.tile, order.raid = aims.tiles.targets[row.subject], rules.presets[row.variant].raid
        fill_preset(rules, city, row.variant, order.troops)
    elif row.verb == Verb.SUPPORT:
        order.tile = aims.tiles.own[row.subject]
        fill_preset(rules, city, row.variant, order.troops)
    elif row.verb == Verb.FOUND:
        order.tile = aims.tiles.sites[row.subject]
    elif row.verb == Verb.EXCHANGE:
        order.wanted = row.variant
        order.amount = exchange_amount(rules, city, row.subject, row.variant)


@kernel
def fill_preset(rules: Rules, city: CityRow, preset: int, troops: Troops) -> None:
    """The troops that a preset takes from the garrison. Shares round up."""
    share, at_most = rules.presets[preset].share, rules.presets[preset].at_most
    left = present_in(city.garrison)
    clear(troops)
    while left:
        unit, left = take_bit(left)
        troops[unit] = min(round_up(share[unit] * city.garrison[unit]), at_most[unit])
