"""The checks of a loaded world pass all that play can reach, and notice a change to any field."""

import numpy as np
import pytest
from support.games import over_random_games
from support.invariants import it_is_fit_to_be_loaded
from support.play import living, moments
from support.politics import political_world
from support.sample import busy_world
from support.tiny import A, B, C, attack, city, recruit, station, tiny_world

from fiefdom import World, roll_out
from fiefdom.configs.catalogue import shipped
from fiefdom.engine.game.storage.ranges import InvariantError
from fiefdom.engine.game.storage.saves import check_world, stored_fields
from fiefdom.orders import Attack

POLITICAL_TABLES = ("players.alliance", "diplomacy", "relations", "shipments", "pools")
# With these a little changed, a world still holds together.
FREE = (
    *("world.seed", "world.draws", "world.tile_salt", "world.revision", "world.needs_judging"),
    *("players.nation", "players.report_count", "players.inactive_second", "players.counters"),
    *("players.joined_second", "players.borders_revision", "blocks.revision", "timers.lot"),
    *("cities.stock", "cities.guard_kinds", "cities.study_second", "cities.batches.next_second"),
    *("cities.batches.seconds_each", "armies.raid", "armies.loot", "armies.target_owner"),
    *("reports", "ground", "zones.expiry_second", "zones.back", "spiral.closed_second"),
    *("spiral.last_place", "spiral.expired", "players.turns_left", "timers.second"),
    *("cities.nation", "armies.target_serial"),
    *("diplomacy.counters", "diplomacy.news", "diplomacy.invited_second", "diplomacy.topics"),
    *("diplomacy.public.protected_second", "diplomacy.public.allied_second", "diplomacy.others"),
    *("relations", "pools", "shipments.cargo", "shipments.merchants", "shipments.recipient"),
    *("shipments.leg", "shipments.tile"),
)


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped("scenario"))
def test_each_shipped_scenario_stays_fit_to_be_loaded(name):
    world = World(name, 0)
    roll_out(world, "rule", max(1, 600 // world.scenario.players))
    it_is_fit_to_be_loaded(world)


@over_random_games(5, starts=True)
def test_an_imagined_world_is_fit_to_be_loaded_and_stays_so(scenario, seed):
    for world in moments(scenario, seed, every=80):
        if not world.over:
            imagined = world.knowledge(living(world)[0]).imagine(seed)
            it_is_fit_to_be_loaded(imagined)
            roll_out(imagined, "rule", 10)
            it_is_fit_to_be_loaded(imagined)


def test_an_ally_is_not_imagined_with_troops_that_were_once_seen_and_have_since_died():
    ally = 8, 5
    world = tiny_world({"teams": [2, 2]}, homes=(A, ally, B, C))
    station(world, A, B, spear=1)
    attack(world, ally, B, axe=30)  # the support there reports these
    world.advance(300)
    recruit(world, C, spear=400)
    world.order(1, Attack(city=ally, target=C, troops=city(world, ally).garrison))
    world.advance(300)
    assert city(world.knowledge(0).imagine(0), ally).garrison == city(world, ally).garrison == {}


def unnoticed(world, change, tables=""):
    """The fields in which `change` goes unnoticed, when made to the greatest value."""
    worlds, index = world.location
    book, buffer = worlds.book, worlds.settled(index)
    for name, column in list(stored_fields(book, buffer)):
        if name.startswith(tables):
            place = np.unravel_index(column.argmax(), column.shape)
            old = column[place]
            column[place] = not old if column.dtype == bool else change(old)
            try:
                check_world(book, buffer)
                yield name
            except InvariantError:
                pass
            column[place] = old


def test_no_number_may_be_negative_but_sums_that_can_wrap_round():
    found = set(unnoticed(busy_world(), lambda _: -2))
    assert {name.rpartition(".")[2] for name in found} == {
        *("needs_judging", "raid", "won", "captured"),  # these are flags
        *("produced", "looted", "lost_to_raids"),
    }


def test_a_field_that_others_fix_may_not_be_off_by_one():
    found = [
        *unnoticed(busy_world(), lambda old: old + 1),
        *unnoticed(World("frontier", 0), lambda old: old + 1, ("zones", "spiral")),
        *unnoticed(political_world(), lambda old: old + 1, POLITICAL_TABLES),
    ]
    assert [name for name in found if not name.startswith(FREE)] == []
