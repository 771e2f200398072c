"""An imagined world: all that a player knows stands as it is, and the rest is drawn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.engine.codes import NONE, Ending
from fiefdom.engine.imagination.allies import arm_allies, explain_guests
from fiefdom.engine.imagination.dossier import Dossier
from fiefdom.engine.imagination.landscape import lay_ground
from fiefdom.engine.imagination.own import restore_armies, restore_cities, restore_reports
from fiefdom.engine.imagination.salt import draw_salt
from fiefdom.engine.imagination.seats import lay_seats, resume_turns, retire_the_rest
from fiefdom.engine.imagination.sightings import raise_landmarks
from fiefdom.engine.imagination.strangers import explain_omens
from fiefdom.engine.imagination.unseen import raise_implied, raise_unseen
from fiefdom.engine.kernels import entry
from fiefdom.engine.layout import Buffers, blank_world, open_world
from fiefdom.engine.seeds import check_seed, fresh_seed
from fiefdom.engine.world import World
from fiefdom.engine.worlds import Worlds

Table = NDArray[Any]


def imagine(dossier: Dossier | None, seed: int | None) -> World:
    if dossier is None:
        raise InputError("only knowledge that comes from a World can imagine one, not a replay's")
    worlds = Worlds(dossier.book, 1)
    imagine_into(worlds, dossier, [fresh_seed() if seed is None else check_seed(seed)])
    return World.within(worlds, 0)


def imagine_into(worlds: Worlds, dossier: Dossier, seeds: Sequence[int]) -> None:
    """Overwrite the first of `worlds` with one imagined world for each seed."""
    facts, own = dossier.facts[0], len(dossier.cities)
    if facts["ending"] != Ending.NOT_YET:
        raise InputError("the game is over, so there is no world left to imagine")
    if not own:
        raise InputError(f"player {facts['seat']} has no city, and sees no world to imagine")
    armies = len(dossier.armies) + len(dossier.omens)
    cities = own * int(facts["players_alive"]) + len(dossier.landmarks) + armies
    hosts = np.count_nonzero(dossier.cities["guests"].any(axis=1))
    lenders = len(dossier.landmarks) + 1
    worlds.reserve(min(cities, dossier.book.lengths["grid"]), armies + int(hosts) * lenders)
    buffers = worlds.buffers[: len(seeds)]
    buffers[:] = blank_world(worlds.lengths)
    dossier.book.plug_in()
    public = dossier.book.table, worlds.shelf.nations[0]
    _build(buffers, np.array(seeds, np.int64), *public, *dossier.tables())
    worlds.make_room()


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
    omens: Table,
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
        raise_implied(rules, world, facts, armies, omens)
        raise_unseen(rules, world, facts)
        restore_armies(rules, world, armies)
        explain_guests(rules, world, facts, cities, landmarks)
        arm_allies(rules, world, facts, landmarks)
        explain_omens(rules, world, omens)
        retire_the_rest(rules, world)
        resume_turns(rules, world, facts)
        draw_salt(rules, world, facts)
