"""An imagined world: all that a player knows stands as it is, and the rest is drawn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError

from ...jit.kernels import entry
from ...state.codes import NONE, Ending
from ...state.layout import Buffers, blank_world, open_world
from ..worlds import Worlds
from .allies import arm_allies, explain_guests
from .attackers import explain_attacks
from .information_set import InformationSet
from .own import restore_armies, restore_cities, restore_reports
from .seats import lay_seats, resume_turns, retire_the_rest
from .seen import raise_landmarks
from .terrain import lay_ground
from .tie_breaks import draw_salt
from .unseen import raise_implied, raise_unseen

Table = NDArray[Any]


def imagine_into(worlds: Worlds, known: InformationSet, seeds: Sequence[int]) -> None:
    """Overwrite the first of `worlds` with one imagined world for each seed."""
    facts, own = known.facts[0], len(known.cities)
    if facts["ending"] != Ending.NOT_YET:
        raise InputError("the game is over, so there is no world left to imagine")
    if not own:
        raise InputError(f"player {facts['seat']} has no city, and sees no world to imagine")
    armies = len(known.armies) + len(known.attacks)
    cities = own * int(facts["players_alive"]) + len(known.landmarks) + armies
    hosts = np.count_nonzero(known.cities["guests"].any(axis=1))
    lenders = len(known.landmarks) + 1
    worlds.reserve(min(cities, known.book.lengths["grid"]), armies + int(hosts) * lenders)
    buffers = worlds.buffers[: len(seeds)]
    buffers[:] = blank_world(worlds.lengths)
    known.book.link_hooks()
    public = known.book.table, worlds.rulebooks.nations[0]
    _build(buffers, np.array(seeds, np.int64), *public, *known.tables())
    worlds.grow_tables()


@entry
def _build(
    buffers: Buffers,
    seeds: Table,
    rule_table: Table,
    nations: Table,
    fact_table: Table,
    cities: Table,
    armies: Table,
    landmarks: Table,
    attacks: Table,
    reports: Table,
    ground: Table,
    lookouts: Table,
) -> None:
    rules, facts = rule_table[0], fact_table[0]
    for index in range(len(seeds)):
        world = open_world(buffers[index])
        world.seed, world.second = seeds[index], facts.second
        world.free_city = world.free_army = NONE
        lay_ground(rules, world, ground, lookouts)
        lay_seats(rules, world, facts, nations)
        restore_cities(rules, world, facts, cities)
        restore_reports(rules, world, facts, reports)
        raise_landmarks(rules, world, facts, landmarks)
        raise_implied(rules, world, facts, armies, attacks)
        raise_unseen(rules, world, facts)
        restore_armies(rules, world, armies)
        explain_guests(rules, world, facts, cities, landmarks)
        arm_allies(rules, world, facts, landmarks)
        explain_attacks(rules, world, attacks)
        retire_the_rest(rules, world)
        resume_turns(rules, world, facts)
        draw_salt(rules, world, facts)
