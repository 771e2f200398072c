"""With `fog: false` every city and army is shown, in the spaces that the game has with fog."""

from dataclasses import replace

import pytest
from support.recordings import assert_shows, play_at_random, replay_of
from support.tiny import A, B, C, build, city, give, recruit, send, station, tiny_world

import fiefdom
from fiefdom.engine.game.values import Intel
from fiefdom.orders import Attack, Found
from fiefdom.viewer.text import render_text

OPEN = {"fog": False, "game.sight": 1}


def test_the_spaces_are_those_of_the_game_with_fog():
    foggy, clear = (fiefdom.World("highlands", 0, overrides={"fog": fog}) for fog in (True, False))
    for names in ("feature_names", "action_names", "plane_names"):
        assert getattr(clear, names) == getattr(foggy, names)
    size = clear.scenario.map_size
    assert len(foggy.knowledge(0).terrain) < len(clear.knowledge(0).terrain) == size * size


def test_a_slot_shows_the_garrison_guests_wall_and_stock_as_they_are_now():
    world = tiny_world(OPEN)
    build(world, C, wall=2)
    recruit(world, C, spear=7)
    station(world, B, C, spear=2, rider=1)
    for _ in range(2):
        world.advance(10)
        near, far = world.view(0).rivals
        assert near.intel == Intel(world.second, {"spear": 9, "rider": 1}, 2, city(world, C).stock)
        assert (far.place, far.intel.troops, far.attacked_second) == (B, {}, None)
    assert world.planes(0)[world.plane_names.index("troops"), 7 + 4, 7] > 0


def test_the_attacks_on_their_way_are_summed_and_then_the_last_to_land_is_shown():
    world = tiny_world(OPEN)
    recruit(world, C, axe=5)
    recruit(world, B, axe=1, rider=2)
    send(world, Attack, C, A, axe=5)
    send(world, Attack, B, A, axe=1, rider=2)
    assert world.view(0).last_raid.troops == {"axe": 6, "rider": 2}
    assert world.knowledge(0).other_armies == tuple(world.armies())
    assert "attack from (5, 9) to (5, 5): 5 axe" in render_text(world, 0)
    world.advance(200)
    last = world.view(0).last_raid
    assert (last.second, last.troops) == (world.second - 100, {"axe": 1, "rider": 2})


def test_an_order_reaches_any_tile():
    world = tiny_world(OPEN)
    give(world, Found(city=A, target=(14, 0)))
    assert [one.place for one in world.knowledge(1).rivals] == [A, C, (14, 0)]


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["rule", "npc", "veteran"])
def test_bots_fight_and_do_not_scout(bot):
    game = fiefdom.match([bot, "boomer"], "duel", seed=1, overrides={"fog": False})
    counters = game.standings[0].counters
    assert counters["attacks_won"] > 0 == counters["scoutings"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["skirmish", "polis"])
def test_an_imagined_world_has_the_real_cities_and_armies_and_can_be_saved(name, tmp_path):
    world = fiefdom.World(name, 0, overrides={"fog": False})
    while len(world.armies()) < 2:
        fiefdom.roll_out(world, "rusher", 20)
    sample = world.knowledge(0).imagine(1)
    assert (sample.cities(), sample.armies()) == (world.cities(), world.armies())
    assert sample.standings() == [replace(one, inactive=False) for one in world.standings()]
    sample.save(tmp_path / "world")
    assert fiefdom.World.load(tmp_path / "world").view(0) == world.view(0)


@pytest.mark.slow
def test_attacks_that_are_due_together_keep_their_order_in_an_imagined_world():
    world = tiny_world(OPEN, homes=(A, C, (5, 1)))
    for place in (C, (5, 1)):
        recruit(world, place, axe=1)
    assert len({send(world, Attack, place, A, axe=1) for place in (C, (5, 1))}) == 1
    assert world.knowledge(0).imagine(0).view(0).threat.source == C


@pytest.mark.slow
def test_a_replay_gives_the_same_knowledge():
    world, clones = play_at_random(fiefdom.load_scenario("highlands", OPEN), 0, 60, every=30)
    replay = replay_of(world)
    for step, clone in clones.items():
        assert_shows(replay, step, clone)
