"""The "rgb_array" and "human" modes, with the libraries' own video recorders."""

import copy
import sys

import gymnasium as gym
import imageio_ffmpeg
import numpy as np
import pytest
from stable_baselines3.common.vec_env import VecVideoRecorder

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv
from fiefdom.viewer.frames import windows
from fiefdom.viewer.frames.pictures import HEIGHT, WIDTH, draw
from fiefdom.viewer.frames.scenes import scene_of_world

pygame = windows.pygame


def frames_in(folder):
    [video] = folder.glob("*.mp4")
    return imageio_ffmpeg.count_frames_and_secs(video)[0]


def test_a_learner_gets_its_own_picture_and_pettingzoo_the_whole_world(brawl):
    options = {"overrides": {"game.sight": 2}, "render_mode": "rgb_array"}
    single, vector = GymEnv(brawl, seat=1, **options), GymVectorEnv(brawl, 2, seat=1, **options)
    sb3 = fiefdom.sb3_vec_env(brawl, 2, seat=1, **options)
    everyone = fiefdom.parallel_env(brawl, {0: "rule", 2: "rule"}, **options)
    for env in (single, vector, everyone):
        env.reset(seed=1)
    sb3.seed(1)
    sb3.reset()
    labels = ["rule", "learner", "rule"]
    own, whole = (np.asarray(draw(scene_of_world(single.world, labels, who))) for who in (1, None))
    for frame in (single.render(), vector.render()[0], sb3.get_images()[0], sb3.render()[:HEIGHT]):
        assert (frame.dtype, frame.shape) == (np.uint8, (HEIGHT, WIDTH, 3))
        assert np.array_equal(frame, own)
    assert np.array_equal(everyone.render(), whole)
    assert not np.array_equal(own, whole)


@pytest.mark.slow
def test_record_video_writes_a_frame_for_each_step(tmp_path):
    env = gym.make("fiefdom/Duel-v0", render_mode="rgb_array", max_cycles=3)
    with gym.wrappers.RecordVideo(env, tmp_path / "videos") as env:
        env.reset(seed=0)
        while not env.step(0)[3]:
            pass
    assert frames_in(tmp_path / "videos") == 4


@pytest.mark.slow
def test_the_vector_recorders_write_videos(brawl, tmp_path):
    env = GymVectorEnv(brawl, 2, render_mode="rgb_array")
    env = gym.wrappers.vector.RecordVideo(env, tmp_path / "gym")
    env.reset(seed=0)
    sb3 = fiefdom.sb3_vec_env(brawl, 1, render_mode="rgb_array")
    sb3 = VecVideoRecorder(sb3, tmp_path / "sb3", lambda step: step == 0)
    sb3.reset()
    for one in (env, sb3):
        one.step(np.zeros(one.num_envs, int))
        one.close()
    assert frames_in(tmp_path / "gym") == frames_in(tmp_path / "sb3") == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "wait"),
    [
        (GymEnv, lambda env: env.step(0)),
        (GymVectorEnv, lambda env: env.step([0])),
        (fiefdom.sb3_vec_env, lambda env: env.step(np.array([0]))),
        (fiefdom.parallel_env, lambda env: env.step(dict.fromkeys(env.agents, 0))),
        (fiefdom.aec_env, lambda env: [env.step(0) for _ in range(3)]),
    ],
)
def test_human_mode_shows_each_round_in_a_window_until_it_is_closed(brawl, make, wait, capsys):
    env = make(brawl, render_mode="human")
    env.reset()
    wait(env)
    shown = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    assert np.array_equal(shown, env._frame(0))
    assert copy.deepcopy(env).batch.world(0).second == 10
    assert env.render() is None
    env.close()
    assert pygame.display.get_surface() is None
    assert capsys.readouterr().out == ""


def test_a_game_runs_on_after_its_window_is_shut(brawl):
    env = GymEnv(brawl, render_mode="human")
    env.reset(seed=0)
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    for _ in range(3):
        env.step(0)
    assert (pygame.display.get_surface(), env.world.second) == (None, 30)


def test_a_machine_with_no_screen_is_told_what_to_use(brawl, monkeypatch):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "none-such")
    with pytest.raises(fiefdom.InputError, match=r"cannot open a window.*rgb_array"):
        GymEnv(brawl, render_mode="human").reset()


def test_only_the_window_needs_pygame_and_it_says_what_to_install(brawl, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    monkeypatch.delitem(sys.modules, windows.__name__)
    env = GymEnv(brawl, render_mode="rgb_array")
    env.reset()
    assert env.render().any()
    with pytest.raises(fiefdom.InputError, match="pip install pygame-ce"):
        GymEnv(brawl, render_mode="human").reset()


def test_no_mode_renders_nothing_and_an_unknown_mode_is_refused(brawl):
    env = GymVectorEnv(brawl, 2)
    env.reset(seed=0)
    assert env.render() is None
    with pytest.raises(fiefdom.InputError, match="choose from rgb_array, human, ansi"):
        GymEnv(brawl, render_mode="rgb")
