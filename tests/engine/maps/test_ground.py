"""What the ground yields, how maps are generated, and that they are stored."""

from collections import Counter

import numpy as np
import pytest
from support.lands import drawn_world, generated_world, land_of, route_lengths, steps_of
from support.tiny import DEN, build, city, event_tiles, found

from fiefdom import InputError, World
from fiefdom.engine.game.storage.archives import read_archive, write_archive
from fiefdom.engine.game.storage.saves import FORMAT_VERSION

MIRRORED = {"players": 2, "nations": None, "map_size": 14, "placement.kind": "mirrored"}
WET = {"game.terrain.lake.share": 15}


def test_the_ground_multiplies_a_citys_output_by_its_nation():
    world = drawn_world("0nn1", {"nations": ["north", "south"]})
    north, south = found(world, (0, 0), (1, 0)), found(world, (3, 0), (2, 0))
    assert city(world, (0, 0)).income == {"wood": 3600, "iron": 1800}
    assert city(world, north).income == {"wood": 1800, "iron": 3600}
    assert city(world, south).income == {"wood": 1800, "iron": 5400}
    world.advance(200)
    build(world, north, mill=2)
    assert city(world, north).income == {"wood": 2700, "iron": 5400}
    assert world.view(0).income == 3600 + 1800 + 2700 + 5400


def test_features_give_the_ground_the_yield_and_the_route():
    world = drawn_world("0n1")
    features = dict(zip(world.feature_names, world.observe(0).tolist(), strict=True))
    assert (features["city.terrain.plain"], features["city.terrain.hill"]) == (1, 0)
    assert features["city.yield.iron"] == 0.5
    assert features["site0.yield.iron"] == pytest.approx(2**2 / (2**2 + 1))
    assert features["site1.yield.iron"] == features["site1.route"] == 0
    assert features["rival0.route"] == pytest.approx(4 / (4 + 5))
    assert features["rival0.distance"] == pytest.approx(2 / (2 + 5))


def test_rule_features_give_each_types_numbers():
    world = drawn_world("0n1", {"rule_features": True})
    features = dict(zip(world.feature_names, world.observe(0).tolist(), strict=True))
    assert features["rules.terrain.hill.travel_cost.south"] == 0.5
    assert features["rules.terrain.hill.travel_cost.north"] == pytest.approx(3**0.5 / (3**0.5 + 1))
    assert features["rules.terrain.lake.yield.north.wood"] == 0


def test_event_tiles_appear_only_where_a_city_could_stand():
    world = drawn_world("0===1 ~~n~~ ~~~~~", DEN)
    world.advance(500)
    assert [event.place for event in event_tiles(world)] == [(2, 1)]


@pytest.mark.slow
@pytest.mark.parametrize("tiles", ["square", "hex"])
@pytest.mark.parametrize("settings", [{}, WET, MIRRORED, MIRRORED | WET])
def test_generated_land_is_one_piece_with_every_start_on_the_home_terrain(tiles, settings):
    for seed in range(6):
        world = generated_world(tiles, seed, settings)
        land, starts = land_of(world), [one.place for one in world.cities()]
        walkable = {place for place, name in land.items() if name not in ("peak", "lake")}
        assert route_lengths(steps_of(world.scenario, land, "north"), starts[0]).keys() == walkable
        assert {land[start] for start in starts} == {"plain"}


@pytest.mark.parametrize("tiles", ["square", "hex"])
def test_mirrored_starts_have_the_same_land_before_them(tiles):
    for seed in range(6):
        world = generated_world(tiles, seed, MIRRORED | WET)
        ground = world.atlas().ground
        assert (ground == ground[::-1, ::-1]).all()
        mine, theirs = world.knowledge(0).terrain, world.knowledge(1).terrain
        assert mine == {(13 - x, 13 - y): name for (x, y), name in theirs.items()}


def test_mirrored_teams_have_the_same_land_before_them():
    teams = {"players": 6, "teams": [3, 3], "map_size": 14}
    for seed in range(4):
        world = generated_world("hex", seed, MIRRORED | teams)
        mine, theirs = world.knowledge(0).terrain, world.knowledge(3).terrain
        assert mine == {(13 - x, 13 - y): name for (x, y), name in theirs.items()}
        assert mine == world.knowledge(2).terrain


def test_joiners_find_the_land_that_is_left_on_a_wet_map():
    seats = {"players": 30, "nations": None, "joining.at_start": 2}
    world = generated_world("hex", 0, WET | seats)
    for _ in range(28):
        world.add_player()
    land = land_of(world)
    assert {land[one.place] for one in world.cities()} <= {"plain", "hill", "wood"}


def test_a_joiner_takes_their_drawn_start_or_else_what_is_free():
    world = drawn_world("01=2=3 ~~~~~n", {"joining.at_start": 2})
    found(world, (1, 0), (5, 0))
    assert (world.add_player(), world.add_player()) == (2, 3)
    assert (city(world, (3, 0)).owner, city(world, (5, 1)).owner) == (2, 3)


def test_types_cover_a_generated_map_by_their_shares():
    counts = Counter(land_of(generated_world("hex", 0, {"map_size": 75})).values())
    assert counts["lake"] / 75**2 == pytest.approx(2 / 12, abs=0.03)
    assert counts["wood"] / 75**2 == pytest.approx(1 / 12, abs=0.03)


def test_the_seed_fixes_the_map():
    first, again, other = (str(generated_world("hex", seed).atlas()) for seed in (1, 1, 2))
    assert first == again != other


def test_a_printed_atlas_is_a_drawing_of_the_same_map():
    world = generated_world("hex", 1)
    layout = {"drawing": str(world.atlas()), "starts": [one.place for one in world.cities()]}
    assert land_of(World(world.scenario, 2, overrides={"map": layout})) == land_of(world)


def test_the_ground_is_saved_cloned_and_digested(tmp_path):
    world = generated_world("hex", 1)
    world.view(0)
    world.save(tmp_path / "world.npz")
    for copy in (World.load(tmp_path / "world.npz"), world.clone()):
        assert (copy.digest(), copy.view(0)) == (world.digest(), world.view(0))
        assert land_of(copy) == land_of(world)
        ground = copy.location[0].table("ground")
        ground[0, 0] = ground[0, 0] % 2 + 1
        assert copy.digest() != world.digest()


def test_a_saved_world_with_an_unknown_type_of_ground_is_refused(tmp_path):
    path = tmp_path / "world.npz"
    generated_world("hex", 1).save(path)
    header, arrays = read_archive(path, "world", FORMAT_VERSION)
    arrays["ground"] = np.full_like(arrays["ground"], 200)
    write_archive(path, "world", FORMAT_VERSION, header, arrays.items())
    with pytest.raises(InputError, match="damaged: ground in row 0 is 200"):
        World.load(path)


def test_a_game_without_terrain_keeps_no_rows_for_it_and_has_no_atlas():
    world = World("duel", 0)
    assert not any(world.location[0].table(name).size for name in ("ground", "trails", "lookouts"))
    with pytest.raises(InputError, match="duel-v0 has no terrain"):
        world.atlas()


def test_a_drawings_spaces_do_not_change_the_digest():
    digests = [
        drawn_world("0..1", {"map.drawing": drawing}).scenario.digest
        for drawing in ("....", ". . . .\n", ".n..")
    ]
    assert digests[0] == digests[1] != digests[2]
