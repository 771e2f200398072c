"""Self-play: who holds each seat. That is the learner, its exploiter, or a member of the pool.

The pool has the named opponents, and snapshots of the learner and of earlier exploiters. They are
weighted by how often the learner loses to them, and an exploiter learns only from games against the
learner, both as in Vinyals et al. (2019). Only a few snapshots are live at once, so that each pass
of a network serves many seats.
"""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from fiefdom.agents.policies.architecture import CRITIC
from fiefdom.agents.policies.networks import Network
from fiefdom.agents.policies.weights import Tensors, check_tensors, prefixed, under
from fiefdom.agents.seating import LEARNER
from fiefdom.arena.ratings import ANCHOR, ratings_of
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.envs.many_sides import SelfPlayBatch
from fiefdom.envs.rewards import Integers
from fiefdom.envs.sides import count_sides, scheduled_seats

from ..ranks import Ranks
from ..run.checkpoints import PoolState
from ..run.plan import RunPlan
from .games import EXPLOITER

LEAST_WEIGHT = 0.03  # of an opponent that always loses, against 1 for one that always wins
MEMORY = 0.5  # the share of the learner's results that outlasts each snapshot
MAJORITY = 0.85  # a member's chance of each side, in a game where it has most of them
LIVE_GAMES = 2  # that each world plays, on average, before other snapshots are made live


class League:
    """Holders are the opponents, then the allies, and from there each snapshot by its step.

    All ranks keep the same pool and results. Each draws its own live snapshots.
    """

    def __init__(self, plan: RunPlan, learner: Network, ranks: Ranks, seed: int) -> None:
        bots, pool = plan.opponents, plan.ppo.pool
        self.bots, self.snapshots, self.exploiters = bots, dict[int, Tensors](), set[int]()
        self._allies = np.arange(len(bots), len(bots) + len(plan.allies))
        self._first_snapshot = len(bots) + len(plan.allies)
        self.wins = np.zeros((len(bots) + 1,) * 2)
        self.networks: dict[int, Network] = {}  # by holder. One that has left finishes its games
        self._pool, self._learner, self._ranks = pool, learner, ranks
        self._random = np.random.default_rng([seed, ranks.rank])
        self._scores: list[tuple[int, float]] = []  # the learner's against a holder, this update
        self._games = 0  # that began with these live snapshots
        self._figures: dict[str, float] = {}

    def line_up(self, scenario: Scenario) -> Integers:
        """The holder of each seat of a new game. The learner has one side at least."""
        sides, random = count_sides(scenario), self._random
        shares = (
            np.array([self._pool.share, self._pool.exploiter_share]) * sides / max(1, sides - 1)
        )
        kinds = (shares.cumsum() / max(1, shares.sum())).searchsorted(random.random(sides), "right")
        members = self._members[self._odds.searchsorted(random.random(sides), "right")]
        holders = np.choose(kinds, [members, EXPLOITER, LEARNER])
        # In a crowd, sides drawn one by one would make every game much the same mixture.
        if self._pool.majority_share and random.random() < self._pool.majority_share:
            holders = np.where(random.random(sides) < MAJORITY, members[0], LEARNER)
        if scenario.goal and self.bots:  # a drill's other seats are part of its task
            holders = random.integers(len(self.bots), size=sides)
        seat = scenario.learner.seat
        seat = int(random.integers(scheduled_seats(scenario))) if seat is None else seat
        holders[scenario.team_by_seat[seat] if scenario.teams else seat] = LEARNER
        self._games += 1
        by_seat = np.repeat(holders, scenario.teams or 1)
        for side, holder in zip(scenario.sides, holders, strict=True) if len(self._allies) else ():
            if holder < 0:
                by_seat[side] = np.resize(random.permutation(self._allies), len(side))
                by_seat[seat if seat in side else random.choice(side)] = holder
        return by_seat

    def record(self, batch: SelfPlayBatch, worlds: Integers) -> None:
        """Compare the learner with each other side of these games, in which it has finished."""
        players = batch.seating.worlds.table("players")
        for world in worlds[(batch.holders[worlds] != LEARNER).any(axis=1)].tolist():
            scenario = batch.seating.worlds.book_of(world).scenario
            by_seat = batch.holders[world, : scheduled_seats(scenario)]
            seats = np.unique(players["team"][world, : len(by_seat)])  # the first of each side
            holders, ranks = np.minimum.reduceat(by_seat, seats), players["rank"][world, seats]
            own = holders == LEARNER  # a rank is 0 while still playing, and so the best
            scores = (1 + np.sign(ranks[~own, None] - ranks[own]).mean(axis=1)) / 2
            self._scores += zip(holders[~own].tolist(), scores.tolist(), strict=True)

    def update(self, steps: int, holders: Integers) -> None:
        """Take in all ranks' results, and any snapshot that is due. `holders` are those seated."""
        rows = {holder: row for row, holder in enumerate([*self._holders(), EXPLOITER])}
        results = np.zeros((len(rows), 2))
        for holder, score in self._scores:
            if holder in rows:
                results[rows[holder]] += score, 1 - score
        results, self._scores = self._ranks.total(results), []
        self.wins[-1, :-1] += results[:-1, 0]
        self.wins[:-1, -1] += results[:-1, 1]
        if results[-1].any():
            self._figures["exploiter/score"] = results[-1, 1] / results[-1].sum()
        taken = max(self.snapshots.keys() - self.exploiters, default=None)
        if taken is None or steps >= taken + self._pool.snapshot_steps:
            self._take_snapshot(steps)
        elif self._games > LIVE_GAMES * len(holders):
            self._draw_live()
        self._weigh()
        wanted = {*self._members.tolist(), *np.unique(holders).tolist()}
        self.networks = {holder: one for holder, one in self.networks.items() if holder in wanted}

    def retire(self, steps: int, exploiter: Network) -> None:
        """Put an exploiter in the pool, where it starts with no results."""
        steps = max(steps, max(self.snapshots) + 1)
        self.exploiters.add(steps)
        self.wins = np.pad(self.wins, (0, 1))
        self._keep([*range(len(self.wins) - 2), -1, -2])
        self.snapshots[steps] = _frozen(exploiter)
        self._renew()

    def weights(self) -> NDArray[np.float64]:
        """By member. One that the learner has not met counts as its equal."""
        won, lost = self.wins[-1, :-1], self.wins[:-1, -1]
        return np.maximum(((lost + 1) / (won + lost + 2)) ** 2, LEAST_WEIGHT)

    def figures(self) -> dict[str, float]:
        """By TensorBoard tag. The ratings are as of the last snapshot."""
        names = np.array([*self.bots, *["snapshots"] * len(self.live)])
        shares = np.diff(self._odds, prepend=0)
        by_name = {f"opponents/{name}": float(shares[names == name].sum()) for name in names}
        return self._figures | by_name

    def state(self) -> tuple[PoolState, Tensors]:
        tensors: Tensors = {}
        for steps, weights in self.snapshots.items():
            tensors |= prefixed(f"{steps}.", weights)
        members = {"snapshots": list(self.snapshots), "exploiters": sorted(self.exploiters)}
        return PoolState(bots=self.bots, **members, wins=self.wins.tolist()), tensors

    def restore(self, standings: PoolState, tensors: Tensors, source: Path) -> None:
        """Take up a stored pool. A bot that is new to it starts with no results."""
        self.snapshots = {steps: under(f"{steps}.", tensors) for steps in standings.snapshots}
        for weights in self.snapshots.values():
            check_tensors(weights, _frozen(self._learner), source)
        self.wins, self.exploiters = np.pad(standings.wins, (0, 1)), {*standings.exploiters}
        bots = [standings.bots.index(bot) if bot in standings.bots else -1 for bot in self.bots]
        self._keep([*bots, *range(len(standings.bots), len(standings.wins))])
        self.networks = {}
        self._renew()

    def _take_snapshot(self, steps: int) -> None:
        """It inherits the learner's results, of which the learner keeps a share."""
        self.snapshots[max(steps, max(self.snapshots, default=-1) + 1)] = _frozen(self._learner)
        self._keep([*range(len(self.wins)), -1])
        self.wins[-1] *= MEMORY
        self.wins[:, -1] *= MEMORY
        self._renew()

    def _renew(self) -> None:
        """Rate everyone, drop the weakest snapshots but the newest, and draw the live ones."""
        bots, ratings = len(self.bots), ratings_of(self.wins)
        ratings += ANCHOR - ratings[: bots or None].mean()
        order = torch.from_numpy(np.argsort(-ratings[bots:-2], kind="stable"))
        self._ranks.follow_first([order])  # machines may round a tie differently
        kept = [*sorted(order.tolist()[: self._pool.size - 1]), len(self.snapshots) - 1]
        members = list(self.snapshots.items())
        self.snapshots = dict(members[index] for index in kept)
        self.exploiters &= self.snapshots.keys()
        self._keep([*range(bots), *(bots + index for index in kept), -1])
        pool = ratings[bots:][kept]
        named = dict(zip(self.bots, ratings, strict=False)) | {"learner": ratings[-1]}
        named |= {"pool_best": pool.max(), "pool_mean": pool.mean(), "pool_worst": pool.min()}
        self._figures |= {f"ratings/{name}": float(rating) for name, rating in named.items()}
        if not self.networks or not {*self.live} <= self.snapshots.keys():
            self._draw_live()
        self._weigh()

    def _draw_live(self) -> None:
        weights, count = self.weights()[len(self.bots) :], min(self._pool.live, len(self.snapshots))
        drawn = self._random.choice(list(self.snapshots), count, False, weights / weights.sum())
        self.live: list[int] = drawn.tolist()
        self._games = 0
        for steps in self.live:
            network = self.networks[self._first_snapshot + steps] = self._learner.clone()
            network.load_state_dict(self.snapshots[steps], strict=False)

    def _weigh(self) -> None:
        """The cumulative odds that a seat of the pool's goes to each bot and live snapshot."""
        bots, holders = len(self.bots), self._holders()
        self._members = np.array(
            [*range(bots), *(self._first_snapshot + steps for steps in self.live)]
        )
        odds = self.weights()[[holders.index(member) for member in self._members]].cumsum()
        self._odds = odds / odds[-1]

    def _holders(self) -> list[int]:
        """By row of `wins`, but for the learner's."""
        return [*range(len(self.bots)), *(self._first_snapshot + steps for steps in self.snapshots)]

    def _keep(self, rows: list[int]) -> None:
        self.wins = self.wins[np.ix_(rows, rows)]


def _frozen(network: Network) -> Tensors:
    """A copy of the weights that it needs to play."""
    weights = network.state_dict().items()
    return {n: one.to("cpu", copy=True) for n, one in weights if not n.startswith(f"{CRITIC}.")}
