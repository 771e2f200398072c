"""The growth reward is the rise in a player's standing. It counts only what the player may know."""

import math
from typing import NamedTuple

import numpy as np

from fiefdom.agents.policies.sampling import Floats
from fiefdom.engine.game.worlds import Pairs, Worlds
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.jit.records import Table
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.layout import Buffers, State, open_world
from fiefdom.engine.state.rows import Player
from fiefdom.engine.state.rules import Rules

# Worth is in points. It starts above zero, so that the first few do not count for too much.
BASE_WORTH = 10.0
POINTS_PER_INCOME = 10.0  # for the income of a typical city
POINTS_PER_ARMY = 1.5  # for the troops of a typical city
# Spoils count too, times the aggression. Without them self-play settles on a long peace, since no
# single step towards an early attack pays, and then it loses to anyone who makes one.
POINTS_PER_LOOT = 20.0  # for the stock of a typical city
POINTS_PER_CAPTURE = 40.0


class GrowthTerms(NamedTuple):
    """Those of one rollout."""

    weight: float = 0.0
    aggression: float = 0.0  # the learner's
    exploiter_aggression: float = 0.0
    team_spirit: float = 0.0


def standings(worlds: Worlds, pairs: Pairs, aggressions: Floats, team_spirit: float = 0) -> Floats:
    """By pair: the logarithm of the player's worth."""
    found = np.empty(len(aggressions))
    games = worlds.rulebooks.table, worlds.drawn, worlds.buffers
    _write_standings(*games, *pairs, aggressions, float(team_spirit), found)
    return found


@entry
def _write_standings(
    rules: Table,
    drawn: Table,
    buffers: Buffers,
    worlds: Table,
    seats: Table,
    aggressions: Floats,
    team_spirit: float,
    found: Floats,
) -> None:
    for row in range(len(worlds)):
        own = rules[drawn[worlds[row]]]
        world = open_world(own, buffers[worlds[row]])
        worth = _worth(own, world.players[seats[row]], aggressions[row])
        if own.politics.alliance_size:  # then the league table makes points public
            worth += team_spirit * _allies_points(world, seats[row])
        found[row] = math.log(BASE_WORTH + max(0.0, worth))


@kernel
def _allies_points(world: State, seat: int) -> int:
    points, member = 0, world.players[seat].alliance
    while member != NONE:
        points += world.players[member].points if member != seat else 0
        member = world.players[member].next_ally
    return points


@kernel
def _worth(rules: Rules, player: Player, aggression: float) -> float:
    scales, loot = rules.scales, 0
    for resource in range(rules.resource_count):
        loot += player.counters.looted[resource]
    spoils = POINTS_PER_LOOT * loot / max(1.0, scales.stock * rules.resource_count)
    spoils += POINTS_PER_CAPTURE * player.counters.cities_captured
    income = POINTS_PER_INCOME * player.income / max(1.0, scales.income * rules.resource_count)
    army = POINTS_PER_ARMY * player.troop_population / scales.population
    return player.points + income + army + aggression * spoils
