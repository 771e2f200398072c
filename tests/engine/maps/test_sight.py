"""Lines of sight, and what terrain keeps from a player."""

import dataclasses
import random

import numpy as np
import pytest
from support.lands import (
    TERRAIN,
    all_places,
    drawn_world,
    generated_world,
    is_seen,
    land_of,
    route_lengths,
    steps_of,
    straight_distance,
)
from support.play import random_actions
from support.scramble import forget_surveys
from support.tiny import DEN, fill_stores, found, recruit, refusal

from fiefdom.engine.mechanics.cities import raise_city
from fiefdom.engine.state.codes import Happening, Refusal
from fiefdom.engine.state.ground import lay_tile
from fiefdom.engine.state.tiles import tile_at
from fiefdom.orders import Attack, Found


def relay(world, place, name):
    worlds, index = world.location
    rules, kind = worlds.book.rules, 1 + list(TERRAIN).index(name)
    lay_tile(rules, worlds.open(index), tile_at(rules, *place), kind)


def all_that_is_shown(world, player):
    arrays = world.observe(player), world.action_mask(player), world.planes(player)
    return world.view(player), world.knowledge(player), *(array.tolist() for array in arrays)


def play_at_random(world, rng, rounds):
    for _ in range(rounds):
        world.step(random_actions(world, rng))


@pytest.mark.slow
@pytest.mark.parametrize("tiles", ["square", "hex"])
@pytest.mark.parametrize("sight", [None, 4.5])
def test_lines_of_sight_are_those_of_a_slow_test_of_every_tile(tiles, sight):
    small = {"map_size": 10, "placement.block_size": 10, "map.patch_size": 1, "game.sight": sight}
    world = generated_world(tiles, 3, small)
    atlas, land = world.atlas(), land_of(world)
    sights = {eye: atlas.seen_from([eye]) for eye in land}
    for eye in list(land)[::4]:
        for x, y in land:
            assert sights[eye][y, x] == is_seen(world.scenario, land, eye, (x, y)), (eye, x, y)
            assert sights[eye][y, x] == sights[x, y][eye[::-1]]


@pytest.mark.parametrize(
    ("drawing", "tiles", "seen"),
    [
        ("0~1 ...", "square", True),
        ("0T1", "square", False),
        ("0T .1", "square", True),
        ("0T T1", "square", False),
        (".0. T.. .1.", "hex", True),
        (".0. TT. .1.", "hex", False),
        ("0.. T.. 1..", "hex", False),  # nobody peers round the map's edge
    ],
)
def test_a_line_that_grazes_is_blocked_only_from_both_sides(drawing, tiles, seen):
    world = drawn_world(drawing, tiles=tiles)
    assert (world.scenario.map.starts[1] in world.knowledge(0).terrain) == seen


def test_a_wood_is_seen_and_hides_what_is_behind_it():
    known = drawn_world("0.Tn. .^^^^ 1^^^^").knowledge(0).terrain
    assert [known.get((x, 0)) for x in range(5)] == ["plain", "plain", "wood", None, None]


def test_the_nearest_rival_stays_hidden_from_one_who_sees_another():
    world = drawn_world("1T0....2")
    recruit(world, (2, 0), axe=1)
    assert [rival.place for rival in world.view(0).rivals] == [(7, 0)]
    assert [rival.place for rival in world.knowledge(0).rivals] == [(7, 0)]
    order = Attack(city=(2, 0), target=(0, 0), troops={"axe": 1})
    assert refusal(world, order) == Refusal.NO_KNOWN_TARGET


def test_one_who_sees_no_rival_is_shown_the_nearest_but_not_its_ground():
    world = drawn_world("1T0T...2")
    assert [rival.place for rival in world.view(0).rivals] == [(0, 0)]
    assert [rival.place for rival in world.knowledge(0).rivals] == [(0, 0)]
    assert (0, 0) not in world.knowledge(0).terrain | world.view(0).terrain


def test_the_nearest_rival_changes_when_an_unseen_one_is_founded_nearer():
    world = drawn_world("0.......1" + "." * 20, {"game.sight": 2})
    assert world.view(0).rivals[0].place == (8, 0)
    found(world, (8, 0), (7, 0))
    assert world.view(0).rivals[0].place == (7, 0)


def test_founding_out_of_sight_tells_nothing_of_what_is_there():
    world = drawn_world("1.=~0T.=2~ .....^^^^^")
    fill_stores(world)
    answers = [refusal(world, Found(city=(4, 0), target=(x, 0))) for x in range(10)]
    taken, barren, hidden = Refusal.TILE_TAKEN, Refusal.UNINHABITABLE, Refusal.OUT_OF_SIGHT
    assert answers == [taken, 0, barren, barren, taken, 0, hidden, hidden, hidden, hidden]


def test_another_city_sees_past_a_wood_for_the_first():
    world = drawn_world("0T.2 .T^^ 1^^^")
    assert (2, 0) not in world.view(0).sites
    found(world, (0, 0), (1, 0))
    views = [world.view(0), (world.step(), world.view(0))[1]]
    assert {view.city.place for view in views} == {(0, 0), (1, 0)}
    assert all((3, 0) in [rival.place for rival in view.rivals] for view in views)


def test_unseen_land_shows_only_in_the_length_of_a_route():
    near, far = (drawn_world(f"0~1 T^T {row} ...", {"slots.sites": 1}) for row in ("...", ".n."))
    assert near.knowledge(0) == far.knowledge(0)
    assert near.view(0).routes[2, 0] < far.view(0).routes[2, 0]
    assert dataclasses.replace(near.view(0), routes={}) == dataclasses.replace(
        far.view(0), routes={}
    )
    differs = near.observe(0) != far.observe(0)
    assert np.array(near.feature_names)[differs].tolist() == ["rival0.route"]
    assert (near.action_mask(0) == far.action_mask(0)).all()
    assert (near.planes(0) == far.planes(0)).all()


@pytest.mark.parametrize("tiles", ["square", "hex"])
@pytest.mark.parametrize("seed", range(3))
def test_nothing_shown_depends_on_unseen_land_or_cities(tiles, seed):
    """Each unseen tile is swapped for one that is walked alike, and rivals settle on some.

    A line may cross a tile whose centre is hidden, so only those out of range change their height.
    """
    settings = {"game.sight": 6, "map.patch_size": 1, "game.terrain.hill.travel_cost": 1}
    world = generated_world(tiles, seed, settings)
    play_at_random(world, random.Random(seed), 30)
    before, land = all_that_is_shown(world, 0), land_of(world)
    homes, taken = [one.place for one in before[1].cities], {one.place for one in world.cities()}
    unseen = [
        place
        for place in land.keys() - taken
        if not any(is_seen(world.scenario, land, home, place) for home in homes)
    ]
    assert len(unseen) > 50
    for place in unseen:
        twins = {"plain": "hill", "hill": "plain"}
        if all(straight_distance(tiles, home, place) > 6 for home in homes):
            twins |= {"plain": "wood", "wood": "hill", "peak": "lake", "lake": "peak"}
        relay(world, place, twins.get(land[place], land[place]))
    if any(rival.place in before[1].terrain for rival in before[1].rivals):
        worlds, index = world.location
        for place in [place for place in sorted(unseen) if land[place] == "plain"][::12]:
            rules, stock = worlds.book.rules, worlds.book.rules.founding_stock
            tile = tile_at(rules, *place)
            raise_city(rules, worlds.open(index), tile, 1, 0, stock, Happening.FOUNDED)
            worlds.grow_tables()
    assert all_that_is_shown(world, 0) == before


@pytest.mark.slow
@pytest.mark.parametrize("tiles", ["square", "hex"])
@pytest.mark.parametrize("seed", range(2))
def test_slots_and_routes_stay_true_while_cities_rise_and_the_land_changes(tiles, seed):
    settings = DEN | {"game.sight": 5, "placement": {"block_size": 3, "cities_per_block": 1}}
    world, rng = generated_world(tiles, seed, settings), random.Random(seed)
    for _ in range(12):
        play_at_random(world, rng, 5)
        land, taken = land_of(world), {one.place for one in world.cities()}
        for place in rng.sample(all_places(15), 4):
            if place not in taken and land[place] not in ("peak", "lake"):
                relay(world, place, rng.choice(["plain", "road", "hill", "wood"]))
        fresh = world.clone()
        forget_surveys(fresh)
        fresh.location[0].table("lookouts").view(np.uint8)[:] = 0
        for player in world.movers:
            assert world.view(player) == fresh.view(player)
        check_view(world, rng.choice(world.movers))


def check_view(world, player):
    scenario, land, view, cities = (
        world.scenario,
        land_of(world),
        world.view(player),
        world.cities(),
    )
    homes = [one.place for one in cities if one.owner == player]
    seen = {place for place in land if any(is_seen(scenario, land, h, place) for h in homes)}
    assert world.knowledge(player).terrain == {place: land[place] for place in seen}

    def apart(place):
        return round(straight_distance(scenario.map.tiles, view.city.place, place), 6)

    def check(shown, candidates, slots):
        assert set(shown) <= candidates
        assert [*map(apart, shown)] == sorted(map(apart, candidates))[:slots]

    if rivals := {one.place for one in cities if one.owner not in (None, player)} & seen:
        check([rival.place for rival in view.rivals], rivals, scenario.slots.rivals)
    events = {one.place for one in cities if one.event} & seen
    check([event.place for event in view.events], events, scenario.slots.events)
    free = {place for place in seen if scenario.game.terrain[land[place]].holds_cities}
    sites = {place for place in free - {one.place for one in cities} if apart(place) <= 4}
    check(view.sites, sites, scenario.slots.sites)
    lengths = route_lengths(steps_of(scenario, land, view.city.nation), view.city.place)
    assert view.routes == pytest.approx({place: lengths[place] for place in view.routes})
    assert view.routes.keys() >= {*view.sites, *(one.place for one in (*view.rivals, *view.own))}
