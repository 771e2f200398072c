"""The players' statistics as rows of numbers, for measurements and rewards.

Resources are summed over their kinds, and units over their role. A plain field of `Counters` or
`PoliticalCounters` is a counter under its own name.
"""

from typing import Annotated

import numpy as np

from ..jit.kernels import entry, inlined, kernel
from ..jit.records import Array, Record, Table, copy_integers, scratch
from ..mechanics.cities import settle
from ..state.codes import Role
from ..state.layout import Buffers, State, open_world
from ..state.politics import PoliticalCounters
from ..state.rows import HOUR, Counters, Player
from ..state.rules import Rules

_FIELDS = tuple(name for name, kind in Counters.__annotations__.items() if kind is int)
_TRAINED = tuple(f"{role.name.lower()}s_trained" for role in Role)
_RESOURCES = ("resources_produced", "resources_looted", "resources_lost_to_raids")
POLITICAL = tuple(PoliticalCounters.__annotations__)
COUNTER_NAMES = ("cities_owned", "points", *_FIELDS, *_TRAINED, *_RESOURCES, *POLITICAL)
_FIRST_POLITICAL = COUNTER_NAMES.index(POLITICAL[0])
ACCRUING = ("resources_produced", *_TRAINED)  # they lag until a player's cities are settled
_CITIES, _POINTS, _FIRST_FIELD, _FIRST_TRAINED, _PRODUCED, _LOOTED, _LOST = map(
    COUNTER_NAMES.index, ("cities_owned", "points", _FIELDS[0], _TRAINED[0], *_RESOURCES)
)


class CounterRow(Record):
    values: Annotated[Array[int], np.int64, len(COUNTER_NAMES)]


new_counter_row = scratch(CounterRow)


@entry
def read_counters(
    rules: Table, drawn: Table, buffers: Buffers, worlds: Table, seats: Table, rows: Table
) -> None:
    for index in range(len(worlds)):
        own = rules[drawn[worlds[index]]]
        world = open_world(own, buffers[worlds[index]])
        settle_player(own, world, world.players[seats[index]])
        write_counters(own, world, seats[index], rows[index])


@kernel
def settle_player(rules: Rules, world: State, player: Player) -> None:
    row = player.hand
    for _ in range(player.city_count):
        settle(rules, world, world.cities[row])
        row = world.cities[row].links.next_turn


@inlined
def write_counters(rules: Rules, world: State, seat: int, out: Array[int]) -> None:
    player, counters = world.players[seat], world.players[seat].counters
    out[_CITIES], out[_POINTS] = player.city_count, player.points
    copy_integers(counters, out, _FIRST_FIELD)
    for column in range(_FIRST_TRAINED, len(COUNTER_NAMES)):
        out[column] = 0
    for unit in range(rules.unit_count):
        out[_FIRST_TRAINED + rules.units[unit].role] += counters.trained[unit]
    for resource in range(rules.resource_count):
        out[_PRODUCED] += counters.produced[resource] // HOUR
        out[_LOOTED] += counters.looted[resource]
        out[_LOST] += counters.lost_to_raids[resource]
    if rules.politics.present:
        copy_integers(world.diplomacy[seat].counters, out, _FIRST_POLITICAL)
