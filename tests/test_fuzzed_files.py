"""A damaged world, replay or policy is refused with a message, or else it works."""

import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from support.fuzzing import damage_archive, damage_tensors
from support.invariants import it_is_fit_to_be_loaded
from support.play import living
from support.recordings import brawl_replay

from fiefdom import InputError, Replay, World, make_agent, roll_out, watch

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).with_name("samples")


def survivors(content, damage, count, path, load):
    """What loads of `count` damaged copies. Some must, and some must not."""
    loaded = []
    for seed in range(count):
        damaged, change = damage(content, random.Random(seed))
        path.write_bytes(damaged)
        print(seed, ascii(change))
        try:
            loaded.append(load(path))
        except InputError:
            continue
        yield loaded[-1]
    assert 0 < len(loaded) < count


def test_a_damaged_world_that_loads_plays_on(tmp_path):
    content = (SAMPLES / "world-v1.npz").read_bytes()
    for world in survivors(content, damage_archive, 30, tmp_path / "world", World.load):
        for player in living(world):
            assert np.isfinite(world.observe(player)).all()
            assert world.view(player).city in world.knowledge(player).cities
        roll_out(world, "rule", 40)
        it_is_fit_to_be_loaded(world)


def test_a_damaged_replay_that_loads_can_be_read_shown_and_verified(tmp_path):
    brawl_replay().save(path := tmp_path / "game.replay")
    for replay in survivors(path.read_bytes(), damage_archive, 20, path, Replay.load):
        last = replay.header.steps
        assert set(map(repr, replay.knowledge(0, last).cities)) <= set(
            map(repr, replay.cities(last))
        )
        assert all(map(str, replay.journal()))
        assert watch(replay, out=tmp_path / "game.html", open_browser=False).page.stat().st_size
        with suppress(InputError):
            watch(replay, verify=True)


def test_a_damaged_policy_that_loads_gives_probabilities(tmp_path):
    content, path = (SAMPLES / "policy-v1.safetensors").read_bytes(), tmp_path / "a.safetensors"
    for policy in survivors(content, damage_tensors, 60, path, lambda path: make_agent(str(path))):
        seen, mask = np.ones(policy.features), np.ones(len(policy.header.action_names))
        assert policy.probabilities(seen, mask).sum() == pytest.approx(1)
        assert 0 <= policy.act(seen, mask) < len(mask)
