"""Self-play: a pool of the learner's earlier selves and of bots, and who plays in each game.

Opponents are weighted by how often the learner loses to them, as in the prioritised fictitious
self-play of Vinyals et al. (2019). Only a few snapshots are live at once, so that each pass of a
network serves many seats.
"""

from pathlib import Path
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from fiefdom.agents.base import DrivenAgent, Driver
from fiefdom.agents.policies.network import Tensors, under
from fiefdom.agents.policies.policy import Policy, PolicyOptions, header_for
from fiefdom.agents.policies.sampling import Streams
from fiefdom.agents.task import Task
from fiefdom.arena.ratings import ANCHOR, ratings_of
from fiefdom.configs.schema.base import Settings
from fiefdom.engine.game.worlds import Pairs, Worlds
from fiefdom.envs.single_agent import SingleAgentBatch

from .plan import NonNegative, RunPlan
from .settings import Weight

LEAST_WEIGHT = 0.03  # of an opponent that always loses, against 1 for one that always wins
MEMORY = 0.5  # the share of the learner's results that outlasts each snapshot
POOL = "pool."  # begins the names of the snapshots' tensors in a checkpoint


class PoolState(Settings):
    """What a checkpoint says of the pool."""

    bots: list[str]
    snapshots: Annotated[
        list[NonNegative], Field(min_length=1)
    ]  # the steps at which each was taken
    wins: list[list[Weight]]  # of row over column: the bots, the snapshots, then the learner

    @model_validator(mode="after")
    def _check(self) -> Self:
        size = len(self.bots) + len(self.snapshots) + 1
        if [len(row) for row in self.wins] != [size] * size:
            raise ValueError("wins does not have a row and a column for each member")
        return self


class League(DrivenAgent, Driver):
    """As an agent, it plays each of its sides with one snapshot for the whole game."""

    label = name = "pool"

    def __init__(self, plan: RunPlan, task: Task, seed: int) -> None:
        self.bots, self.snapshots = plan.opponents, dict[int, Policy]()
        self.wins = np.zeros((len(self.bots) + 1,) * 2)
        self.live: list[int] = []
        self._ppo, self._random = plan.ppo, np.random.default_rng(seed)
        self._header = header_for(task, plan.ppo.network, plan.ppo.forbid)
        self._streams = Streams(plan.ppo.num_envs, task.seats)
        self.seated = np.zeros((plan.ppo.num_envs, task.seats), np.int64)  # a snapshot's steps
        self._playing: dict[int, Policy] = {}  # one that leaves the pool finishes its games
        self._figures: dict[str, float] = {}
        self._sides = np.array(task.scenario.team_by_seat)

    def driver(self, task: Task, worlds: int) -> Driver:
        return self

    def begin(self, pairs: Pairs, streams: NDArray[np.int64]) -> None:
        if len(streams):
            weights = self.weights()[self._rows(self.live)]
            sides, side = np.unique(
                pairs[0] * len(self._sides) + self._sides[pairs[1]], return_inverse=True
            )
            drawn = self._random.choice(self.live, len(sides), p=weights / weights.sum())
            self.seated[pairs] = drawn[side]
            self._streams.begin(pairs, streams)

    def choose(self, worlds: Worlds, pairs: Pairs) -> NDArray[np.int64]:
        features, masks, _ = worlds.observe(pairs)
        draws = self._streams.next(pairs)
        actions, seated = np.empty(len(draws), np.int64), self.seated[pairs]
        for steps in np.unique(seated).tolist():
            own = seated == steps
            actions[own] = self._playing[steps].pick(features[own], masks[own], draws[own])
        return actions

    def weights(self) -> NDArray[np.float64]:
        """By member. One that the learner has not met counts as its equal."""
        won, lost = self.wins[-1, :-1], self.wins[:-1, -1]
        return np.maximum(((lost + 1) / (won + lost + 2)) ** 2, LEAST_WEIGHT)

    def odds(self) -> NDArray[np.float64]:
        """Of each bot being given a side, and then of any live snapshot."""
        weights = self.weights()
        return np.append(weights[: len(self.bots)], weights[self._rows(self.live)].sum())

    def record(self, batch: SingleAgentBatch, worlds: NDArray[np.int64]) -> None:
        """Compare the learner with each other side of these games, in which it has finished."""
        for world in worlds:
            assignment = batch.seating.assignment[world]
            players = batch.seating.worlds.table("players")[world]
            ranks, teams = players["rank"], players["team"][:-1]  # a rank is 0 while still playing
            own = ranks[batch.seats[world, 0]]
            for seat in np.setdiff1d(teams, teams[batch.seats[world, 0]]):  # a side's first seat
                is_bot = assignment[seat] < len(self.bots)
                for row in [assignment[seat]] if is_bot else self._rows([self.seated[world, seat]]):
                    score = (1 + np.sign(ranks[seat] - own)) / 2
                    self.wins[-1, row] += score
                    self.wins[row, -1] += 1 - score

    def update(self, steps: int, actor: Tensors) -> None:
        """Take a snapshot of the learner if one is due. It inherits the learner's results."""
        if self.snapshots and steps < max(self.snapshots) + self._ppo.pool.snapshot_steps:
            return
        copied = {name: weight.clone() for name, weight in actor.items()}
        self.snapshots[steps] = self._snapshot(copied, Path())
        self._keep([*range(len(self.wins)), -1])
        self.wins[-1] *= MEMORY
        self.wins[:, -1] *= MEMORY
        self._renew()

    def figures(self) -> dict[str, float]:
        """By TensorBoard tag. The ratings are as of the last snapshot."""
        shares, names = self.odds() / self.odds().sum(), np.array([*self.bots, "snapshots"])
        by_name = {f"opponents/{name}": float(shares[names == name].sum()) for name in names}
        return self._figures | by_name

    def state(self) -> tuple[PoolState, Tensors]:
        tensors = {
            f"{POOL}{steps}.{name}": weight
            for steps, policy in self.snapshots.items()
            for name, weight in policy.actor.state_dict().items()
        }
        wins = self.wins.tolist()
        return PoolState(bots=self.bots, snapshots=list(self.snapshots), wins=wins), tensors

    def restore(self, standings: PoolState, tensors: Tensors, source: Path) -> None:
        """Take up a stored pool. A bot that is new to it starts with no results."""
        for steps in standings.snapshots:
            self.snapshots[steps] = self._snapshot(under(f"{POOL}{steps}.", tensors), source)
        self.wins = np.pad(standings.wins, (0, 1))
        bots = [standings.bots.index(bot) if bot in standings.bots else -1 for bot in self.bots]
        self._keep([*bots, *range(len(standings.bots), len(standings.wins))])
        self._renew()

    def _renew(self) -> None:
        """Rate everyone, drop the weakest snapshots but the newest, and draw the live ones."""
        bots, ratings = len(self.bots), ratings_of(self.wins)
        ratings += ANCHOR - ratings[:bots].mean()
        older = np.argsort(-ratings[bots:-2], kind="stable")[: self._ppo.pool.size - 1]
        kept, members = [*sorted(older), len(self.snapshots) - 1], list(self.snapshots.items())
        self.snapshots = dict(members[index] for index in kept)
        self._keep([*range(bots), *(bots + index for index in kept), -1])
        pool = ratings[bots:][kept]
        named = dict(zip(self.bots, ratings, strict=False)) | {"learner": ratings[-1]}
        named |= {"pool_best": pool.max(), "pool_mean": pool.mean(), "pool_worst": pool.min()}
        self._figures = {f"ratings/{name}": float(rating) for name, rating in named.items()}
        self._draw_live()

    def _draw_live(self) -> None:
        weights, count = self.weights()[len(self.bots) :], len(self.snapshots)
        self.live = self._random.choice(
            list(self.snapshots), min(self._ppo.pool.live, count), False, weights / weights.sum()
        ).tolist()
        self._playing = {steps: one for steps, one in self._playing.items() if steps in self.seated}
        self._playing |= {steps: self.snapshots[steps] for steps in self.live}

    def _snapshot(self, weights: Tensors, source: Path) -> Policy:
        header = self._header
        sizes = len(header.feature_names), len(header.action_names)
        actor = header.architecture.rebuild(*sizes, weights, source)
        return Policy(actor, header, PolicyOptions())

    def _rows(self, snapshots: list[int]) -> list[int]:
        """Where in `wins` these are, but for any that have left the pool."""
        order = list(self.snapshots)
        return [len(self.bots) + order.index(steps) for steps in snapshots if steps in order]

    def _keep(self, rows: list[int]) -> None:
        self.wins = self.wins[np.ix_(rows, rows)]
