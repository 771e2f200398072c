"""What the one-game interfaces cost. Nothing is sampled: games of random play are played again."""

from collections.abc import Iterator
from functools import partial

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

import fiefdom
from measures.hollow import HollowGym, HollowParallel
from measures.rates import median_rates, size_of
from measures.rows import Row, rounded

SEEDS = range(10)
FEW_SEATS, MANY_SEATS = 256, 4096
CYCLES = {"simultaneous": 10, "sequential": 2}


def parallel() -> Iterator[Row]:
    env = fiefdom.parallel_env("skirmish")
    games = {seed: list(record_parallel(env, seed)) for seed in SEEDS}
    rates = median_rates(*(partial(replay_parallel, e, games) for e in (HollowParallel(env), env)))
    assert not env.agents, "the games that were timed are not those that were recorded"
    space = env.observation_space(env.possible_agents[0])
    yield beside_hollow("PettingZoo Parallel `skirmish`", rates, space, least=1 / 3)


def single() -> Iterator[Row]:
    env = gymnasium.make("fiefdom/Duel-v0", opponents="rule")
    games = {seed: list(record_single(env, seed)) for seed in SEEDS}
    spec = EnvSpec("Hollow-v0", partial(HollowGym, env), disable_env_checker=True)
    hollow = gymnasium.make(spec)  # with the same wrappers
    rates = median_rates(*(partial(replay_single, one, games) for one in (hollow, env)))
    yield beside_hollow("Gymnasium duel against `rule`", rates, env.observation_space, least=1 / 8)


def aec() -> Iterator[Row]:
    """Every seat waits, so that the interface's own work is as large a share as it can be."""
    for turns, cycles in CYCLES.items():
        changes = {"turns": turns, "ending.steps": cycles}
        envs = [
            fiefdom.aec_env("massive", overrides=changes | {"players": seats})
            for seats in (FEW_SEATS, MANY_SEATS)
        ]
        few, many = median_rates(*(partial(play_aec, env) for env in envs), rounds=3)
        what = f"AEC, {turns}: a turn among {MANY_SEATS:,} seats over one among {FEW_SEATS}"
        detail = f"{rounded(1e6 / many)} and {rounded(1e6 / few)} µs"
        yield Row(what, few / many, "x", detail, most=1.5)


def beside_hollow(what: str, rates: list[float], space: gymnasium.Space, least: float) -> Row:
    hollow, ours = rates
    detail = f"{rounded(ours)} and {rounded(hollow)} a second ({size_of(space)})"
    return Row(f"{what}, over one that does nothing", ours / hollow, "x", detail, least=least)


def any_legal(random: np.random.Generator, info: dict) -> int:
    return int(random.choice(np.flatnonzero(info["action_mask"])))


def record_parallel(env, seed: int) -> Iterator[dict[str, int]]:
    random, (_, infos) = np.random.default_rng(seed), env.reset(seed=seed)
    while env.agents:
        yield (actions := {agent: any_legal(random, infos[agent]) for agent in env.agents})
        *_, infos = env.step(actions)


def replay_parallel(env, games: dict[int, list[dict[str, int]]]) -> int:
    steps = 0
    for seed, rounds in games.items():
        env.reset(seed=seed)
        for actions in rounds:
            steps += len(env.agents)
            env.step(actions)
    return steps


def record_single(env: gymnasium.Env, seed: int) -> Iterator[int]:
    random, (_, info), over = np.random.default_rng(seed), env.reset(seed=seed), False
    while not over:
        yield (action := any_legal(random, info))
        _, _, over, _, info = env.step(action)


def replay_single(env: gymnasium.Env, games: dict[int, list[int]]) -> int:
    for seed, actions in games.items():
        env.reset(seed=seed)
        for action in actions:
            env.step(action)
    return sum(map(len, games.values()))


def play_aec(env) -> int:
    env.reset(seed=0)
    turns = 0
    for _ in env.agent_iter():
        _, _, terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else 0)
        turns += 1
    return turns
