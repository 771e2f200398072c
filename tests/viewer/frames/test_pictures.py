"""Pictures: what is drawn where, and that a player's hides what they cannot know."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.recordings import BRAWL, brawl_replay, play_at_random, replay_of
from support.tiny import A, B, C, attack, recruit, send, tiny_world

import fiefdom
from fiefdom.orders import Attack
from fiefdom.viewer.frames import gifs
from fiefdom.viewer.frames.contents import FLASH_STEPS, DrawnCity
from fiefdom.viewer.frames.crops import SIDE, crop_around
from fiefdom.viewer.frames.pictures import HEIGHT, WIDTH, draw
from fiefdom.viewer.frames.scenes import scene_of_replay, scene_of_world
from fiefdom.viewer.palette import THEME, mark_of, rgb

LABELS = ["a", "b", "c"]


def pixels(world, player=None):
    return np.asarray(draw(scene_of_world(world, LABELS, player)))


def where(picture, colour):
    """The x and y, in the map, of the pixels that have this colour."""
    return np.argwhere((np.asarray(picture)[:, :SIDE] == rgb(colour)).all(axis=2))[:, ::-1]


def test_a_live_world_and_its_replay_give_the_same_scene():
    world, clones = play_at_random(fiefdom.load_scenario(BRAWL), 1, rounds=80, every=5)
    replay = replay_of(world)
    scenes = {step: scene_of_world(clone, ["a"] * 3) for step, clone in clones.items()}
    assert any(scene.armies and scene.battles for scene in scenes.values())
    assert {step: scene_of_replay(replay, step) for step in scenes} == scenes


def test_a_city_is_drawn_on_its_tile_in_its_owners_colour_and_grows_with_its_points():
    blank = replace(scene_of_replay(brawl_replay(), 0), cities=[])
    small, large = (
        where(draw(replace(blank, cities=[DrawnCity((3, 9), 1, points)])), mark_of(1).colour)
        for points in (0, 60)
    )
    assert small.mean(axis=0) == pytest.approx(np.array([3.5, 9.5]) * SIDE / 15, abs=1.5)
    assert len(large) > 3 * len(small)


def test_an_army_is_as_far_along_its_route_as_the_clock_says():
    world = tiny_world()
    recruit(world, A, axe=10)
    walk = send(world, Attack, A, B, axe=10) - world.second
    world.advance(walk // 4)
    [march] = scene_of_world(world, LABELS).armies
    assert (march.home, march.target, march.progress) == (A, B, walk // 4 / walk)
    scene = replace(scene_of_world(world, LABELS), cities=[], map_size=20)
    tile = where(draw(scene), mark_of(0).colour).mean(axis=0) * 20 / SIDE - 0.5
    assert tile == pytest.approx(np.add(A, np.subtract(B, A) * march.progress), abs=0.15)


def test_a_battle_shows_and_then_fades():
    world = tiny_world()
    recruit(world, B, spear=5)
    attack(world, A, B, axe=20)
    assert len(where(pixels(world), THEME.battle)) > 20
    world.advance(FLASH_STEPS * world.scenario.step_seconds)
    assert scene_of_world(world, LABELS).battles == []


def test_a_players_picture_hides_rivals_marches_and_battles_and_the_size_of_an_attack():
    def scene(*, attackers, elsewhere):
        world = tiny_world()
        recruit(world, A, axe=50)
        if elsewhere:
            send(world, Attack, A, C, axe=1)
        send(world, Attack, A, B, axe=attackers)
        world.advance(1)
        return world

    weak, strong = scene(attackers=1, elsewhere=False), scene(attackers=40, elsewhere=True)
    assert np.array_equal(pixels(weak, 1), pixels(strong, 1))
    assert not np.array_equal(pixels(weak), pixels(strong))
    assert len(where(pixels(weak, 1), THEME.battle)) > 20
    attack(weak, C, A, axe=1)
    seen = [{battle.place for battle in scene_of_world(weak, LABELS, p).battles} for p in (0, 1)]
    assert (A in seen[0], A in seen[1]) == (True, False)


def test_fog_covers_what_is_out_of_sight():
    world = fiefdom.World(BRAWL, 1, overrides={"players": 9, "game.sight": 1})
    scene, known = scene_of_world(world, ["a"] * 9, 4), world.knowledge(4)
    assert {city.place for city in scene.cities} == {known.cities[0].place, known.rivals[0].place}
    assert len(where(draw(scene), THEME.fog)) > 0.8 * SIDE**2


def test_a_wide_map_is_cropped_to_its_cities():
    west, north, tiles = crop_around([(1000, 2047), (1030, 2040)], 2048)
    assert west < 1000 < 1030 < west + tiles - 1
    assert (north + tiles, tiles < 40) == (2048, True)


def test_any_label_can_be_drawn():
    scene = scene_of_replay(brawl_replay(), 0)
    odd = replace(scene, labels=["x" * 10**6, "two\nlines \x00\ud800", "\u57ce"], name="")
    assert np.array_equal(np.asarray(draw(odd))[:, :SIDE], np.asarray(draw(scene))[:, :SIDE])


def test_a_gif_runs_from_the_first_step_to_the_last(tmp_path, monkeypatch):
    monkeypatch.setattr(gifs, "MAX_FRAMES", 4)
    monkeypatch.setattr(gifs, "FLASH_STEPS", 50)
    replay = brawl_replay()
    gifs.write_gif(replay, tmp_path / "game.gif")
    with Image.open(tmp_path / "game.gif") as gif:
        assert (gif.size, gif.n_frames, gif.info["loop"]) == ((WIDTH, HEIGHT), 5, 0)
        for frame, step in ((0, 0), (4, replay.header.steps)):
            gif.seek(frame)
            true = np.asarray(draw(scene_of_replay(replay, step, 50)), int)
            assert (np.abs(np.asarray(gif.convert("RGB")) - true) > 64).mean() < 5e-4


def test_the_readmes_picture_is_under_1_mb():
    assert (Path(__file__).parents[3] / "docs/images/skirmish.gif").stat().st_size < 1_000_000
