"""One seed and one list of actions give one whole game, however it is played."""

from functools import partial
from typing import NamedTuple

import gymnasium as gym
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fiefdom

SEED = 11


class Record(NamedTuple):
    """A game in which seat 0 plays at random against `rule`, until it finishes."""

    scenario: object
    actions: list
    observations: list
    masks: list
    outcome: float
    digest: str


@pytest.fixture(scope="module", params=["duel", "skirmish", 2, "all"])
def scenario(request, brawl):
    if request.param in ("duel", "skirmish"):
        return fiefdom.load_scenario(request.param)
    return fiefdom.load_scenario(brawl, {"cities_per_step": request.param})


def draw(random, mask):
    return int(random.choice(np.flatnonzero(mask)))


@pytest.fixture(scope="module")
def record(scenario):
    world, bot = fiefdom.World(scenario, SEED), fiefdom.make_agent("rule")
    random, actions, observations, masks = np.random.default_rng(0), [], [], []
    while True:
        finished = world.standings()[0].rank is not None
        if finished or 0 in world.movers:
            observations.append(world.observe(0))
            masks.append(world.action_mask(0))
        if finished:
            outcome = world.standings()[0].outcome
            return Record(scenario, actions, observations, masks, outcome, world.digest())
        chosen = {seat: bot.choose(world, seat) for seat in world.movers if seat}
        if 0 in world.movers:
            chosen[0] = draw(random, masks[-1])
            actions.append(chosen[0])
        world.step(chosen)


def bots(scenario):
    return dict.fromkeys(range(1, scenario.players), "rule")


# Each of these yields (observation, mask, reward, done) for every step, and then the digest.


def through_batch(record, worlds=1, threads=1):
    env = fiefdom.BatchEnv(record.scenario, worlds, bots(record.scenario), threads)
    step = env.reset([*range(100, 99 + worlds), SEED])
    yield step.obs[-1, 0], step.masks[-1, 0], 0, False
    for action in record.actions:
        actions = env.sample_actions()
        actions[-1] = action
        step = env.step(actions)
        yield step.obs[-1, 0], step.masks[-1, 0], step.rewards[-1, 0], step.terminated[-1, 0]
    yield env.world(-1).digest()


def through_gym(record):
    env = gym.make("fiefdom/Custom-v0", scenario=record.scenario, seat=0)
    observation, info = env.reset(seed=SEED)
    yield observation, info["action_mask"], 0, False
    for action in record.actions:
        observation, reward, done, _, info = env.step(action)
        yield observation, info["action_mask"], reward, done
    yield env.unwrapped.world.digest()


def through_vector(record):
    env = gym.make_vec("fiefdom/Custom-v0", 2, scenario=record.scenario, seat=0)
    observations, info = env.reset(seed=SEED)
    yield observations[0], info["action_mask"][0], 0, False
    for action in record.actions:
        observations, rewards, done, _, info = env.step([action, 0])
        yield observations[0], info["action_mask"][0], rewards[0], done[0]
    yield env.batch.world(0).digest()


def through_parallel(record):
    env, agent = fiefdom.parallel_env(record.scenario, bots(record.scenario)), "player_0"
    observations, infos = env.reset(seed=SEED)
    yield observations[agent], infos[agent]["action_mask"], 0, False
    for action in record.actions:
        observations, rewards, done, _, infos = env.step({agent: action})
        yield observations[agent], infos[agent]["action_mask"], rewards[agent], done[agent]
    yield env.world.digest()


def through_aec(record):
    env = fiefdom.aec_env(record.scenario, bots(record.scenario))
    env.reset(seed=SEED)
    for action in [*record.actions, None]:
        observation, reward, done, _, info = env.last()
        yield observation, info["action_mask"], reward, done
        env.step(action)
    yield env.world.digest()


def through_sb3(record):
    env = fiefdom.sb3_vec_env(record.scenario, 2, seat=0, mask_in_obs=True)
    env.seed(SEED)
    seen = env.reset()
    yield seen["observation"][0], seen["action_mask"][0], 0, False
    for action in record.actions:
        before = env.get_attr("world")[0].clone()
        seen, rewards, done, infos = env.step(np.array([action, 0]))
        own = infos[0].get("terminal_observation", {key: rows[0] for key, rows in seen.items()})
        yield own["observation"], own["action_mask"], rewards[0], done[0]
    # The last position is gone by now, so play the last step again on the clone.
    bot = fiefdom.make_agent("rule")
    while before.standings()[0].rank is None:
        before.step({seat: bot.choose(before, seat) if seat else action for seat in before.movers})
    yield before.digest()


@pytest.fixture(scope="module")
def rewards(record):
    return [step[2] for step in list(through_batch(record))[:-1]]


WAYS = {
    "batch": through_batch,
    "batch of 4": partial(through_batch, worlds=4),
    "batch of 5 on 3 threads": partial(through_batch, worlds=5, threads=3),
    "gym": through_gym,
    "vector": through_vector,
    "parallel": through_parallel,
    "aec": through_aec,
    "sb3": through_sb3,
}


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_every_adapter_plays_the_game_that_a_world_plays(record, rewards, way):
    *steps, digest = WAYS[way](record)
    observations, masks, paid, done = zip(*steps, strict=True)
    assert_array_equal(observations, record.observations)
    assert_array_equal(masks, record.masks)
    assert_array_equal(paid, rewards)
    assert list(done) == [False] * len(record.actions) + [True]
    assert digest == record.digest


@pytest.mark.slow
def test_a_game_with_no_bots_is_the_same_in_turns_at_once_and_across_saves(scenario, tmp_path):
    world, random = fiefdom.World(scenario, SEED), np.random.default_rng(1)
    parallel, aec = fiefdom.parallel_env(scenario), fiefdom.aec_env(scenario)
    observations, _ = parallel.reset(seed=SEED)
    aec.reset(seed=SEED)
    rounds = 0
    while not world.over:
        if rounds % 150 == 30:
            world.save(tmp_path / "game")
            world = fiefdom.World.load(tmp_path / "game")
        seats = {agent: parallel.possible_agents.index(agent) for agent in parallel.agents}
        actions = {agent: draw(random, world.action_mask(seat)) for agent, seat in seats.items()}
        while aec.terminations[aec.agent_selection]:
            aec.step(None)
        for agent, seat in seats.items():
            assert aec.agent_selection == agent
            assert (aec.observe(agent) == observations[agent]).all()
            assert (world.observe(seat) == observations[agent]).all()
            aec.step(actions[agent])
        world.step({seats[agent]: action for agent, action in actions.items()})
        observations, rewards, *_ = parallel.step(actions)
        assert aec.rewards == rewards
        rounds += 1
    assert not parallel.agents
    assert world.digest() == parallel.world.digest() == aec.world.digest()


def test_a_worlds_series_of_games_does_not_depend_on_the_batch(brawl):
    def play(worlds, threads):
        env = fiefdom.BatchEnv(brawl, worlds, {2: "random"}, threads, max_cycles=25)
        env.reset(SEED)
        steps = [env.step(env.sample_actions()).obs[:2] for _ in range(90)]
        return np.array(steps).tobytes(), [env.world(index).digest() for index in range(2)]

    assert play(2, 1) == play(2, 2) == play(7, 1) == play(7, 4)


def test_neighbouring_seeds_share_no_game(brawl):
    env, seeds = fiefdom.BatchEnv(brawl, 4), []
    for seed in (0, None, 1, None):
        env.reset(seed)
        seeds += [env.world(index).seed for index in range(4)]
    assert len(set(seeds)) == 16
    assert (seeds[0], seeds[8]) == (0, 1)
