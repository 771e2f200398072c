"""Sequential turns, and several cities a step."""

import numpy as np
import pytest

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv

IN_TURN = {"turns": "sequential", "ending.steps": 6}


def test_each_agent_is_asked_alone_and_sees_the_last_move(brawl):
    env = fiefdom.aec_env(brawl, overrides=IN_TURN | {"game.sight": 30})
    env.reset(seed=0)
    before = env.observe("player_1")
    env.step("found:site0")
    observation, *_, info = env.last()
    assert (env.agent_selection, env.world.second) == ("player_1", 0)
    assert (observation == env.world.observe(1)).all()
    assert (observation != before).any()
    assert info["action_mask"].sum() > 1 == env.infos["player_0"]["action_mask"].sum()
    assert (env.observe("player_2") == env.world.observe(2)).all()
    assert not env.metadata["is_parallelizable"]


def test_shaping_is_discounted_by_an_agents_own_turns(brawl):
    def rewards(env):
        env.reset(seed=0)
        for agent in env.agent_iter():
            _, reward, done, *_ = env.last()
            yield from [reward] * (agent == "player_0")
            env.step(None if done else "upgrade:keep" if agent == "player_0" else "wait")

    in_turn, at_once = (
        list(rewards(fiefdom.aec_env(brawl, overrides=keys, shaping_gamma=0.5)))
        for keys in (IN_TURN, {"ending.steps": 6})
    )
    assert in_turn == at_once
    assert all(in_turn[1:])


def test_max_cycles_counts_whole_cycles(brawl):
    env, asked = fiefdom.aec_env(brawl, overrides=IN_TURN, max_cycles=2), []
    env.reset(seed=0)
    for agent in env.agent_iter():
        asked.append((agent[-1], env.truncations[agent]))
        env.step(None if env.truncations[agent] else "wait")
    assert asked == [(seat, late) for late in (False, False, True) for seat in "012"]


def test_a_turn_observes_one_seat_however_many_there_are(brawl, monkeypatch):
    env = fiefdom.aec_env(brawl, overrides=IN_TURN | {"players": 9})
    env.reset(seed=0)
    rows, see = [], env.batch._observe
    monkeypatch.setattr(env.batch, "_observe", lambda asked: rows.append(len(asked)) or see(asked))
    for _ in env.agent_iter(20):
        env.last()
        env.step("wait")
    assert rows == [1] * 20


@pytest.mark.parametrize("seat", range(3))
def test_a_lone_learner_is_always_to_move(brawl, seat):
    env = GymEnv(brawl, "idle", seat=seat, overrides=IN_TURN)
    env.reset(seed=0)
    for step in range(6):
        assert (env.world.movers, env.world.second) == ([seat], 10 * step)
        terminated = env.step("wait")[2]
    assert terminated


@pytest.mark.parametrize("turns", ["sequential", "simultaneous"])
@pytest.mark.parametrize("cities", [1, 2, "all"])
@pytest.mark.parametrize("teams", [None, [2, 1]])
def test_every_environment_plays_the_worlds_own_game(brawl, turns, cities, teams):
    keys = IN_TURN | {"turns": turns, "cities_per_step": cities, "teams": teams}
    world = fiefdom.World(brawl, 4, overrides=keys)
    last = world.action_names.index("found:site0")
    while not world.over:
        world.step({seat: last for seat in world.movers if seat != 1})

    aec = fiefdom.aec_env(brawl, {1: "idle"}, overrides=keys)
    aec.reset(seed=4)
    for agent in aec.agent_iter():
        legal = aec.infos[agent]["action_mask"][last]
        aec.step(None if aec.terminations[agent] else last * legal)
    batch = fiefdom.BatchEnv(brawl, 2, {1: "idle"}, overrides=keys)
    step = batch.reset([4, 4])
    while not step.world_done.any():
        assert step.active.any(axis=1).all()
        step = batch.step(np.full((2, 2), last))
    assert len(world.cities()) > 5
    for other in (aec.world, batch.world(1)):
        assert (other.second, other.cities()) == (world.second, world.cities())


def test_seats_are_searched_only_when_one_may_have_finished(brawl, monkeypatch):
    env = fiefdom.aec_env(brawl, overrides=IN_TURN)
    for _ in range(2):
        env.reset(seed=0)
        searched, due = [], env._game.due
        with monkeypatch.context() as patch:
            patch.setattr(
                env._game,
                "due",
                lambda late, s=searched, d=due: s.append(env.world.second) or d(late),
            )
            for agent in env.agent_iter():
                env.step(None if env.terminations[agent] else "wait")
        assert searched == [0, 60]


def test_a_list_may_mix_sequential_and_simultaneous_turns(brawl):
    kinds = ("sequential", "simultaneous")
    scenarios = [fiefdom.load_scenario(brawl, IN_TURN | {"turns": turns}) for turns in kinds]
    env, drawn = fiefdom.aec_env(scenarios, {1: "idle"}), set()
    for seed in range(6):
        env.reset(seed=seed)
        drawn.add(env.infos["player_0"]["scenario_index"])
        asked = []
        for agent in env.agent_iter():
            asked.append(agent)
            first = len(asked) <= 2
            env.step(None if env.terminations[agent] else "found:site0" if first else "wait")
        assert asked == ["player_0", "player_2"] * (6 + 1)
        assert sorted(city.owner for city in env.world.cities()) == [0, 0, 1, 2, 2]
    assert drawn == {0, 1}
