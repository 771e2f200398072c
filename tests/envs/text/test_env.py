"""The text environment: its spaces, its refusals, and whole games."""

import copy
import re
import runpy
from pathlib import Path

import gymnasium as gym
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from fiefdom import InputError
from fiefdom.envs.text import env as env_module
from fiefdom.envs.text import text_env
from fiefdom.orders import Upgrade, Wait

SCRIPT = runpy.run_path(Path(__file__).with_name("conqueror.py"))
conqueror, play = SCRIPT["conqueror"], SCRIPT["play"]


@pytest.fixture
def env():
    env = text_env("duel", opponents="rule")
    env.reset(seed=0)
    return env


@pytest.mark.slow
def test_it_passes_gymnasiums_checker(env):
    check_env(env, skip_render_check=True)
    assert env.step(env.action_space.sample())[0] in env.observation_space


def test_the_rules_come_once(env):
    first = env.reset(seed=0)[0]
    assert first.startswith(env.rules + "\n\nSecond 0 of 43200.")
    assert env.step("wait 60")[0].startswith("Ordered: wait until 60.\n\nSecond 60 of 43200.")


def test_text_plays_the_game_that_its_orders_do(env):
    plain = gym.make("fiefdom/Duel-v0", opponents="rule").unwrapped
    plain.reset(seed=0)
    mine = Upgrade(city=plain.world.view(plain.seat).city.place, building="mine")
    for reply, order in (("upgrade mine", mine), ("wait until 900", Wait(until=900))):
        assert env.step(reply)[1:4] == plain.step(order)[1:4]
        assert env.world.digest() == plain.world.digest()


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("upgrade mien", "did you mean 'mine'?"),
        (
            "train 1 axeman",
            "train 1 axeman: a building that it needs is too low (it needs barracks",
        ),
        ("upgrade mine in 7, 4", "upgrade mine in (7, 4): "),
        ("found (15, 0)", "(15, 0) is off the map"),
        ('{"verb": "upgrade", "building": "\N{CROWN}\ud800"}', "unknown building '?"),
        ("wait " * 5000, "the limit is 20000"),
    ],
    ids=["mistyped", "refused", "a rival's city", "off the map", "odd letters", "too long"],
)
def test_a_bad_order_gets_its_reason_and_changes_nothing(env, reply, reason):
    account, before = env.reset(seed=0)[0].removeprefix(env.rules), env.world.digest()
    text, reward, terminated, truncated, info = env.step(reply)
    verdict = text.removesuffix(account)
    assert re.fullmatch(f"Refused: .*{re.escape(reason)}.* Nothing has changed.", verdict)
    assert text in env.observation_space
    assert (reward, terminated, truncated, env.world.digest()) == (0, False, False, before)
    assert (info["order"], info["illegal_actions"], bool(info["refusal"])) == ("", 1, True)


def test_a_player_who_never_gives_an_order_waits_and_so_reaches_the_end():
    env = text_env("duel", "idle", max_refusals=2, overrides={"ending.steps": 30})
    calls, (text, _, terminated, _, info) = play(env, lambda _: "Hello!", seed=0)
    assert (calls, terminated, info["illegal_actions"]) == (2 * 30 // 10, True, 6)
    assert "After 2 refusals in a row, you waited.\n\nThe game is over, by time." in text
    with pytest.raises(ResetNeeded):
        env.step("wait")


def test_an_order_starts_the_count_of_refusals_again(env):
    for reply in ("", "", "wait 60", "", ""):
        env.step(reply)
    assert env.world.second == 60


def test_max_cycles_cuts_a_wait_short():
    calls, step = play(text_env("duel", "idle", max_cycles=5), lambda _: "wait 1 hour", seed=0)
    assert (calls, step[2:4]) == (1, (False, True))
    assert "stopped early.\n\nSecond 300 " in step[0]


def test_a_step_plays_on_while_the_player_has_no_turn_and_sums_the_rewards(monkeypatch):
    stops = {"inactivity": {"steps": {"min": 1, "max": 1}, "seats": [0]}, "ending.steps": 20}
    env = text_env("duel", "rule", seat=0, overrides=stops)
    env.reset(seed=0)
    rewards = [env.game.step("wait")[1] for _ in range(20)]
    env.reset(seed=0)
    assert env.step("wait 60")[1:3] == (pytest.approx(sum(rewards)), True)
    monkeypatch.setattr(env_module, "MAX_ROUNDS_WITHOUT_TURN", 2)
    env.reset(seed=0)
    assert env.step("wait 60")[0].endswith("You have no turn, and can only wait.")
    assert env.step("upgrade mine")[4]["refusal"] == "you have no turn, and can only wait"


def test_the_counters_are_the_players(env):
    env.step("upgrade mine")
    assert dict(zip(env.counter_names, env.counters(), strict=True)) == env.world.counters(env.seat)


def test_an_observation_is_cut_to_fit_its_space(monkeypatch):
    monkeypatch.setattr(env_module, "MAX_ACCOUNT", 100)
    env = text_env("duel")
    text = env.reset(seed=0)[0]
    assert text in env.observation_space
    assert text.endswith("no room")


def test_a_copy_plays_on_alike(env):
    env.step("upgrade mine")
    assert copy.deepcopy(env).step("wait") == env.step("wait")


def test_a_callers_mistake_raises(env):
    with pytest.raises(InputError, match="an action is text, not 3"):
        env.step(3)
    with pytest.raises(InputError, match="max_refusals is a whole number from 1, not 0"):
        text_env(max_refusals=0)
    with pytest.raises(InputError, match="mask_in_obs has no meaning"):
        text_env(mask_in_obs=True)


@pytest.mark.slow
def test_a_script_that_reads_only_the_text_wins_a_duel_in_a_few_hundred_calls(env):
    calls, (text, *_, info) = play(env, conqueror, seed=0)
    assert (info["outcome"], info["illegal_actions"]) == (1, 0)
    assert calls < 300
    assert "The game is over, by conquest. Your outcome is 1," in text
