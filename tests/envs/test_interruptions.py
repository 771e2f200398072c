"""Ctrl-C, an agent that fails, and a second thread."""

import copy
import sys
import threading
from functools import partial

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv

FOUNDING = {"game.founding.cost.gold": 51, "game.founding.stock.gold": 50}  # so that tables grow


def places_in(work):
    """Python notices a signal as a function begins or returns. Each such place in our code."""
    places = {}
    interrupt(work, lambda place: places.setdefault(place))
    return list(places)


def interrupt(work, is_due):
    def profile(frame, event, _):
        module = frame.f_globals.get("__name__", "")
        if event in ("call", "return", "c_return") and module.startswith("fiefdom"):
            caller = frame.f_back.f_code, frame.f_back.f_lineno
            if is_due((frame.f_code.co_name, frame.f_lineno, event, caller)):
                raise KeyboardInterrupt

    sys.setprofile(profile)
    try:
        work()
    finally:
        sys.setprofile(None)


def found_cities(env):
    env.reset(seed=0)
    found = env.action_names.index("found:site0")
    for _ in range(4):
        env.step(np.full(env.seats.shape, found))


@pytest.mark.slow
@pytest.mark.parametrize("journal", [False, True])
def test_after_ctrl_c_anywhere_a_reset_gives_a_sound_environment(brawl, journal):
    first = fiefdom.BatchEnv(brawl, 1, {2: "random"}, overrides=FOUNDING, journal=journal)
    whole = copy.deepcopy(first)
    found_cities(whole)
    assert whole.seating.worlds.buffers.size > first.seating.worlds.buffers.size
    places = places_in(partial(found_cities, copy.deepcopy(first)))
    assert len(places) > 100
    for place in places[::2]:
        env = copy.deepcopy(first)
        with pytest.raises(KeyboardInterrupt):
            interrupt(partial(found_cities, env), place.__eq__)
        found_cities(env)
        assert env.world().digest() == whole.world().digest()


def test_a_world_plays_on_after_ctrl_c_anywhere(brawl):
    def found(world, until=30):
        while world.second < until:
            world.step(["found:site0"] * 3)

    first = fiefdom.World(brawl, 0, overrides=FOUNDING, journal=True)
    whole = first.clone()
    found(whole, 80)
    places = places_in(partial(found, first.clone()))
    assert any(name == "_use_buffers" for name, *_ in places)
    for place in places:
        world = first.clone()
        with pytest.raises(KeyboardInterrupt):
            interrupt(partial(found, world), place.__eq__)
        found(world, 80)
        assert (world.digest(), world.journal) == (whole.digest(), whole.journal)


class Meddler:
    """Calls a function in the middle of a step."""

    meddle = None

    def act(self, observation, action_mask):
        if Meddler.meddle:
            Meddler.meddle()
        return 0


def one_of_each(scenario):
    """Environments, each with a way to play a round."""
    bots = {1: Meddler, 2: "idle"}
    gym, vector = GymEnv(scenario, Meddler), GymVectorEnv(scenario, 2, Meddler)
    batch, parallel = fiefdom.BatchEnv(scenario, 1, bots), fiefdom.parallel_env(scenario, bots)
    aec, sb3 = fiefdom.aec_env(scenario, bots), fiefdom.sb3_vec_env(scenario, 2, Meddler)
    return [
        (gym, lambda: gym.step(0)),
        (vector, lambda: vector.step([0, 0])),
        (batch, lambda: batch.step([[0]])),
        (parallel, lambda: parallel.step({"player_0": 0})),
        (aec, lambda: aec.step(0)),
        (sb3, lambda: sb3.step(np.zeros(2, int))),
    ]


@pytest.mark.parametrize("fault", [KeyboardInterrupt, ZeroDivisionError])
def test_a_half_played_round_is_not_played_on_from(brawl, monkeypatch, fault):
    def fail():
        raise fault

    for env, step in one_of_each(brawl):
        env.reset()
        with monkeypatch.context() as patch:
            patch.setattr(Meddler, "meddle", fail)
            with pytest.raises((KeyboardInterrupt, fiefdom.InputError)):
                step()
        with pytest.raises(ResetNeeded, match="cut short"):
            step()
        env.reset()
        step()


def test_a_second_thread_is_refused_and_the_first_plays_on(brawl, monkeypatch):
    for env, step in one_of_each(brawl):
        errors = []

        def intrude(step=step, errors=errors):
            Meddler.meddle = None
            with pytest.raises(RuntimeError, match="another thread") as caught:
                step()
            errors.append(caught.value)

        def meddle(intrude=intrude):
            thread = threading.Thread(target=intrude)
            thread.start()
            thread.join()

        env.reset()
        monkeypatch.setattr(Meddler, "meddle", meddle)
        step()
        step()
        assert len(errors) == 1
        assert getattr(env, "batch", env).world().second == 2 * brawl.step_seconds
