"""What is measured of one setting's games, and how two settings are compared.

A block is two games of one pairing. Blocks are independent, and the games within one are not, so
every measure has one value for each block.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.table import action_table
from fiefdom.engine.actions.verb import TableRow
from fiefdom.engine.state.codes import Ending, Verb
from fiefdom.envs.sides import count_sides
from fiefdom.viewer.balance import LITTLE_CHANGE, TOO_FEW_GAMES, political_measure

from ..intervals import outcome_interval, with_interval
from ..tournament.matchups import MatchupResult
from ..tournament.rows import Entrant
from ..tournament.standings import GameTable
from .politics import tallies_of

ENDINGS = [ending.name.lower() for ending in Ending if ending != Ending.NOT_YET]
KINDS = {Verb.TRAIN: "unit", Verb.UPGRADE: "building", Verb.RESEARCH: "technology"}
SMALL = 0.05  # a difference of outcomes or shares; or of lengths or orders, as a part of the first

Pairing = tuple[int, int]  # two agents, by index. An agent against itself is a mirror.
Subject = tuple[str, str]  # a kind of measure, and what it is of


@dataclass(frozen=True)
class Measure:
    values: NDArray[np.float64]  # by block; nan where it says nothing
    least: float
    most: float

    @property
    def known(self) -> NDArray[np.float64]:
        return self.values[~np.isnan(self.values)]

    @property
    def mean(self) -> float:
        return float(self.known.mean())

    def interval(self, among: int = 1) -> tuple[float, float]:
        middle, half = (self.least + self.most) / 2, (self.most - self.least) / 2
        low, high = outcome_interval(
            (self.known - middle) / half, np.arange(len(self.known)), among
        )
        return middle + half * low, middle + half * high

    def is_clear(self, among: int) -> bool:
        """Whether it is off the middle of its range, though `among` such measures were tried."""
        low, high = self.interval(among)
        return not low <= (self.least + self.most) / 2 <= high

    def fields(self, name: str) -> dict[str, float]:
        return with_interval(name, self.mean, *self.interval())

    def __sub__(self, other: "Measure") -> "Measure":
        reach = max(self.most, other.most) - min(self.least, other.least)
        return Measure(self.values - other.values, -reach, reach)


class Sample:
    """One setting's games, as arrays by pairing, block, game of the block and seat."""

    def __init__(
        self,
        played: Mapping[Pairing, MatchupResult],
        entrants: Sequence[Entrant],
        scenario: Scenario,
    ) -> None:
        self.scenario, teams = scenario, scenario.teams
        self.pairings, self.labels = list(played), [entrant.label for entrant in entrants]
        self.games = [game for one in played.values() for game in one.games]
        table, self.seats = GameTable(self.games, entrants, teams), len(self.games[0].seats)
        self.sides = count_sides(scenario)
        by_game = len(played), -1, 2
        columns = table.players, table.ranks, table.outcomes, table.nations, table.won
        self.players, self.ranks, self.outcomes, self.nations, self.won = (
            column.reshape(*by_game, self.seats) for column in columns
        )
        self.endings = np.reshape([game.ending for game in self.games], by_game)
        self.steps = np.reshape([game.steps for game in self.games], by_game)
        self.mirrors = [index for index, (one, other) in enumerate(played) if one == other]
        self.action_counts = np.sum([one.actions.sum(axis=0) for one in played.values()], axis=0)
        self.orders = {  # by all seats
            subject: np.reshape(
                [one.actions[:, own].sum(axis=1) for one in played.values()], by_game
            )
            for subject, own in _action_groups(scenario).items()
        }
        self.tallies = {  # of politics
            name: np.reshape([own[name] for one in played.values() for own in one.tallies], by_game)
            for name in tallies_of(scenario.game)
        }

    def seat(self, seat: int) -> Measure:
        """Its outcome in mirror games, where nothing but luck and the rules can favour it."""
        return Measure(self.outcomes[self.mirrors, :, :, seat].mean(axis=-1).ravel(), -1, 1)

    def nation(self, nation: str, agent: int | None = None) -> Measure:
        """Its seats' outcome in the mirror games of one agent, or of all."""
        mirrors = self.mirrors if agent is None else [self.mirrors[agent]]
        own = self.nations[mirrors] == nation
        with np.errstate(invalid="ignore"):
            means = (self.outcomes[mirrors] * own).sum(axis=(2, 3)) / own.sum(axis=(2, 3))
        return Measure(means.ravel(), -1, 1)

    def nations_played(self) -> list[str]:
        return list(np.unique(self.nations[self.mirrors]).tolist())

    def score(self, pairing: Pairing) -> Measure:
        """How often a seat of the first agent finishes ahead of one of the second. Ties halve."""
        index = self.pairings.index(pairing)
        own = self.players[index] == pairing[0]
        ours, theirs = own.sum(axis=-1), (~own).sum(axis=-1)
        # Mann and Whitney's count of the meetings that are won, from the sum of the places.
        won = (rankdata(-self.ranks[index], axis=-1) * own).sum(axis=-1) - ours * (ours + 1) / 2
        return Measure((won / (ours * theirs)).mean(axis=-1), 0, 1)

    def ending(self, ending: str) -> Measure:
        return Measure((self.endings == ending).mean(axis=-1).ravel(), 0, 1)

    def draws(self) -> Measure:
        return Measure((~self.won.any(axis=-1)).mean(axis=-1).ravel(), 0, 1)

    def length(self) -> Measure:
        return Measure(self.steps.mean(axis=-1).ravel(), 0, max(1, int(self.steps.max())))

    def politics(self, name: str) -> Measure:
        """One of its tallies, for each game."""
        values = self.tallies[name].mean(axis=-1).ravel()
        return Measure(values, 0, max(1, values.max()))

    def usage(self) -> Iterator[tuple[Subject, Measure]]:
        """The orders for each seat and game of each unit, building, technology and other action."""
        for subject, orders in self.orders.items():
            rates = orders.mean(axis=-1).ravel() / self.seats
            yield subject, Measure(rates, 0, max(1, rates.max()))

    def results(self) -> Iterator[tuple[Subject, Measure]]:
        """Who wins, how and when games end, and what comes of politics."""
        for one, other in self.pairings:
            if one != other:
                who = f"{self.labels[one]} against {self.labels[other]}"
                yield ("score", who), self.score((one, other))
        if len(nations := self.nations_played()) > 1:
            yield from ((("nation", nation), self.nation(nation)) for nation in nations)
        yield from ((("ending", ending), self.ending(ending)) for ending in ENDINGS)
        yield ("draws", ""), self.draws()
        yield ("steps", ""), self.length()
        for name in self.tallies:
            if name != "wonder_endings":  # which is among the endings
                yield (political_measure(name), name), self.politics(name)


def _action_groups(scenario: Scenario) -> dict[Subject, list[int]]:
    """The actions that use each thing: units first, then buildings, technologies and the rest."""
    groups: dict[Subject, list[int]] = {}
    for index, action in enumerate(action_table(scenario)):
        if action.verb != Verb.WAIT:
            groups.setdefault(_used_by(action), []).append(index)
    kinds = *KINDS.values(), "action"
    return dict(sorted(groups.items(), key=lambda group: kinds.index(group[0][0])))


def _used_by(action: TableRow) -> Subject:
    """What an action makes use of, whatever its amount or slot."""
    verb, *parts = action.name.split(":")
    if action.verb in KINDS:
        return KINDS[action.verb], parts[0]
    if action.verb in (Verb.ATTACK, Verb.SUPPORT, Verb.SHIP) and action.target:
        return "action", ":".join([verb, action.target.group, *parts[1:]])
    return "action", verb


def differences(first: Sample, other: Sample) -> list[dict[str, Any]]:
    """What `other` changes, block by block, in each measure that the two have in common."""
    results = _compare(dict(first.results()), dict(other.results()))
    return [*results, *_compare(dict(first.usage()), dict(other.usage()))]


def _compare(
    before: Mapping[Subject, Measure], after: Mapping[Subject, Measure]
) -> Iterator[dict[str, Any]]:
    """One table of differences. An ending or an order that neither setting saw is left out."""
    pairs = {
        subject: (before[subject], now)
        for subject, now in after.items()
        if subject in before and len((now - before[subject]).known)
        if subject[0] in ("score", "nation", "draws") or now.mean or before[subject].mean
    }
    for (kind, name), (was, now) in pairs.items():
        change = now - was
        low, high = change.interval(len(pairs))
        small = SMALL * (1 if kind in ("score", "nation", "ending", "draws") else max(1, was.mean))
        unclear = LITTLE_CHANGE if max(-low, high) <= small else TOO_FEW_GAMES
        yield {
            "measure": kind,
            "of": name,
            "before": was.mean,
            "after": now.mean,
            **change.fields("difference"),
            "clear": not low <= 0 <= high,
            "verdict": "rises" if low > 0 else "falls" if high < 0 else unclear,
        }
