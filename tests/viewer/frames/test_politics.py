"""Alliances and wonders, in pictures and in text."""

from dataclasses import replace

import numpy as np
from support.pages import intrigue
from support.showcases import showcase

from fiefdom.viewer.frames.crops import SIDE, Projection, crop_of
from fiefdom.viewer.frames.maps import MapPicture
from fiefdom.viewer.frames.pictures import draw
from fiefdom.viewer.frames.scenes import scene_of_replay, scene_of_world
from fiefdom.viewer.palette import THEME, rgb
from fiefdom.viewer.text import render_text


def test_a_bond_joins_allies_and_a_wonders_ring_fills_with_its_level():
    scene = scene_of_replay(intrigue().replay, 10)
    assert scene.alliances == ((0, 1),)

    def picture(**changes):
        return np.asarray(MapPicture(replace(scene, **changes), crop_of(scene)).draw())

    ys, xs = np.nonzero((picture() != picture(alliances=())).any(axis=2))
    tile = Projection(crop_of(scene), False).tile
    assert ({*(xs // tile)}, {*(ys // tile)}) == ({2, 3, 4, 5}, {2})
    [wonder] = scene.wonders
    one, two = (
        (picture(wonders=(replace(wonder, level=level),)) == rgb(THEME.wonder)).all(axis=2).sum()
        for level in (1, 2)
    )
    assert 1.8 * one < two < 2.2 * one


def test_a_players_picture_has_the_sight_of_their_allies_of_the_moment():
    world = next(one for one in showcase("courtiers").worlds.values() if one.alliances())
    seat, ally, *_ = world.alliances()[0]
    scene = scene_of_world(world, ["a"] * 5, seat)
    home = next(city.place for city in scene.cities if city.owner == ally)
    x, y = Projection(crop_of(scene), False).centre(home)
    bare = replace(
        scene, armies=[], battles=[], cities=[c for c in scene.cities if c.place == home]
    )
    aside = x + (40 if x < SIDE / 2 else -40), y + 5  # two tiles off, within a sight of three
    lit, dark = (
        MapPicture(one, crop_of(scene)).draw().getpixel(aside)
        for one in (bare, replace(bare, alliances=()))
    )
    assert sum(dark) < 400 < sum(lit)
    assert draw(scene).getbbox()


def test_the_text_tells_everyone_of_wonders_and_alliances():
    worlds = intrigue().worlds
    lines = "wonder of player_3 at (8, 7): level 2 of 3\nalliance: players 0, 1\n"
    assert all(lines in render_text(worlds[10], player) for player in (None, 2))
    assert "alliance" not in render_text(worlds[15])
