import numpy as np
import pytest
from support.lands import drawn_world, generated_world
from support.tiny import conquer, found, recruit, send, tiny_world

from fiefdom import InputError
from fiefdom.engine.features.planes import RADIUS
from fiefdom.engine.game.worlds import Worlds
from fiefdom.orders import Attack


def marks(world, player, radius=7):
    """Each plane's values that are not zero, by columns east and rows south of the city."""
    return {
        name: {(x - radius, y - radius): plane[y, x] for y, x in np.argwhere(plane).tolist()}
        for name, plane in zip(world.plane_names, world.planes(player, radius), strict=True)
    }


@pytest.mark.slow
def test_planes_show_what_is_in_sight_around_the_city():
    planes = marks(drawn_world("2T0n1", {"slots.sites": 1, "game.sight": 2}), 0)
    assert len(planes["on_map"]) == 25
    assert planes["own"] == {(0, 0): 1}
    assert planes["rival"] == {(2, 0): 1}
    assert planes["terrain.wood"] == {(-1, 0): 1}
    assert planes["terrain.plain"] == {(0, 0): 1, (2, 0): 1}
    assert [x for x, y in planes["seen"] if y == 0] == [-1, 0, 1, 2]


def test_the_nearest_rival_is_drawn_without_its_ground():
    planes = marks(drawn_world("0T1"), 0)
    assert planes["rival"] == {(2, 0): 1}
    assert (2, 0) not in planes["seen"] | planes["terrain.plain"]


@pytest.mark.parametrize("drawing", ["..... ..... ..0.. ..... ....1", "... .0. ... ..1"])
def test_a_hexs_neighbours_are_at_the_same_offsets_in_odd_and_even_rows(drawing):
    planes = marks(drawn_world(drawing, {"game.sight": 1}, tiles="hex"), 0)
    assert planes["seen"].keys() == {(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)}


def test_planes_show_attacks_slots_and_troops_in_a_game_without_terrain():
    world = tiny_world(homes=[(5, 5), (8, 9), (5, 9)])
    recruit(world, (5, 5), axe=3)
    send(world, Attack, (5, 5), (5, 9), axe=1)
    mine, theirs, soon = marks(world, 0), marks(world, 2), 150 / (150 + 4 * 20)
    assert mine["attacked"] == {(0, 4): 1}
    assert (mine["slot"][0, 4], mine["slot"][3, 4]) == (1, 0.5)
    assert (mine["troops"].keys(), theirs["troops"]) == ({(0, 0)}, {})
    assert theirs["threat_source"] == {(0, -4): pytest.approx(soon)}
    assert theirs["threat_target"] == {(0, 0): pytest.approx(soon)}
    assert not marks(world, 1)["threat_source"]


def test_planes_show_an_ally_and_what_the_ally_sees():
    planes = marks(drawn_world("0T1.2", {"teams": [2, 1]}), 0)
    assert (planes["ally"], planes["rival"]) == ({(2, 0): 1}, {(4, 0): 1})
    assert (3, 0) in planes["terrain.plain"]


def test_what_lies_past_the_radius_is_left_out():
    world = tiny_world()
    found(world, (5, 5), (6, 5))
    planes = marks(world, 0, radius=2)
    assert (len(planes["own"]), planes["rival"]) == (2, {})


def test_a_player_who_is_out_sees_nothing():
    world = drawn_world("0.1.2")
    conquer(world, (0, 0), (2, 0))
    assert not world.planes(1).any()


def test_a_batch_draws_each_world_as_it_is_drawn_alone():
    alone = [generated_world("hex", seed) for seed in range(3)]
    worlds = Worlds(alone[0].location[0].book, 3)
    worlds.start(range(3), range(3))
    planes = worlds.planes((np.array([0, 2, 2]), np.array([1, 0, 2])), RADIUS)
    assert (planes == [alone[0].planes(1), alone[2].planes(0), alone[2].planes(2)]).all()


@pytest.mark.parametrize("radius", [0, 33, 2.5])
def test_a_radius_out_of_range_is_refused(radius):
    with pytest.raises(InputError, match="radius is 1 to 32"):
        tiny_world().planes(0, radius)
