"""Random play, beside MAgent2. The time includes observations, masks, sampling and resets."""

from collections.abc import Iterator
from functools import partial
from itertools import count

import gymnasium
import numpy as np
from magent2.environments import battle_v4

import fiefdom
from measures.rates import Play, median_rates, size_of
from measures.rows import Row, rounded

WORLDS = (64, 256)  # the quicker is held to the target
THREADED_WORLDS = 2048


def batch() -> Iterator[Row]:
    envs = {worlds: fiefdom.BatchEnv("skirmish", worlds) for worlds in WORLDS}
    plays = {f"{worlds} worlds": batch_play(env) for worlds, env in envs.items()}
    what = '`BatchEnv("skirmish")`, 8 seats at random'
    yield beside_magent(what, plays, envs[WORLDS[0]].observation_space, least=8)


def vector() -> Iterator[Row]:
    envs = {
        count: gymnasium.make_vec("fiefdom/Duel-v0", count, opponents="rule") for count in WORLDS
    }
    plays = {f"{count} games": vector_play(env) for count, env in envs.items()}
    what = "`make_vec` duel against `rule`, whose own steps do not count"
    yield beside_magent(what, plays, envs[WORLDS[0]].single_observation_space, least=4)


def threads() -> Iterator[Row]:
    batch_play(fiefdom.BatchEnv("skirmish", 2))()  # compiles
    plays = [batch_play(fiefdom.BatchEnv("skirmish", THREADED_WORLDS, threads=n)) for n in (1, 2)]
    one, two = median_rates(*plays, rounds=3, warm_up=False)
    what = f"two threads over one, in {THREADED_WORLDS:,} worlds of `skirmish`"
    yield Row(what, two / one, "x", f"{rounded(two)} and {rounded(one)} a second", least=1.7)


def realm() -> Iterator[Row]:
    env = fiefdom.parallel_env("realm")
    space = env.observation_space(env.possible_agents[0])
    what = "PettingZoo Parallel `realm`, at random"
    yield beside_magent(what, {"one game": parallel_play(env)}, space, least=1.5)


def beside_magent(what: str, plays: dict[str, Play], space: gymnasium.Space, least: float) -> Row:
    peer = battle_v4.parallel_env()
    theirs, *ours = median_rates(partial(play_magent, peer, count()), *plays.values())
    each = ", ".join(f"{rounded(rate)} in {name}" for name, rate in zip(plays, ours, strict=True))
    peer_size = size_of(peer.observation_space(peer.possible_agents[0]))
    detail = f"{each} ({size_of(space)}); MAgent2 {rounded(theirs)} ({peer_size})"
    return Row(f"{what}, over MAgent2", max(ours) / theirs, "x", detail, least=least)


def play_magent(env, seeds: Iterator[int]) -> int:
    seed, steps = next(seeds), 0
    random, choices = np.random.default_rng(seed), env.action_space(env.possible_agents[0]).n
    env.reset(seed=seed)
    while env.agents:
        steps += len(env.agents)
        actions = random.integers(choices, size=len(env.agents)).tolist()
        env.step(dict(zip(env.agents, actions, strict=True)))
    return steps


def batch_play(env: fiefdom.BatchEnv) -> Play:
    """Each call goes on from the last for the length of a game, so no game is cut short."""
    step = env.reset(seed=0)

    def play() -> int:
        nonlocal step
        steps = 0
        for _ in range(env.scenario.ending.steps + 1):
            steps += np.count_nonzero(step.active)
            step = env.step(env.sample_actions())
        return steps

    return play


def vector_play(env: gymnasium.vector.VectorEnv) -> Play:
    """As `batch_play`. After a game's end comes a step that only resets it, and does not count."""
    env.reset(seed=0)

    def play() -> int:
        steps = 0
        for _ in range(env.scenario.ending.steps + 1):
            _, _, terminated, _, _ = env.step(env.batch.sample_actions()[:, 0])
            steps += env.num_envs - np.count_nonzero(terminated)
        return steps

    return play


def parallel_play(env) -> Play:
    """Seats that have yet to join are in `agents`, so a batch counts the same game beforehand."""
    twin, steps = fiefdom.BatchEnv(env.scenario), 0
    step = twin.reset(seed=0)
    while not step.world_done[0]:
        steps += np.count_nonzero(step.active)
        step = twin.step(twin.sample_actions())

    def play() -> int:
        env.reset(seed=0)
        while env.agents:
            actions = env.batch.sample_actions()[0].tolist()
            env.step(dict(zip(env.possible_agents, actions, strict=True)))
        return steps

    play()
    assert env.world.digest() == twin.world().digest()
    return play
