"""The quick ways through a step give what the simple ones do."""

import numpy as np
import pytest

from fiefdom import BatchEnv, parallel_env
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.rules import NEVER
from fiefdom.engine.state.seeds import Purpose, derive_seed, seat_streams
from fiefdom.envs._core.sampling import blank_masks, sample_legal
from fiefdom.envs.adapters.gym import GymEnv


@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 3])
def test_a_bound_call_plays_as_the_seating_does(threads):
    """A journal is drained in Python, so that batch plays through `Seating`."""
    shared = {"num_worlds": 20, "bots": {2: "rule"}, "max_cycles": 250}
    bound = BatchEnv("skirmish", threads=threads, **shared)
    seated = BatchEnv("skirmish", journal=True, **shared)
    bound.reset(5), seated.reset(5)
    size = bound.seating.worlds.buffers.size
    for _ in range(260):
        actions = bound.sample_actions()
        assert np.array_equal(actions, seated.sample_actions())
        assert all(map(np.array_equal, bound.step(actions), seated.step(actions)))
    assert bound.seating.worlds.buffers.size > size  # so some step had to be resumed


def test_pettingzoos_infos_are_those_of_the_other_adapters():
    _, infos = parallel_env("duel", {0: "rule"}).reset(seed=0)
    np.testing.assert_equal(infos["player_1"], GymEnv("duel", seat=1).reset(seed=0)[1])


def test_each_game_has_the_seeds_that_numpy_derives():
    batch, root = BatchEnv("duel", 3, {1: "random"}), 2**53 - 1
    batch.reset(root)
    batch.reset()
    for world in range(3):
        seed = derive_seed(Purpose.PLAY, root, world, 1)
        assert batch.world(world).seed == seed
        assert np.array_equal(batch.seating.controllers["stream"][world], seat_streams(seed, 2))


@pytest.mark.parametrize("choices", [1, 5, 61, 62, 63, 64, 124, 125, 200])
def test_a_sample_is_its_share_of_the_way_through_the_legal_actions(choices):
    random, rows = np.random.default_rng(choices), 50
    masks = (random.random((rows, choices)) < random.random((rows, 1))).astype(np.int8)
    masks[:, 0] = 1
    kept, actions = blank_masks(rows, choices), np.empty((1, rows), np.int64)
    kept[:rows] = masks
    sample_legal(kept, np.array([7]), np.array([3]), actions)
    for row, mask in enumerate(masks):
        fraction = noise(noise(7 ^ NEVER, 3), row) / NOISE_RANGE
        assert actions[0, row] == mask.nonzero()[0][int(fraction * mask.sum())]
