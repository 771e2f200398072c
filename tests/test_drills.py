"""Each drill is won by the skill that it names, and by no other."""

import gymnasium as gym
import pytest
from support.skills import SKILLS, Chance, first_legal

import fiefdom
from fiefdom.configs.catalogue import shipped
from fiefdom.envs.registry import environment_id
from fiefdom.viewer.replays.verification import first_difference


def test_every_drill_has_a_script():
    drills = {name for name in shipped("scenario") if "drill" in name}
    assert {f"{name}-v0" for name in (*SKILLS, "drill-ally")} == drills


@pytest.mark.parametrize(
    ("trader", "ranks"),
    [
        (["accept:invitation0", "ship:ally0"], [1, 2, 3]),
        (["ship:rival0"], [1, 3, 2]),  # the builder is its nearer rival
        (["accept:invitation0"], [2, 3, 1]),
    ],
)
def test_the_giant_is_beaten_by_both_only_if_they_ally_and_share(trader, ranks):
    world = fiefdom.World("drill-ally", 1)
    builder = world.view(0).city.place
    assert world.view(1).rivals[0].place == builder
    world.step({0: fiefdom.orders.Invite(city=builder, target=world.view(1).city.place)})
    while not world.over:
        world.step({0: "upgrade:wonder", 1: first_legal(world.view(1), *trader)})
    assert [standing.rank for standing in world.standings()] == ranks


@pytest.mark.slow
@pytest.mark.parametrize("drill", SKILLS)
def test_only_the_script_of_the_right_skill_wins(drill):
    for name, script in SKILLS.items():
        result = fiefdom.evaluate(script, drill, games=10 if name == drill else 2)
        assert result.win_rate >= 0.9 if name == drill else result.wins == 0, name


@pytest.mark.parametrize("drill", SKILLS)
def test_play_at_random_seldom_wins(drill):
    for agent in (Chance, "random"):
        assert fiefdom.evaluate(agent, drill, games=40).win_rate <= 0.2


@pytest.mark.parametrize("drill", SKILLS)
def test_a_drill_has_the_names_of_the_duel(drill):
    env, duel = gym.make(environment_id(f"{drill}-v0")).unwrapped, fiefdom.World("duel")
    assert (env.feature_names, env.action_names) == (duel.feature_names, duel.action_names)


def test_the_replay_of_a_drill_starts_as_the_game_did(tmp_path):
    (row,) = fiefdom.evaluate("rule", "drill-conquer", games=1, replays=tmp_path).rows
    replay = fiefdom.Replay.load(row.replay)
    assert replay.cities(0) == fiefdom.World("drill-conquer", row.seed).cities()
    assert first_difference(replay) is None
