"""Random play, beside MAgent2. The time includes observations, masks, sampling and resets."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import count

import gymnasium
import numpy as np
from magent2.environments import battle_v4

import fiefdom
from measures.rates import Play, median_rates, size_of
from measures.release import VERSION, released
from measures.rows import Row, rounded

WORLDS = (64, 256)  # the quicker is held to the target
MANY_WORLDS, THREADED_WORLDS = 1024, 2048


def batch() -> Iterator[Row]:
    envs = {worlds: fiefdom.BatchEnv("skirmish", worlds) for worlds in WORLDS}
    plays = {f"{worlds} worlds": batch_play(env) for worlds, env in envs.items()}
    what = '`BatchEnv("skirmish")`, 8 seats at random'
    yield beside_magent(what, plays, envs[WORLDS[0]].observation_space, least=5)


def large_batch() -> Iterator[Row]:
    small, large, reusing = median_rates(
        *(batch_play(fiefdom.BatchEnv("skirmish", worlds)) for worlds in (WORLDS[0], MANY_WORLDS)),
        batch_play(fiefdom.BatchEnv("skirmish", MANY_WORLDS), reuse=True),
        rounds=3,
    )
    what = f"`skirmish` in {MANY_WORLDS:,} worlds, over {WORLDS[0]}"
    detail = f"{rounded(large)} and {rounded(small)} a second"
    yield Row(what, large / small, "x", detail, least=0.85)
    yield Row("those worlds with `out=`, over fresh arrays", reusing / large, "x")


def politics() -> Iterator[Row]:
    envs = [fiefdom.BatchEnv(name, WORLDS[0]) for name in ("council", "skirmish")]
    council, skirmish = median_rates(*map(batch_play, envs))
    detail = f"{rounded(council)} ({size_of(envs[0].observation_space)}) and {rounded(skirmish)}"
    yield Row("`council`, over `skirmish`", council / skirmish, "x", detail, least=2 / 3)


def vector() -> Iterator[Row]:
    envs = {count: duels(count) for count in WORLDS}
    plays = {f"{count} games": vector_play(env) for count, env in envs.items()}
    what = "`make_vec` duel against `rule`, whose own steps do not count"
    yield beside_magent(what, plays, envs[WORLDS[0]].single_observation_space, least=4)


def since_release() -> Iterator[Row]:
    with released() as in_release:
        for name in KEPT_PLAYS:
            old, new = median_rates(partial(in_release, play_kept, name), partial(play_kept, name))
            detail = f"{rounded(new)} and {rounded(old)} a second"
            yield Row(f"{name}, over {VERSION}", new / old, "x", detail)


def duels(count: int) -> gymnasium.vector.VectorEnv:
    return gymnasium.make_vec("fiefdom/Duel-v0", count, opponents="rule")


KEPT_PLAYS = {
    "64 skirmishes": cache(lambda: batch_play(fiefdom.BatchEnv("skirmish", 64))),
    "512 skirmishes": cache(lambda: batch_play(fiefdom.BatchEnv("skirmish", 512))),
    "256 duels against `rule`": cache(lambda: vector_play(duels(256))),
}


def play_kept(name: str) -> int:
    return KEPT_PLAYS[name]()()


def counters() -> Iterator[Row]:
    """Every batch plays the same games, so the difference in time is the cost."""
    for worlds in (WORLDS[0], MANY_WORLDS):
        make = partial(fiefdom.BatchEnv, "skirmish", worlds)
        plain = make()
        few, every = {"outcome": 1, "cities_captured": 0.1}, dict.fromkeys(plain.counter_names, 1)
        plays = {
            "a reward of the outcome and a counter": (batch_play(make(reward=few)), 0.1),
            "a reward of every counter": (batch_play(make(reward=every)), 0.1),
            "`counters()`": (batch_play(make(), counted=True), 0.5),
        }
        usual, *rates = median_rates(batch_play(plain), *(play for play, _ in plays.values()))
        for (name, (_, most)), rate in zip(plays.items(), rates, strict=True):
            what = f"{name}, in {worlds:,} skirmishes, over a step"
            yield Row(what, usual / rate - 1, "x", most=most)


def threads() -> Iterator[Row]:
    batch_play(fiefdom.BatchEnv("skirmish", WORLDS[0]))()  # compiles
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


def batch_play(env: fiefdom.BatchEnv, reuse: bool = False, counted: bool = False) -> Play:
    """Each call goes on from the last for the length of a game, so no game is cut short."""
    step = env.reset(seed=0)

    def play() -> int:
        nonlocal step
        steps = 0
        for _ in range(env.scenario.ending.steps + 1):
            steps += np.count_nonzero(step.active)
            actions = env.sample_actions()
            step = env.step(actions, out=step) if reuse else env.step(actions)
            if counted:
                env.counters()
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
