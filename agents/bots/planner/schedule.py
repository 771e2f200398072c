"""The schedule of conquests: which army marches on which target, and in what order.

The search has the paper's two operators. One sends a free army to a target, which keeps it busy
until it is home again. The other passes time until the next army is free. It goes breadth first,
for `nodes` nodes, and only the first march of the current city is played.
"""

from typing import Annotated

import numpy as np

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record, copy_record, scratch
from fiefdom.engine.state.codes import NONE

from .settings import MAX_NODES

ARMIES = 4  # that are scheduled together; the first is that of the current city
PATIENCE = 30  # steps: a gain that is this far off counts half
NEVER_FREE = 1e18

ByArmy = Annotated[Array[float], np.float64, ARMIES]
Table = Annotated[Array[float], np.float64, ARMIES, "targets"]


class Schedule(Record):
    """A node: how things stand after some marches. Times are steps from now."""

    free: ByArmy
    taken: int  # a bit for each target that has been dealt with
    value: float
    first_target: int  # of the first army, or NONE


class Campaign(Record):
    """What there is to schedule."""

    army_count: int
    target_count: int
    free: ByArmy
    gain: Table  # 0 or less where the army should not go
    steps: Table  # of the march


class Schedules(Record):
    nodes: Annotated[Array[Schedule], Schedule, MAX_NODES]


new_campaign, _new_schedules = scratch(Campaign), scratch(Schedules)


@kernel
def first_target(campaign: Campaign, budget: int) -> int:
    """Where the best schedule sends the first army now, or NONE."""
    nodes, count, best, index = _new_schedules().nodes, 1, 0, 0
    nodes[0].first_target = NONE
    for army in range(campaign.army_count):
        nodes[0].free[army] = campaign.free[army]
    while index < count:
        army = _next_free(campaign, nodes[index])
        for target in range(NONE, campaign.target_count):  # NONE: the army stays at home
            if count < budget and _may_march(campaign, nodes[index], army, target):
                copy_record(nodes[count], nodes[index])
                _march(campaign, nodes[count], army, target)
                best = count if nodes[count].value > nodes[best].value else best
                count += 1
        index += 1
    return nodes[best].first_target


@kernel
def _next_free(campaign: Campaign, node: Schedule) -> int:
    soonest = 0
    for army in range(campaign.army_count):
        if node.free[army] < node.free[soonest]:
            soonest = army
    return soonest


@kernel
def _may_march(campaign: Campaign, node: Schedule, army: int, target: int) -> bool:
    if node.free[army] == NEVER_FREE or target == NONE:
        return node.free[army] < NEVER_FREE
    return node.taken >> target & 1 == 0 and campaign.gain[army, target] > 0


@kernel
def _march(campaign: Campaign, node: Schedule, army: int, target: int) -> None:
    if target == NONE:
        node.free[army] = NEVER_FREE
        return
    if army == 0 and node.first_target == NONE:
        node.first_target = target
    arrival = node.free[army] + campaign.steps[army, target]
    node.value += campaign.gain[army, target] / (1 + arrival / PATIENCE)
    node.free[army] = arrival + campaign.steps[army, target]
    node.taken |= 1 << target
