"""Teams, attendance and terrain, in pictures and in text."""

from colorsys import rgb_to_hsv
from dataclasses import replace

import numpy as np
import pytest
from support.showcases import SHOWCASES, showcase

from fiefdom.engine.state.codes import Mission
from fiefdom.viewer.frames.contents import DrawnArmy
from fiefdom.viewer.frames.crops import SIDE, Projection, crop_of
from fiefdom.viewer.frames.maps import MapPicture
from fiefdom.viewer.frames.scenes import scene_of_replay, scene_of_world
from fiefdom.viewer.palette import THEME, marks_of, rgb
from fiefdom.viewer.terrain import styles_of
from fiefdom.viewer.text import render_text

LABELS = ["a"] * 3


@pytest.mark.parametrize("name", SHOWCASES)
def test_a_live_world_and_its_replay_give_the_same_scene(name):
    played = showcase(name)
    for step in (0, 40):
        live = scene_of_world(played.worlds[step], ["a"] * played.end.scenario.players)
        assert scene_of_replay(played.replay, step) == live


@pytest.mark.parametrize("hexagonal", [False, True])
def test_a_tile_has_its_terrains_colour_if_the_player_sees_it(hexagonal):
    world = showcase("pioneers").end
    scene, seen = scene_of_world(world, LABELS, 0), world.knowledge(0).terrain
    land = scene.land._replace(hexagonal=hexagonal)
    crop, colours = crop_of(scene), {look.name: look.colour for look in land.styles}
    picture = MapPicture(replace(scene, land=land, cities=[], armies=[], battles=[]), crop).draw()
    projection = Projection(crop, hexagonal)
    for across, down in np.ndindex(crop.tiles, crop.tiles):
        place = crop.west + across, crop.north + down
        x, y = projection.centre(place)
        colour = colours.get(seen.get(place), THEME.fog)
        assert picture.getpixel((x - 0.25 * projection.tile, y - 0.2 * projection.tile)) == rgb(
            colour
        )


@pytest.mark.parametrize(("mission", "progress"), [(Mission.ATTACK, 0.8), (Mission.RETURN, 0.2)])
def test_an_army_follows_its_route(mission, progress):
    scene = scene_of_replay(showcase("scholars").replay, 0)
    route = ((2, 2), 0), ((2, 12), 800), ((12, 12), 1000)
    march = DrawnArmy((2, 2), (12, 12), mission, 0, progress, 99, route=route)
    empty, marching = (
        np.asarray(MapPicture(replace(scene, cities=[], armies=marches), crop_of(scene)).draw())
        for marches in ([], [march])
    )
    ys, xs = np.nonzero((empty != marching).any(axis=2))
    assert (xs.min() * 15 // SIDE, set(ys * 15 // SIDE)) == (2, {12})


def test_a_players_scene_hides_paths_over_unseen_land_and_rivals_absence():
    world = showcase("pioneers").end
    whole = {
        march._replace(route=()): march.route for march in scene_of_world(world, LABELS).armies
    }
    hidden = 0
    for player in range(3):
        seen = world.knowledge(player).terrain
        for march in scene_of_world(world, LABELS, player).armies:
            assert all(place in seen for place, _ in march.route)
            hidden += march.owner == player and bool(whole.get(march))
    assert hidden
    worlds = showcase("allies").worlds
    assert [scene_of_world(worlds[30], [], p).inactive for p in (None, 1, 2)] == [{1}, {1}, set()]
    assert [scene_of_world(worlds[0], [], p).waiting for p in (None, 2, 0)] == [{3}, {3}, set()]


def test_allies_share_a_hue_and_differ_in_shade_and_shape():
    marks = marks_of((0,) * 4 + (1,) * 4)
    hues = np.array([rgb_to_hsv(*rgb(mark.colour))[0] for mark in marks]).reshape(2, 4)
    assert np.ptp(hues, axis=1).max() < 0.03 < 0.3 < abs(hues[0, 0] - hues[1, 0])
    assert len({mark.shape for mark in marks[:4]}) == len({mark.colour for mark in marks[:4]}) == 4


def test_a_recorded_colour_that_is_none_gives_way_to_the_usual_one():
    [odd], [usual] = (styles_of(["bog"], {"bog": kind}) for kind in ({"colour": "url(x)"}, 7))
    assert odd == usual


def test_the_text_has_the_land_that_is_known_and_the_teams():
    world = showcase("pioneers").end
    whole, own = (render_text(world, player).split("\n\n")[1] for player in (None, 0))
    assert whole.endswith(". plain  T wood  ~ lake")
    assert whole.count("~") - 1 == np.count_nonzero(world.atlas().ground == 3)
    assert own.count("~") - 1 == list(world.knowledge(0).terrain.values()).count("lake")
    allies = showcase("allies").worlds[30]
    assert "team 1: players 2, 3\ninactive: 1\n" in render_text(allies)
    assert "inactive" not in render_text(allies, 0)
    assert "an ally's" in render_text(allies, 0)
