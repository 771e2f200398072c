"""Sampling a world from an information set: what is known stands, and the rest is drawn."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fiefdom.configs.errors import InputError

from ...jit.kernels import entry
from ...jit.records import Table
from ...state.codes import NONE, Ending
from ...state.layout import Buffers, blank_world, open_world
from ..worlds import Worlds
from .armies import arm_allies, explain_attacks, explain_guests
from .information_set import InformationSet
from .others import restore_others
from .own import restore_armies, restore_cities, restore_reports
from .politics import restore_dealings, restore_league, restore_trade
from .seats import resume_turns, retire_the_rest, sample_seats
from .seen import sample_seen
from .terrain import sample_ground
from .tie_breaks import sample_tie_breaks
from .unseen import sample_dealt_with, sample_implied, sample_unseen


def sample_worlds(worlds: Worlds, known: InformationSet, seeds: Sequence[int]) -> None:
    """Overwrite the first of `worlds` with one sample for each seed."""
    facts, own = known.facts[0], len(known.cities)
    if facts["ending"] != Ending.NOT_YET:
        raise InputError("the game is over, so there is no world left to imagine")
    if not own:
        raise InputError(f"player {facts['seat']} has no city, and sees no world to imagine")
    armies = len(known.armies) + len(known.open_armies) + len(known.attacks)
    cities = own * int(facts["players_alive"]) + len(known.others) + armies
    cities += len(known.reports) if known.book.rules.hostile_slots else 0
    politics = known.politics
    cities += (
        int(politics.league["cities"].sum()) + len(politics.relations) + len(politics.shipments)
    )
    hosts = np.count_nonzero(known.cities["guests"].any(axis=1))
    lenders = len(known.others) + 1
    worlds.reserve(min(cities, known.book.lengths["grid"]), armies + int(hosts) * lenders)
    buffers = worlds.buffers[: len(seeds)]
    buffers[:] = blank_world(worlds.book.sizes, worlds.lengths)
    known.book.link_hooks()
    nations = worlds.rulebooks.nations[0]
    _determinize(buffers, np.array(seeds, np.int64), known.book.table, nations, known.tables())
    worlds.grow_tables()


@entry
def _determinize(
    buffers: Buffers, seeds: Table, rule_table: Table, nations: Table, known: Any
) -> None:
    fact_table, cities, armies, reports, others, attacks = known[:6]
    open_cities, open_armies, league, diplomacy, relations, shipments, pools = known[6:13]
    ground, team_tiles = known[13:]
    rules, facts = rule_table[0], fact_table[0]
    for index in range(len(seeds)):
        world = open_world(rules, buffers[index])
        world.seed, world.second = seeds[index], facts.second
        world.free_city = world.free_army = NONE
        sample_ground(rules, world, ground, team_tiles)
        sample_seats(rules, world, facts, nations)
        restore_league(rules, world, league)
        restore_cities(rules, world, facts, cities)
        restore_reports(rules, world, facts, reports)
        if rules.fog:
            sample_seen(rules, world, facts, others)
            sample_implied(rules, world, facts, league, armies, attacks)
            sample_dealt_with(rules, world, facts, league, diplomacy, relations, shipments)
        else:
            restore_others(rules, world, open_cities)
        sample_unseen(rules, world, facts, league)
        restore_armies(rules, world, armies)
        restore_armies(rules, world, open_armies)
        if rules.fog:
            explain_guests(rules, world, facts, cities, others)
            arm_allies(rules, world, facts, others)
            explain_attacks(rules, world, attacks)
        if rules.politics.present:
            restore_dealings(rules, world, facts.seat, diplomacy, relations)
            restore_trade(world, shipments, pools)
        retire_the_rest(rules, world)
        resume_turns(rules, world, facts)
        sample_tie_breaks(rules, world, facts)
