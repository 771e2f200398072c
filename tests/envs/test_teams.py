"""Teams: who plays the learner's allies, and when a teammate is done."""

import numpy as np
import pytest

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv

PAIRS = {"players": 4, "teams": [2, 2], "ending.steps": 3}


def test_each_rival_team_is_one_opponent_and_the_allies_are_bots(brawl):
    trios = {"players": 6, "teams": [2, 2, 2]}
    env = GymEnv(brawl, ["a=idle", "b=idle"], allies="c=idle", seat=3, overrides=trios)
    env.reset(seed=0)
    assert env.batch.labels() == ["b", "b", "c", "learner", "a", "a"]


def test_by_default_the_allies_are_the_opponents(brawl):
    env = GymEnv(brawl, "idle", seat=0, overrides=PAIRS)
    env.reset(seed=0)
    assert env.batch.labels() == ["learner", "idle", "idle", "idle"]


def test_with_itself_for_allies_a_team_is_rows_that_end_and_are_paid_together(brawl):
    env = GymVectorEnv(brawl, 4, "idle", allies="self", seat=2, overrides=PAIRS, reward="outcome")
    env.reset(seed=0)
    build = env.action_names.index("upgrade:keep")
    for actions in ([0, build, 0, 0], [0] * 4, [0] * 4):
        observations, rewards, terminated, *_ = env.step(np.array(actions))
    assert (rewards.tolist(), terminated.all()) == ([1, 1, 0, 0], True)
    assert (observations[1] == env.batch.world(0).observe(3)).all()


def test_sb3_restarts_all_the_rows_of_a_teams_game(brawl):
    env = fiefdom.sb3_vec_env(brawl, 4, "idle", allies="self", overrides=PAIRS)
    env.reset()
    *_, (observations, _, done, infos) = [env.step(np.zeros(4, int)) for _ in range(3)]
    assert (done.all(), [info["episode"]["l"] for info in infos]) == (True, [3] * 4)
    for row, world in enumerate(env.get_attr("world")):
        assert world.second == 0
        assert (observations[row] == world.observe(env.batch.seats.item(row))).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"allies": "idle"}, "brawl has no teams"),
        ({"allies": [], "overrides": PAIRS}, "allies: name at least one"),
        ({"allies": "self", "overrides": PAIRS}, "num_envs is a multiple of 2, not 1"),
        ({"allies": "self", "overrides": {"teams": [1, 2]}}, "one size"),
    ],
)
def test_wrong_allies_are_refused(brawl, options, cause):
    with pytest.raises(fiefdom.InputError, match=cause):
        GymEnv(brawl, "idle", **options)


def test_a_landless_teammate_waits_a_step_at_a_time_and_shares_the_outcome(brawl):
    class Conqueror:
        def act_view(self, view):
            if view.points == view.second == 0:
                return "train:soldier:1"
            if view.second == 10:
                return "train:lord:1"
            return next((a for a in view.legal_actions if a == "attack:rival0:conquest"), "wait")

    def play(seat):
        bots = {0: Conqueror, 3 - seat: "idle"}
        env = fiefdom.parallel_env(brawl, bots, overrides={"teams": [1, 2]}, reward="outcome")
        env.reset(seed=0)
        while env.agents:
            _, rewards, _, _, infos = env.step({f"player_{seat}": "wait"})
            landless = env.world.standings()[seat].cities == 0
            yield landless, *rewards.values(), infos[f"player_{seat}"]["action_mask"].sum()

    steps = max((list(play(seat)) for seat in (1, 2)), key=lambda own: sum(one[0] for one in own))
    waiting = [one[1:] for one in steps if one[0]]
    assert len(steps) == 80
    assert len(waiting) > 10
    assert set(waiting[:-1]) == {(0, 1)}
