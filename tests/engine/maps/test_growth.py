"""How a map grows, expires and closes. The geometry here is worked out apart from the engine's."""

import math
import pickle
import random
from collections import Counter
from itertools import pairwise

import pytest
from support.tiny import entries

from fiefdom import InputError, World, match

STEP = 60
MIDDLE = (30, 30)
BARRIERS = {"lake", "mountain"}
both_tiles = pytest.mark.parametrize("tiles", ["hex", "square"])


def frontier(seed=0, tiles="hex", players=40, map_size=61, **settings):
    """One player, and seats for more who join only when they are added."""
    overrides = {f"frontier.{key}": value for key, value in settings.items()} | {
        "players": players,
        "joining": {"at_start": 1, "every_steps": None},
        "map_size": map_size,
        "map.tiles": tiles,
    }
    return World("frontier", seed, overrides=overrides, journal=True)


def join(world, count=1, nation=None):
    for _ in range(count):
        world.add_player(nation)


def capitals(world):
    """In order of joining."""
    return [entry.place for entry in entries(world, "started")]


def land(world):
    atlas = world.atlas()
    return atlas.terrain_where(atlas.ground > 0)


def walkable(world):
    return {place for place, kind in land(world).items() if kind not in BARRIERS}


def touching(tiles, place):
    x, y = place
    shifts = [0] if tiles == "square" else [0, 1] if y % 2 else [-1, 0]
    return {
        (x - 1, y),
        (x + 1, y),
        *((x + east, y + south) for east in shifts for south in (-1, 1)),
    }


def within(tiles, centre, steps):
    if tiles == "square":
        span = range(-steps, steps + 1)
        return {(centre[0] + east, centre[1] + south) for east in span for south in span}
    area = {centre}
    for _ in range(steps):
        area = area.union(*(touching(tiles, place) for place in area))
    return area


def flood(tiles, start, ground):
    reached, edge = set(), {start}
    while edge:
        reached |= edge
        edge = {other for place in edge for other in touching(tiles, place)} & ground - reached
    return reached


def neighbours(tiles, places):
    """By capital, those whose zones of radius 2 touch its own."""
    zones = {place: within(tiles, place, 2) for place in places}
    rims = {place: set().union(*(touching(tiles, p) for p in zones[place])) for place in places}
    return {one: [p for p in places if p != one and rims[one] & zones[p]] for one in places}


@both_tiles
def test_a_map_begins_as_a_neutral_zone_in_the_middle_and_a_players_beside_it(tiles):
    world = frontier(tiles=tiles)
    (first,) = capitals(world)
    assert set(land(world)) == within(tiles, MIDDLE, 2) | within(tiles, first, 2)
    assert neighbours(tiles, [MIDDLE, first])[first] == [MIDDLE]


@pytest.mark.parametrize(("tiles", "around"), [("hex", 18), ("square", 24)])
def test_each_homeland_of_a_nation_has_the_same_tiles_in_other_places(tiles, around):
    world = frontier(tiles=tiles, players=7, homeland_radius=2, neutral={"grassland": 1})
    join(world, 3, "elves")
    join(world, 3, "orcs")
    ground, patterns = land(world), set()
    for capital, own in zip(capitals(world)[1:], ["forest"] * 3 + ["swamp"] * 3, strict=True):
        kinds = [ground[place] for place in sorted(within(tiles, capital, 2) - {capital})]
        assert ground[capital] == own
        assert Counter(kinds) == {own: around * 2 // 3, "grassland": around // 3}
        patterns.add(tuple(kinds))
    assert len(patterns) == 6


@both_tiles
def test_a_homeland_has_a_rim_of_neutral_land_unless_that_is_turned_off(tiles):
    only_hills = {"hills": 1} | dict.fromkeys(["grassland", "farmland", "forest", "swamp"])
    world, close = frontier(tiles=tiles, neutral=only_hills), frontier(tiles=tiles, neutral_rim=0)
    (first,), ground = capitals(world), land(world)
    assert {ground[p] for p in within(tiles, first, 2) - within(tiles, first, 1)} == {"hills"}
    assert set(land(close)) == within(tiles, MIDDLE, 1) | within(tiles, *capitals(close), 1)


@both_tiles
def test_a_player_lies_between_three_rivals_and_three_neutral_zones(tiles):
    world = frontier(tiles=tiles, landmarks={"lake": 1, "mountain": None})
    join(world, 39)
    places, ground = capitals(world), land(world)
    assert [len(neighbours(tiles, places)[place]) for place in places[:12]] == [3] * 12
    lakes = {place for place, kind in ground.items() if kind == "lake"}
    near = {frozenset(flood(tiles, place, lakes)) for place in lakes & within(tiles, places[0], 4)}
    assert [len(lake) for lake in near] == [len(within(tiles, MIDDLE, 1))] * 3
    assert within(tiles, MIDDLE, 10) <= set(ground)  # zones leave no gaps


@both_tiles
def test_joiners_fill_one_ring_after_another_clockwise(tiles):
    world = frontier(tiles=tiles, seed=3)
    join(world, 35)
    places, atlas = capitals(world), world.atlas()
    near, seen, ring = neighbours(tiles, [MIDDLE, *places]), 0, [MIDDLE]
    for size in (6, 6, 12, 12):
        beyond = {other for place in ring for other in near[place]} - {MIDDLE, *places[:seen]}
        ring, seen = places[seen : seen + size], seen + size
        assert set(ring) == beyond
        (x, y), centres = atlas.centre(MIDDLE), map(atlas.centre, ring)
        angles = [math.atan2(south - y, east - x) for east, south in centres]
        assert sum((b - a) % math.tau for a, b in pairwise(angles)) < math.tau


def test_a_place_lasts_for_expiry_steps_and_then_is_a_barrier():
    world = frontier(expiry_steps=10)
    world.advance(10 * STEP - 1)
    before, taken = land(world), world.clone()
    taken.add_player()
    world.advance(1)
    new = {place: kind for place, kind in land(world).items() if place not in before}
    assert (
        len(new) == (5 + 3) * 19
    )  # the rest of the first ring, and the three zones behind the player
    assert set(new.values()) <= BARRIERS
    assert entries(world, "place_expired")[0].place == capitals(taken)[1]


def test_a_map_grows_on_from_its_newer_players_when_the_older_places_expire():
    world = frontier(expiry_steps=10)
    world.advance(5 * STEP)
    join(world)
    world.advance(5 * STEP)
    assert len(entries(world, "place_expired")) == 4 + 1
    join(world, 2)
    first, second, third, fourth = places = capitals(world)
    assert neighbours("hex", places) == {
        first: [second],
        second: [first, third],
        third: [second, fourth],
        fourth: [third],
    }


def test_a_join_after_the_map_has_closed_is_refused_and_changes_nothing():
    world = frontier(expiry_steps=10)
    world.advance(11 * STEP)
    (closing,), digest = entries(world, "map_closed"), world.digest()
    with pytest.raises(InputError) as refusal:
        world.add_player()
    assert f"the map closed at second 600: its last place, at {closing.place}" in str(refusal.value)
    assert "unused for frontier.expiry_steps (10)" in str(refusal.value)
    assert world.digest() == digest


def test_a_map_also_closes_when_its_last_place_is_taken_at_the_edge():
    world = frontier(tiles="square", players=6, map_size=15)
    join(world, 5)
    with pytest.raises(InputError) as refusal:
        world.add_player()
    assert f"at {capitals(world)[-1]}, was taken, and beyond it" in str(refusal.value)


def test_seats_that_a_closed_map_shuts_out_are_out():
    overrides = {"joining.every_steps": 10, "frontier.expiry_steps": 10}
    for seed in range(4):  # the two timers ring in one second, in either order
        world = World("frontier", seed, overrides=overrides)
        world.advance(10 * STEP)
        assert [seat.out_second for seat in world.standings()] == [None] * 2 + [10 * STEP] * 4


def test_without_expiry_a_place_waits_for_ever():
    world = frontier(expiry_steps=None)
    before = land(world)
    world.advance(700 * STEP)
    assert land(world) == before
    assert world.add_player() == 1


def test_an_earlier_look_hides_nothing_of_the_new_zones():
    world = frontier(homeland_radius=0, neutral_rim=1, landmarks={"lake": 0, "mountain": 0})
    world.view(0)
    join(world, 4)
    fresh = frontier(homeland_radius=0, neutral_rim=1, landmarks={"lake": 0, "mountain": 0})
    join(fresh, 4)
    assert {rival.place for rival in world.view(0).rivals} == set(capitals(world)[1:])
    assert world.view(0) == fresh.view(0)


@pytest.mark.slow
@both_tiles
@pytest.mark.parametrize(("radius", "rim"), [(0, 1), (1, 0), (1, 1), (2, 1)])
def test_the_advised_map_size_holds_every_player(tiles, radius, rim):
    width = 9 * (2 * (radius + rim) + 1)  # for four rings around the middle
    for seed in range(6):
        world = frontier(seed, tiles, 36, width, homeland_radius=radius, neutral_rim=rim)
        join(world, 35)
        assert len(set(capitals(world))) == 36


def join_fitfully(world, chance, joins):
    """Add players at odd times, until the map closes. Yield after each."""
    for _ in range(joins):
        world.advance(chance.choice([0, 0, 1, 2, 5]) * STEP)
        if entries(world, "map_closed"):
            return
        world.add_player()
        yield


@pytest.mark.slow
@both_tiles
@pytest.mark.parametrize("seed", range(8))
def test_every_player_can_walk_to_every_other_and_no_land_is_laid_twice(tiles, seed):
    chance, crowded = random.Random(seed), {"lake": 0.5, "mountain": 0.4}
    radii = {"homeland_radius": seed % 2, "neutral_rim": 1}
    world, before = frontier(seed, tiles, expiry_steps=8, landmarks=crowded, **radii), {}
    for _ in join_fitfully(world, chance, 25):
        ground = walkable(world)
        assert flood(tiles, capitals(world)[0], ground) == ground >= set(capitals(world))
        assert before.items() <= land(world).items()
        before = land(world)
    assert entries(world, "place_expired")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_cities_of_a_played_game_can_all_reach_each_other(seed):
    game = match(["rule"] * 6, "frontier", seed=seed)
    places = {entry.place for entry in game.journal if entry.kind in ("started", "founded")}
    assert len(places) > 6
    assert places <= flood("hex", min(places), walkable(game.world))


def test_a_saved_cloned_or_pickled_map_grows_as_the_first_does(tmp_path):
    world = frontier(5, expiry_steps=8)
    list(join_fitfully(world, random.Random(0), 8))
    world.save(tmp_path / "world.npz")
    twin = frontier(5, expiry_steps=8)
    list(join_fitfully(twin, random.Random(0), 8))
    loaded = World.load(tmp_path / "world.npz", journal=True)
    copies = [world, twin, loaded, world.clone(), pickle.loads(pickle.dumps(world))]
    for copy in copies:
        join(copy, 3)
        copy.advance(20 * STEP)
        assert entries(copy, "map_closed")
    assert len({copy.digest() for copy in copies}) == 1
    assert len({str(copy.atlas()) for copy in copies}) == 1
