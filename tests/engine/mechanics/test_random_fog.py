"""Over random games: nothing that a player cannot see reaches them."""

import copy
import random

import numpy as np
import pytest
from support.bots import QUICK_BOTS
from support.games import over_random_games
from support.play import living, moments, random_action
from support.scramble import scramble
from support.tiny import A, B, C, attack, city, found, recruit, send, tiny_world

from fiefdom import BatchEnv, make_agent
from fiefdom.agents.search.bot import Intent, SearchBot, SearchDriver
from fiefdom.agents.search.model import ForwardModel
from fiefdom.orders import Attack

BOTS = [make_agent(name) for name in QUICK_BOTS]


def thinking(bot, world, player):
    """A bot's choice, and what a search made of each rollout: a peek seldom changes the choice."""
    if not isinstance(bot, SearchBot) or player not in world.movers:
        return bot.choose(world, player)
    driver = SearchDriver(bot)
    action = driver.act(Intent(0), *world.location, player)
    return action, driver._models[world.location[0].book]._values


def all_that_reaches(world, player):
    worlds, index = world.location
    seen = worlds.observe((np.array([index], np.int64), np.array([player], np.int64)))
    return {
        "features": world.observe(player).tolist(),
        "mask": world.action_mask(player).tolist(),
        "status": seen.status.tolist(),
        "view": world.view(player),
        "knowledge": world.knowledge(player),
        "choices": [thinking(bot, world, player) for bot in BOTS],
    }


@pytest.mark.slow
@over_random_games(14)
def test_scrambling_the_unseen_changes_nothing_that_a_player_or_bot_is_given(scenario, seed):
    for world in moments(scenario, seed, every=40):
        player = random.Random(world.second).choice(living(world))
        twin = world.clone()
        scramble(twin, player, seed)
        assert twin.digest() != world.digest()
        assert all_that_reaches(twin, player) == all_that_reaches(world, player)


@pytest.mark.slow
@over_random_games(15, endings=False)
def test_scrambling_the_unseen_changes_no_reward_or_info(scenario, seed):
    env, dice = BatchEnv(scenario), random.Random(seed)
    step = env.reset(seed)
    for _ in range(60):
        step = env.step([[random_action(env.action_names, mask, dice) for mask in step.masks[0]]])
    if step.world_done[0]:
        step = env.step(np.zeros(env.seats.shape, int))
    player, twin = dice.choice(living(env.world())), copy.deepcopy(env)
    scramble(twin.world(), player, seed)

    # A battle or a new city would rightly reveal something, so the timers stop and nobody founds.
    allowed = [not name.startswith("found") for name in env.action_names]
    actions = np.zeros(env.seats.shape, int)
    actions[0, player] = random_action(env.action_names, step.masks[0, player] * allowed, dice)
    for one in (env, twin):
        one.world().location[0].headers["timer_count"] = 0
    for plain, scrambled in zip(env.step(actions), twin.step(actions), strict=True):
        mine = (0, player)[: plain.ndim]
        np.testing.assert_array_equal(scrambled[mine], plain[mine])


@pytest.mark.slow
def test_a_hostile_city_out_of_sight_shows_nothing_even_when_it_is_struck_back_at():
    far = (13, 13)
    world = tiny_world({"game.sight": 8, "slots.hostile": 2}, homes=(A, C, (11, 14), far))
    found(world, far, (10, 10))
    attack(world, far, A, axe=1)
    recruit(world, A, axe=5)
    world.step({0: "attack:hostile0:raid"})
    assert [one.target for one in world.knowledge(0).armies] == [far]
    owners = set()
    for seed in range(4):
        twin = world.clone()
        scramble(twin, 0, seed)
        owners.add(city(twin, far).owner)
        assert all_that_reaches(twin, 0) == all_that_reaches(world, 0)
        assert twin.planes(0, 9).tolist() == world.planes(0, 9).tolist()
        assert twin.knowledge(0).imagine(0).digest() == world.knowledge(0).imagine(0).digest()
    assert len(owners) > 1


@pytest.fixture
def under_attack():
    world = tiny_world({"game.sight": 4})
    recruit(world, C, axe=5)
    send(world, Attack, C, A, axe=5)
    return world


def test_the_scramble_reaches_garrisons_armies_and_the_map(under_attack):
    twin = under_attack.clone()
    scramble(twin, 0, seed=0)
    assert city(twin, A) == city(under_attack, A)
    assert city(twin, C).garrison != city(under_attack, C).garrison
    assert city(twin, C).points == 0 != city(twin, B).points
    assert len(twin.cities()) == 4
    plain, scrambled = (one.location[0].table("armies")[0, 0] for one in (under_attack, twin))
    assert plain["troops"].tolist() != scrambled["troops"].tolist()


def test_the_comparison_notices_a_scramble_of_what_the_player_does_see(under_attack):
    twin = under_attack.clone()
    scramble(twin, 2, seed=0)
    before, after = all_that_reaches(under_attack, 0), all_that_reaches(twin, 0)
    assert [name for name in before if before[name] == after[name]] == []


@pytest.mark.parametrize("bot", [bot for bot in BOTS if isinstance(bot, SearchBot)], ids=repr)
def test_the_comparison_notices_a_search_that_peeks_at_a_garrison(bot, under_attack, monkeypatch):
    twin = under_attack.clone()
    scramble(twin, 0, seed=0)
    assert thinking(bot, under_attack, 0) == thinking(bot, twin, 0)
    begin = ForwardModel.begin

    def peeking(world):
        real = world.location[0].open(0)
        attacker = real.cities[real.players[2].hand]

        def peek(model, known, seed):
            begin(model, known, seed)
            imagined = model._worlds.table("cities")
            imagined["garrison"][imagined["tile"] == attacker.tile] = attacker.garrison

        monkeypatch.setattr(ForwardModel, "begin", peek)
        return thinking(bot, world, 0)

    assert peeking(under_attack) != peeking(twin)
