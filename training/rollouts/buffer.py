"""The choices of one rollout, their advantages, and minibatches of them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fiefdom.agents.policies.networks import Network, NetworkInputs
from fiefdom.engine.features.planes import plane_shape
from fiefdom.envs.batch import BatchEnv
from fiefdom.envs.rewards import Integers

from ..devices import padded
from .games import Choices

NO_CHOICE = -1  # pads a sequence or a minibatch


class Minibatch(NamedTuple):
    """Rows are by turn and then by sequence. Without memory, a sequence has one turn."""

    inputs: NetworkInputs  # the memory is that of each sequence's first turn alone
    masks: Tensor
    actions: Tensor
    advice: Tensor  # the teacher's, or else the action again
    log_chances: Tensor
    advantages: Tensor
    returns: Tensor
    counted: Tensor  # 0 for padding


class ChoiceBuffer:
    """A step with no choice teaches nothing: its reward goes to the seat's choice before."""

    def __init__(self, steps: int, network: Network, batch: BatchEnv, dtype: torch.dtype) -> None:
        capacity, radius = steps * batch.seats.size, network.map_radius
        planes = plane_shape(batch.scenario, radius) if radius else (0, 0, 0)
        self.inputs = NetworkInputs(
            torch.zeros(capacity, network.features, dtype=dtype),
            torch.zeros(capacity, *planes, dtype=dtype),
            torch.zeros(capacity, network.memory_size),
        )
        self.masks = np.zeros((capacity, network.actions), np.int8)
        self.holders, self.actions, self.advice, self.episodes = np.zeros((4, capacity), np.int64)
        self.chances, self.values, self.returns, self.advantages = np.ones(
            (4, capacity), np.float32
        )
        self.clear()

    def clear(self) -> None:
        self._steps: list[tuple[slice, Integers, NDArray[Any], NDArray[Any]]] = []
        self.count = 0

    def add(
        self, choices: Choices, advice: Integers, rewards: NDArray[Any], discounts: NDArray[Any]
    ) -> None:
        """`rewards` and `discounts` have every row, whether or not it chose."""
        new = slice(self.count, self.count + len(choices.rows))
        for store, part in zip(self.inputs, choices.inputs, strict=True):
            if part.numel():
                store[new] = part
        self.holders[new], self.masks[new] = choices.holders, choices.masks
        self.actions[new], self.advice[new] = choices.actions, advice
        self.chances[new], self.values[new] = choices.chances, choices.values
        self._steps.append((new, choices.rows, rewards, discounts))
        self.count = new.stop

    def finish(self, last_values: NDArray[Any], gae_lambda: float) -> None:
        """Work out the advantages (Schulman et al., 2016), with lambda applied at choices only."""
        ahead = last_values.astype(np.float64)  # by row: the return from the step after
        episodes = np.arange(len(ahead))  # a number for each row's game, unlike any other's
        for own, rows, rewards, discounts in reversed(self._steps):
            ahead = rewards + discounts * ahead
            episodes += len(episodes) * (discounts == 0)
            self.returns[own], self.episodes[own] = ahead[rows], episodes[rows]
            ahead[rows] += (1 - gae_lambda) * (self.values[own] - ahead[rows])
        np.subtract(self.returns, self.values, out=self.advantages)

    def sequences(self, holder: int, length: int, share: float) -> Integers:
        """By sequence and turn: a holder's choices, in runs from one seat and game.

        Only the `share` whose advantages are furthest from the mean is kept, since the rest would
        move the policy little. Their advantages are normalised.
        """
        own = np.flatnonzero(self.holders[: self.count] == holder)
        table = own[:, None] if length == 1 else self._in_runs(own, length)
        if len(own) < 2:
            return table
        self.advantages[own] -= self.advantages[own].mean()
        if dropped := int(len(table) * (1 - share)):
            filled = table != NO_CHOICE
            sizes = (np.abs(self.advantages[table]) * filled).sum(axis=1) / filled.sum(axis=1)
            table = table[np.sort(sizes.argpartition(dropped)[dropped:])]
        kept = table[table != NO_CHOICE]
        self.advantages[kept] /= np.sqrt(np.square(self.advantages[kept]).mean()) + 1e-8
        return table

    def minibatches(
        self, sequences: Integers, parts: int, random: np.random.Generator, device: torch.device
    ) -> Iterator[Minibatch]:
        """Exactly `parts` of them, in a random order. Some may be all padding."""
        columns = self.masks, self.actions, self.advice, self.chances, self.advantages, self.returns
        stores = [*self.inputs[:2], *map(torch.from_numpy, columns)]
        for part in np.array_split(sequences[random.permutation(len(sequences))], parts):
            table = np.full((sequences.shape[1], padded(max(1, len(part)))), NO_CHOICE)
            table[:, : len(part)] = part.T
            rows = torch.from_numpy(table.ravel().clip(0))
            features, planes, masks, actions, advice, chances, advantages, returns = (
                store.index_select(0, rows).to(device) for store in stores
            )
            memory = self.inputs.memory[rows[: table.shape[1]]].to(device)
            counted = torch.from_numpy(table.ravel() != NO_CHOICE).to(device, torch.float32)
            inputs = NetworkInputs(features, planes, memory)
            yield Minibatch(
                inputs, masks, actions, advice, chances.log(), advantages, returns, counted
            )

    def _in_runs(self, choices: Integers, length: int) -> Integers:
        choices = choices[self.episodes[choices].argsort(kind="stable")]
        episodes = self.episodes[choices]
        turns = (np.arange(len(choices)) - episodes.searchsorted(episodes)) % length
        table = np.full(((turns == 0).sum(), length), NO_CHOICE)
        table[(turns == 0).cumsum() - 1, turns] = choices
        return table
