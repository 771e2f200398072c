"""The games under way: who holds each seat, what it sees, and what it is paid."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from fiefdom.agents.policies.networks import NetworkInputs
from fiefdom.agents.policies.policy import allowed_actions
from fiefdom.agents.policies.sampling import Floats, draw_actions
from fiefdom.agents.seating import LEARNER
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.envs.batch import BatchEnv
from fiefdom.envs.many_sides import SelfPlayBatch
from fiefdom.envs.rewards import Flags, Integers

from ..run.settings import PPOSettings
from .actors import Actor, inputs_of
from .growth import GrowthTerms, standings

EXPLOITER = LEARNER - 1  # a holder


class Choices(NamedTuple):
    """Those of one step, by the holders who learn."""

    rows: Integers
    holders: Integers
    inputs: NetworkInputs
    masks: NDArray[np.int8]
    actions: Integers
    chances: Floats
    values: Floats


class Games:
    """A batch, with a row for each seat that the trainer may play, and a holder for each row.

    The holders who learn are negative. After a game's last step, one only starts the next.
    """

    def __init__(self, batch: BatchEnv, ppo: PPOSettings, dtype: torch.dtype, memory: int) -> None:
        """`dtype` is that of the inputs that are kept, and `memory` the size of a network's."""
        self.batch, self._ppo, self._dtype = batch, ppo, dtype
        self.results, self._state = batch.step_state.results, batch.step_state  # by row
        count = len(self.results)
        self.holders = np.full(count, LEARNER)
        if isinstance(batch, SelfPlayBatch):
            self.holders = batch.holders.ravel()  # a view, which each new game changes
        self.returns = np.zeros(count)  # of each row's game so far, without the growth reward
        self.memory = torch.zeros(count, memory)
        self._allowed = allowed_actions(ppo.forbid, batch.action_names)
        books = batch.seating.worlds.rulebooks.books
        self._has_goal = np.array([book.scenario.goal is not None for book in books])
        self._step_seconds = np.array([book.scenario.step_seconds for book in books])

    @property
    def ended(self) -> Flags:
        """By world: the last step ended its game."""
        return self._state.done

    def reset(self, seed: int | list[int]) -> None:
        self.seen = self.batch.reset_rows(seed)
        self._show()
        self.pay_growth(GrowthTerms())
        self._clock = self._staggered = (
            0.0  # the steps of the clock since, and at the last `stagger`
        )

    def stagger(self, rank: int, ranks: int) -> None:
        """Between rollouts, start some first games anew, or all would stay at the same stage."""
        count, length = self.batch.num_worlds, self.batch.scenario.ending.steps or 0
        due = (np.arange(count) * ranks + rank) * length / (count * ranks)
        worlds = np.flatnonzero((self._staggered < due) & (due <= self._clock))
        self._staggered = self._clock
        if len(worlds) and self._clock < length:
            self._restart(worlds)

    def pay_growth(self, terms: GrowthTerms) -> None:
        """On these terms, from now on."""
        self._growth = terms
        self._standing = self._standings()

    def choose(
        self, actors: Mapping[int, Actor], random: np.random.Generator, idle_too: bool = False
    ) -> tuple[Integers, Choices]:
        """An action for every row, drawn by its holder's actor.

        With `idle_too`, the choices include those of learning rows that can only wait.
        """
        if self.memory.numel():  # it must see every turn, and nothing else
            asked = self.results["active"]
        else:
            asked = self._has_choice()
            asked |= idle_too and (self.holders < 0) & ~self.results["done"]
        rows = self._by_holder(asked)
        holders, masks = self.holders[rows], self.seen.masks.take(rows, axis=0)
        own = slice(holders.searchsorted(0))
        inputs = inputs_of(self.seen, self.memory, rows[own], self._dtype)
        logits, values = self._run(actors, rows, remember=True)
        picks, chances, _ = draw_actions(logits, masks, random.random(len(rows)))
        actions = np.full(len(self.holders), WAIT, np.int64)
        actions[rows] = picks
        kept = rows[own], holders[own], inputs, masks[own], picks[own], chances[own], values[own]
        return actions, Choices(*kept)

    def values(self, actors: Mapping[int, Actor]) -> Floats:
        """By row: what its holder expects from here on, if that is one who learns."""
        rows, values = self._by_holder(self.holders < 0), np.zeros(len(self.holders))
        values[rows] = self._run(actors, rows, remember=False)[1]
        return values

    def step(self, actions: Integers) -> None:
        self.seen = self.batch.step_checked(actions.reshape(self.batch.seats.shape))
        self._show()

    def play(self, actions: Integers) -> tuple[NDArray[Any], NDArray[Any]]:
        """Take a step. Return each row's reward, and the discount of all that follows it.

        The discount goes by the clock, however many rounds a step of it has. At the end it is 0.
        """
        worlds, results = self.batch.seating.worlds, self.results
        began, before = worlds.headers["second"].copy(), self._standing
        self.step(actions)
        if isinstance(self.batch, SelfPlayBatch) and results["terminated"].any():
            learning = (self.holders < 0) & ~results["done"]
            self.batch.abandon(~learning.reshape(self.batch.seats.shape).any(axis=1))
        self._standing, playing = self._standings(), results["earning"] & ~results["done"]
        steps = np.maximum(worlds.headers["second"] - began, 0) / self._step_seconds[worlds.drawn]
        self._clock += steps.mean()
        discounts = (self._ppo.gamma**steps)[self._state.worlds] * playing
        rewards = results["reward"].astype(np.float64)
        if self._ppo.reward == "shaped":  # the batch's shaping assumes no discount
            rewards += (discounts - 1) * results["potential"] * playing
        self.returns += rewards
        return rewards + self._growth.weight * (self._standing - before) * playing, discounts

    def count_turns(self) -> int:
        """Of the rows that learn: those that are to move, or whose game has just ended."""
        counted = self.results["active"] | self.ended[self._state.worlds]
        return int(np.count_nonzero(counted & (self.holders < 0)))

    def _restart(self, worlds: Integers) -> None:
        fresh, rows = self.batch.restart_rows(worlds), np.isin(self._state.worlds, worlds)
        self.seen.features[rows], self.seen.masks[rows] = fresh.features, fresh.masks
        if self.seen.maps is not None:
            self.seen.maps[rows] = fresh.maps
        self._show()
        self._standing = self._standings()

    def _by_holder(self, wanted: Flags) -> Integers:
        rows = np.flatnonzero(wanted)
        return rows[self.holders[rows].argsort(kind="stable")]

    def _run(
        self, actors: Mapping[int, Actor], rows: Integers, *, remember: bool
    ) -> tuple[Floats, Floats]:
        """The logits and values of rows that are sorted by holder, in one pass for each holder."""
        logits, values = np.empty((len(rows), len(self._allowed))), np.empty(len(rows))
        holders = self.holders[rows]
        for holder, actor in actors.items():
            own = slice(*holders.searchsorted([holder, holder + 1]))
            if own.stop > own.start:
                logits[own], values[own] = actor.run(
                    self.seen, self.memory, rows[own], remember=remember
                )
        return logits, values

    def _show(self) -> None:
        np.multiply(self.seen.masks, self._allowed, out=self.seen.masks)
        if (first := self._state.ages == 0).any():
            rows = np.flatnonzero(first[self._state.worlds])
            self.returns[rows], self.memory[rows] = 0, 0

    def _has_choice(self) -> Flags:
        return np.asarray(self.seen.masks.view(bool)[:, WAIT + 1 :].any(axis=1))

    def _standings(self) -> NDArray[np.float64]:
        """By row: the logarithm of the player's own worth or, in a drill, its lead over par."""
        worlds, growth = self.batch.seating.worlds, self._growth
        by_row = np.where(self.holders == EXPLOITER, growth.exploiter_aggression, growth.aggression)
        found = standings(worlds, self._state.pairs, by_row.astype(np.float64), growth.team_spirit)
        if self._has_goal.any():
            drills = self._has_goal[worlds.drawn[self._state.worlds]]
            found[drills] = self.results["potential"][drills]
        return found
