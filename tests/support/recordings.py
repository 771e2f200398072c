"""Games for the tests of replays and of pictures."""

import json
import random
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
from support.play import random_actions

from fiefdom import World, match
from fiefdom.engine.game.storage.archives import write_archive
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.tables.rulebook import rulebook_of
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.recorder import AgentName, record

BRAWL = Path(__file__).parents[1] / "envs" / "brawl.yaml"


def transcribed(scenario, seed):
    worlds = Worlds(rulebook_of(scenario), 1, journal=True, transcript=True)
    worlds.start([0], [seed])
    return World.within(worlds, 0)


def replay_of(world):
    return record(ActionLog.of(world), [AgentName("a", "a")] * world.scenario.players)


def play_at_random(scenario, seed, rounds, every):
    """A world after random play, and clones of it by step: every so many, and the last."""
    world, dice, step = transcribed(scenario, seed), random.Random(seed), 0
    clones = {0: world.clone()}
    for left in reversed(range(rounds)):
        second = world.second
        world.step(random_actions(world, dice))
        last = world.over or not left
        if world.second != second or last:
            step += 1
            if step % every == 0 or last:
                clones[step] = world.clone()
        if last:
            break
    return world, clones


def assert_shows(replay, step, world):
    assert replay.cities(step) == world.cities()
    assert replay.armies(step) == world.armies()
    for player in range(world.scenario.players):
        assert replay.knowledge(player, step) == world.knowledge(player)
    assert replay.at("standings", step)[["points", "joined", "inactive", "out"]].tolist() == [
        (one.points, one.joined_second is not None, one.inactive, one.out_second is not None)
        for one in world.standings()
    ]
    if world.scenario.game.terrain:
        assert np.array_equal(replay.ground(step), world.atlas().ground)


@cache
def brawl_replay():
    """A short game with marches and battles, which no test may change."""
    return match("random", BRAWL, seed=1, replay=True).replay


def without_a_row(table):
    return lambda _, arrays: arrays.update(
        {name: array[1:] for name, array in arrays.items() if name.startswith(f"{table}.")}
    )


def rewrite(source, target, change, kind="replay", version=1):
    """Copy a replay's file, after `change(header, arrays)`."""
    with zipfile.ZipFile(source) as archive, np.load(source) as stored:
        header = json.loads(archive.read("header.json"))["game"]
        arrays = {name: stored[name] for name in stored if name != "header.json"}
    change(header, arrays)
    write_archive(target, kind, version, {"game": header}, arrays.items())
    return target
