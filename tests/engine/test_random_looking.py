"""Over random games: what is shown is right and in bounds, and neither looking nor saving shows."""

import random
import tempfile
from pathlib import Path

import numpy as np
from support.games import over_random_games
from support.play import living, moments, random_action, random_actions
from support.scramble import forget_surveys
from support.sight import Sight

from fiefdom import BatchEnv, World


@over_random_games(14)
def test_features_and_state_stay_finite_and_within_bounds(scenario, seed):
    env, dice = BatchEnv(scenario), random.Random(seed)
    step, space = env.reset(seed), env.observation_space
    for _ in range(120):
        step = env.step([[random_action(env.action_names, mask, dice) for mask in step.masks[0]]])
        state = env.state()
        assert ((space.low <= step.obs) & (step.obs <= space.high)).all()
        assert ((state >= 0) & (state <= 1)).all()
        assert np.isfinite(step.rewards).all()


@over_random_games(14)
def test_the_cached_survey_equals_a_fresh_one(scenario, seed):
    for world in moments(scenario, seed, every=3):
        fresh = world.clone()
        forget_surveys(fresh)
        for player in world.movers:
            np.testing.assert_array_equal(world.observe(player), fresh.observe(player))


@over_random_games(14)
def test_slots_and_knowledge_equal_a_search_of_the_whole_map(scenario, seed):
    for world in moments(scenario, seed, every=40):
        assert_slots(world, random.Random(world.second).choice(living(world)))


def assert_slots(world, player):
    view, knowledge, sight = world.view(player), world.knowledge(player), Sight(world, player)
    here, slots = view.city.place, world.scenario.slots

    def places(cities):
        return [one.place for one in cities]

    def assert_nearest(shown, candidates, count):
        assert len(set(shown)) == len(shown)
        assert set(shown) <= set(candidates)
        nearest = sorted(sight.distance(here, place) for place in candidates)[:count]
        assert [sight.distance(here, place) for place in shown] == nearest

    known, events = places(knowledge.rivals), places(knowledge.events)
    if shown := sight.shown_range():
        assert [sight.range_of(place) for place in known] == [shown]
    else:
        assert known == list(filter(sight.sees, places(sight.rivals)))
    assert events == [one.place for one in sight.cities if one.event and sight.sees(one.place)]

    homes = {one.place for one in sight.cities if one.owner == player}
    radius = min(slots.site_radius, world.scenario.game.sight or slots.site_radius)
    near = [tile for tile in sight.free_tiles() if sight.distance(tile, here) <= radius]
    assert_nearest(places(view.rivals), known, slots.rivals)
    assert_nearest(places(view.events), events, slots.events)
    assert_nearest(places(view.own), homes - {here}, slots.own)
    assert_nearest(places(view.allies), set(sight.eyes) - homes, slots.allies)
    assert_nearest(view.sites, list(filter(sight.sees, near)), slots.sites)


@over_random_games(12)
def test_looking_changes_neither_the_digest_nor_the_rest_of_the_game(scenario, seed):
    watched, unwatched, dice = World(scenario, seed), World(scenario, seed), random.Random(seed)
    for played in range(100):
        if watched.over:
            break
        if played % 25 == 24:
            before, player = watched.digest(), living(watched)[0]
            for look in (watched.view, watched.knowledge, watched.observe, watched.counters):
                look(player)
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
