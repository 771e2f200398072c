"""Over random games: what is shown is right and in bounds, and neither looking nor saving shows."""

import math
import random
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from support.games import over_random_games
from support.play import living, moments, random_action, random_actions, team_of
from support.scramble import forget_surveys

from fiefdom import BatchEnv, World


def assert_nearest(shown, candidates, slots, origin):
    def distances(places):
        return [(x - origin[0]) ** 2 + (y - origin[1]) ** 2 for x, y in places]

    assert len(set(shown)) == len(shown)
    assert set(shown) <= set(candidates)
    assert distances(shown) == sorted(distances(candidates))[:slots]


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
    sight, slots = scenario.game.sight or math.inf, scenario.slots
    for world in moments(scenario, seed, every=40):
        cities, player = world.cities(), random.Random(world.second).choice(living(world))
        view, knowledge = world.view(player), world.knowledge(player)
        here, team = view.city.place, team_of(world, player)
        homes = [one.place for one in cities if one.owner == player]
        eyes = [one.place for one in cities if one.owner in team]
        reach = {one.place: min(math.dist(one.place, eye) for eye in eyes) for one in cities}
        events = [one.place for one in cities if one.event and reach[one.place] <= sight]
        rivals = [one.place for one in cities if one.owner not in (None, *team)]
        known = [one.place for one in knowledge.rivals]
        if in_sight := [place for place in rivals if reach[place] <= sight]:
            assert known == in_sight
        else:
            assert [reach[place] for place in known] == sorted(map(reach.get, rivals))[:1]
        assert [one.place for one in knowledge.events] == events

        free = set(product(range(scenario.map_size), repeat=2)) - set(reach)
        sites = [tile for tile in free if math.dist(tile, here) <= min(sight, slots.site_radius)]
        assert_nearest([one.place for one in view.rivals], known, slots.rivals, here)
        assert_nearest([one.place for one in view.events], events, slots.events, here)
        assert_nearest([one.place for one in view.own], set(homes) - {here}, slots.own, here)
        assert_nearest([one.place for one in view.allies], {*eyes} - {*homes}, slots.allies, here)
        assert_nearest(view.sites, sites, slots.sites, here)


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
