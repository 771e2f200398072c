"""Over random games: what is shown is right and in bounds, and neither looking nor saving shows."""

import random
import tempfile
from pathlib import Path

import numpy as np
import pytest
from support import invariants
from support.games import over_random_games
from support.play import living, moments, random_action, random_actions
from support.scramble import forget_surveys

from fiefdom import BatchEnv, World, roll_out
from fiefdom.engine.game.view_values import look
from fiefdom.engine.round import entries

pytestmark = pytest.mark.slow


@over_random_games(14)
def test_features_and_state_stay_finite_and_within_bounds(scenario, seed):
    env, dice = BatchEnv(scenario), random.Random(seed)
    step = env.reset(seed)
    for _ in range(120):
        step = env.step([[random_action(env.action_names, mask, dice) for mask in step.masks[0]]])
        invariants.step_is_within_bounds(env, step)


@over_random_games(14)
def test_the_cached_survey_equals_a_fresh_one(scenario, seed):
    for world in moments(scenario, seed, every=3):
        invariants.the_cached_survey_equals_a_fresh_one(world)


@over_random_games(14)
def test_features_and_threats_equal_a_walk_over_all_that_is_known(scenario, seed):
    for world in moments(scenario, seed, every=8):
        invariants.features_and_threats_equal_a_walk_over_all_that_is_known(world)


@pytest.mark.parametrize("scenario", ["teams", "barbarians"])
def test_running_totals_last_through_a_war_of_many_captures(scenario):
    world = World(scenario, 1, overrides={"game.caps.reports": 3})
    while not world.over and world.second < 700 * world.scenario.step_seconds:
        roll_out(world, "rusher", 13)
        invariants.the_cached_survey_equals_a_fresh_one(world)
        invariants.features_and_threats_equal_a_walk_over_all_that_is_known(world)
    assert sum(counters["cities_captured"] for counters in world.all_counters()) > 5


@over_random_games(14)
def test_slots_and_knowledge_equal_a_search_of_the_whole_map(scenario, seed):
    for world in moments(scenario, seed, every=40):
        invariants.slots_and_knowledge_equal_a_search_of_the_whole_map(world)


@over_random_games(12)
def test_looking_changes_neither_the_digest_nor_the_rest_of_the_game(scenario, seed):
    watched, unwatched, dice = World(scenario, seed), World(scenario, seed), random.Random(seed)
    for played in range(100):
        if watched.over:
            break
        if played % 25 == 24:
            before, player = watched.digest(), living(watched)[0]
            for ask in (watched.view, watched.knowledge, watched.observe, watched.counters):
                ask(player)
            for own in watched.knowledge(player).cities:
                watched.refusal(player, {"verb": "recall", "city": own.place, "support": 0})
            assert watched.digest() == before
        actions = random_actions(watched, dice)
        watched.step(actions)
        unwatched.step(actions)
    assert watched.digest() == unwatched.digest()


@over_random_games(15)
def test_play_goes_on_identically_after_save_and_load(scenario, seed):
    world, dice = next(moments(scenario, seed, every=50)), random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        world.save(Path(folder) / "world.npz")
        loaded = World.load(Path(folder) / "world.npz", journal=True)
    past = len(world.journal)
    for _ in range(60):
        if world.over:
            break
        for player in world.movers:
            np.testing.assert_array_equal(loaded.observe(player), world.observe(player))
        actions = random_actions(world, dice)
        world.step(actions)
        loaded.step(actions)
    assert loaded.journal == world.journal[past:]
    assert loaded.digest() == world.digest()


def test_a_view_that_is_used_again_keeps_no_army_of_the_seat_before():
    world = World("duel", 0)
    while not world.view(0).attacks:
        roll_out(world, ["rusher", "boomer"], 1)
    (worlds, _), (view, mask) = world.location, look(*world.location, 0)
    assert view["marches"]["population"].any()
    entries.look(worlds.book.table, worlds.buffers[0], 1, view, mask)
    assert view.tobytes() == look(worlds, 0, 1)[0].tobytes()


@pytest.mark.slow
def test_a_crowded_game_is_the_same_if_every_survey_is_forgotten_each_step():
    overrides = {"ending.steps": 450, "game.founding.cost.gold": 400}
    kept, forgetful = (World("barbarians", 0, overrides=overrides) for _ in range(2))
    roll_out(kept)
    while not forgetful.over:
        roll_out(forgetful, steps=1)
        forget_surveys(forgetful)
    assert forgetful.digest() == kept.digest()
    assert len(kept.cities()) > 1.5 * kept.scenario.players
