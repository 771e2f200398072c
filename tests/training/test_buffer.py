"""Advantages, and the choices that are learnt from."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from fiefdom.agents.policies.networks import NetworkInputs
from fiefdom.training.rollouts.buffer import NO_CHOICE, ChoiceBuffer
from fiefdom.training.rollouts.games import Choices


def filled(steps, last_values, gae_lambda=1.0, holders=None):
    """Each step has, by row: the value if it is a choice, the reward, and the discount.

    A choice's one feature is its place in the buffer.
    """
    width = len(last_values)
    network = SimpleNamespace(features=1, actions=2, map_radius=None, memory_size=0)
    buffer = ChoiceBuffer(
        len(steps), network, SimpleNamespace(seats=np.zeros(width)), torch.float32
    )
    for step in steps:
        values, rewards, discounts = np.array(step, float).T
        rows = np.flatnonzero(~np.isnan(values))
        seen = buffer.count + torch.arange(len(rows))[:, None]
        inputs = NetworkInputs(seen, torch.empty(0), torch.empty(0))
        own = np.array(holders or [-1] * width)[rows]
        buffer.add(Choices(rows, own, inputs, 1, 0, 1, values[rows]), 0, rewards, discounts)
    buffer.finish(np.array(last_values), gae_lambda)
    return buffer


def test_the_reward_of_a_step_with_no_choice_goes_to_the_choice_before():
    steps = [(1, 1, 0.9), (None, 2, 0.9), (3, 4, 0), (None, 0, 0), (5, 6, 0.9)]
    buffer = filled([[step] for step in steps], [10], gae_lambda=0.5)
    first = 1 + 0.9 * 2 + 0.9**2 * (3 + 4) / 2
    assert buffer.returns[:3] == pytest.approx([first, 4, 6 + 0.9 * 10])


def test_a_seat_that_is_out_earns_nothing_from_a_game_that_goes_on():
    steps = [[(0, -1, 0), (0, 0, 1)], [(None, 0, 0), (0, 1, 0)], [(0, 0, 1), (0, 0, 1)]]
    assert filled(steps, [7, 8]).returns[:5].tolist() == [-1, 1, 1, 7, 8]


def test_only_a_holders_own_largest_advantages_are_kept_and_normalised():
    steps = [[(0, reward, 0), (0, 100, 0)] for reward in (1, -5, 3, -3)]
    buffer = filled(steps, [0, 0], holders=[-1, -2])
    kept = buffer.sequences(-1, 1, 0.5)[:, 0]
    assert buffer.returns[kept].tolist() == [-5, 3]
    assert buffer.advantages[kept] == pytest.approx([-1, 1], abs=1e-6)


def test_a_sequence_is_of_one_seat_and_one_game_in_order():
    steps = [[(0, 0, 1), (0, 0, 1)], [(0, 0, 0), (None, 0, 1)], *[[(0, 0, 1), (0, 0, 1)]] * 3]
    runs = filled(steps, [0, 0]).sequences(-1, 3, 1).tolist()
    assert sorted(runs) == [[0, 2, NO_CHOICE], [1, 4, 6], [3, 5, 7], [8, NO_CHOICE, NO_CHOICE]]


@pytest.mark.parametrize("parts", [1, 3, 7])
def test_minibatches_count_each_choice_once_however_many_are_asked_for(parts):
    buffer = filled([[(0, 0, 1), (0, 0, 1)]] * 5, [0, 0])
    batches = list(
        buffer.minibatches(buffer.sequences(-1, 2, 1), parts, np.random.default_rng(0), "cpu")
    )
    seen = torch.cat([batch.inputs.features[batch.counted == 1, 0] for batch in batches])
    assert (len(batches), sorted(seen.tolist())) == (parts, [*range(10)])
