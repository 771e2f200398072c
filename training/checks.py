"""Held-out checks, by which a run keeps the best policy that it has had.

The candidate and the best so far are both judged anew each time, on games that neither training nor
an evaluation can draw. So no policy stays the best by one lucky score.
"""

from collections.abc import Mapping

import numpy as np

from fiefdom.agents.policies.networks import Network
from fiefdom.agents.seating import LEARNER
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.state.seeds import Purpose, derive_seed
from fiefdom.envs.batch import BatchEnv
from fiefdom.envs.rewards import Integers
from fiefdom.envs.sides import count_sides

from .devices import Device
from .ranks import Ranks
from .rollouts.actors import Actor
from .rollouts.games import Games
from .run.setup import Setup

BEST = 0  # the holder of the seats of the best so far, where it meets the candidate
CHECK_SEATS = 1024  # over all ranks, unless a game for each has more
COST_RATIO = 10  # at least this many steps of training pass for each step of a check


class Checks:
    """They play the named opponents, and in self-play each other."""

    def __init__(self, setup: Setup, worlds: int, device: Device, ranks: Ranks) -> None:
        """`worlds` is how many games this rank trains on, which a check does not exceed."""
        self._setup, self._device, self._ranks = setup, device, ranks
        self._seats = min(worlds * setup.width, CHECK_SEATS // ranks.size)
        length = max(one.ending.steps or 0 for one in setup.plan.scenarios)
        # In steps. It is the same on all ranks, though their batches may differ.
        self.least_gap = COST_RATIO * int(ranks.total(max(self._seats, setup.width))) * length

    def lead(self, candidate: Network, best: Network, steps: int) -> dict[str, float]:
        """By tag: mean outcomes. "held_out/lead" is the candidate's less the best's."""
        setup, figures, lead = self._setup, {}, 0.0
        if setup.others.opponents:
            batch = setup.batch_against_opponents(max(1, self._seats // setup.opposed_width))
            games = self._games(batch)
            new, old = (
                self._outcomes(games, {LEARNER: one}, steps)[0] for one in (candidate, best)
            )
            figures["held_out/outcome"], lead = new, new - old
        if setup.plan.self_play and not setup.plan.scenario.goal:
            worlds = max(1, self._seats // setup.width)
            games = self._games(setup.self_play_batch(worlds, [], self._halves))
            new, old = self._outcomes(games, {LEARNER: candidate, BEST: best}, steps)
            lead += new - old
        return figures | {"held_out/lead": lead}

    def _games(self, batch: BatchEnv) -> Games:
        return Games(
            batch, self._setup.plan.ppo, self._device.dtype, self._setup.network.memory_size
        )

    def _halves(self, scenario: Scenario) -> Integers:
        sides = self._random.permutation(count_sides(scenario)) + self._random.integers(2)
        holders = np.where(sides % 2, LEARNER, BEST) if len(sides) > 1 else np.array([LEARNER])
        return np.repeat(holders, scenario.teams or 1)

    def _outcomes(self, games: Games, networks: Mapping[int, Network], steps: int) -> list[float]:
        """The learner's mean and the others', over each world's first game, and over all ranks."""
        seed, worlds = self._setup.plan.seed, range(games.batch.num_worlds)
        seeds = [derive_seed(Purpose.VALIDATION, seed, steps, self._ranks.rank, w) for w in worlds]
        self._random = np.random.default_rng(seeds[0])
        games.reset(seeds)
        own, outcomes = games.holders == LEARNER, np.zeros(len(games.holders))
        playing = np.ones(len(own), bool)
        actors = {who: Actor(one, self._device, valued=False) for who, one in networks.items()}
        while playing.any():
            games.step(games.choose(actors, self._random)[0])
            finished = playing & games.results["done"]
            outcomes[finished] = games.results["outcome"][finished]
            playing &= ~finished
        sums = [[outcomes[side].sum(), side.sum()] for side in (own, ~own)]
        return [total / max(1, count) for total, count in self._ranks.total(sums).tolist()]
