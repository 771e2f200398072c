"""Who sits where."""

import pytest

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv


class Builder:
    def act_view(self, view):
        return "upgrade:keep"


def builders(world):
    return [seat for seat in range(world.scenario.players) if world.counters(seat)["upgrades"]]


@pytest.mark.parametrize("seat", range(3))
@pytest.mark.parametrize("key", [int, "player_{}".format])
def test_any_seat_can_be_a_bot(brawl, seat, key):
    env = fiefdom.parallel_env(brawl, {key(seat): Builder})
    env.reset(seed=0)
    assert env.agents == [f"player_{other}" for other in range(3) if other != seat]
    observations, *_ = env.step(dict.fromkeys(env.agents, "wait"))
    assert builders(env.world) == [seat]
    for agent, observation in observations.items():
        assert (observation == env.world.observe(int(agent[-1]))).all()


@pytest.mark.parametrize(
    ("bots", "cause"),
    [
        ({"player_3": "idle"}, "unknown seat 'player_3'"),
        ({-1: "idle"}, "unknown seat"),
        (dict.fromkeys(range(3), "idle"), "every seat"),
        ("rule", "by seat"),
    ],
)
def test_wrong_bots_are_refused(brawl, bots, cause):
    with pytest.raises(fiefdom.InputError, match=cause):
        fiefdom.parallel_env(brawl, bots)


@pytest.mark.parametrize(("seat", "expected"), [(None, {0, 1, 2}), (2, {2})])
def test_the_seed_picks_the_learners_seat_unless_one_is_given(brawl, seat, expected):
    env, taken = GymEnv(brawl, "idle", seat=seat), set()
    for seed in range(12):
        env.reset(seed=seed)
        env.step("upgrade:keep")
        assert builders(env.world) == [env.seat]
        taken.add(env.seat)
    assert taken == expected


def test_a_duel_meets_each_listed_opponent_in_each_seat(brawl):
    env, met = GymEnv(brawl, ["idle", Builder], overrides={"players": 2}), set()
    for seed in range(12):
        env.reset(seed=seed)
        env.step("wait")
        met.add((env.seat, *builders(env.world)))
    assert met == {(0,), (1,), (0, 1), (1, 0)}
