"""Replays and pictures of games that have a goal, or that are drawn from a list."""

from dataclasses import replace

import numpy as np
import pytest
from support.pages import Played
from support.recordings import BRAWL, replay_of, transcribed

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.orders import Attack
from fiefdom.viewer.frames.pictures import draw
from fiefdom.viewer.frames.scenes import scene_of_replay, scene_of_world
from fiefdom.viewer.goals import goal_of
from fiefdom.viewer.replays.verification import first_difference

CITIES = {
    "camp": {"seat": 0, "troops": {"soldier": 2}},
    "village": {"seat": 0},
    "castle": {"seat": 1, "levels": {"keep": 3}, "troops": {"soldier": 30, "lord": 1}},
}


def play(score):
    """Seat 1 loots one city, captures another, and beats off an attack."""
    changes = {"players": 2, "goal": {"seat": 1, "score": score, "par": 7}}
    world = transcribed(fiefdom.load_scenario(BRAWL, changes | {"starting_cities": CITIES}), 0)
    village, camp, castle = sorted(world.cities(), key=lambda city: sum(city.garrison.values()))
    for city, target, troops in (
        (camp, castle, {"soldier": 2}),
        (castle, camp, {"soldier": 9}),
        (castle, village, {"soldier": 9, "lord": 1}),
    ):
        world.order(city.owner, Attack(city=city.place, target=target.place, troops=troops))
    world.advance(800)
    return Played(world, replay_of(world))


@pytest.mark.parametrize("score", ["points", "income", "loot", "kills_in_defence", "captures"])
def test_the_score_that_is_shown_is_the_one_that_decided_the_game(score):
    played = play(score)
    shown = scene_of_replay(played.replay, played.replay.header.steps).progress
    assert shown == scene_of_world(played.end, "ab").progress
    assert (played.end.ending, shown.score > 0) == ("time", True)
    lead = (shown.score - 7) / (shown.score + 7)
    assert played.end.standings()[1].outcome == pytest.approx(lead)
    assert first_difference(played.replay) is None


def test_a_picture_shows_the_score_to_its_own_seat_alone():
    world = play("loot").end
    own, rivals = (scene_of_world(world, "ab", player) for player in (1, 0))
    assert rivals.progress is None
    assert not np.array_equal(draw(own), draw(replace(own, progress=None)))


@pytest.mark.parametrize("goal", [7, {"seat": 2, "score": "loot", "par": 1}, {"score": "fame"}])
def test_a_goal_that_cannot_be_read_is_not_shown(goal):
    replay = play("loot").replay
    header = replay.header.model_copy(update={"scenario": {"goal": goal}})
    assert goal_of(replace(replay, header=header)) is None


def test_each_episode_from_a_list_is_recorded_under_its_own_scenario(tmp_path):
    env, played = GymEnv(["drill-raid", "drill-conquer"], opponents="idle", record=tmp_path), []
    for seed in range(5):
        env.reset(seed=seed)
        env.step("upgrade:mine")
        played.append((env.world.scenario.name, env.world.cities()))
    env.close()
    replays = [fiefdom.Replay.load(path) for path in sorted(tmp_path.iterdir())]
    assert [(one.header.name, one.cities(1)) for one in replays] == played
    assert len({name for name, _ in played}) == 2
    assert not any(map(first_difference, replays))
