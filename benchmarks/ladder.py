"""Whether the scenarios are balanced, and the shipped bots keep their order.

python benchmarks/ladder.py [duel] [skirmish] [seats]
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scripts import PACIFIST, SCRIPTS

from fiefdom.agents.specs import AgentLike
from fiefdom.arena.games import LineUp, chunks_of, finite_rulebook, make_agents, play_to_end
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.state.codes import Ending
from fiefdom.engine.tables.rulebook import Rulebook

FIRST_SEED = 10**9  # the search stays below it
GAMES, MIRROR_GAMES = 1000, 4000
STYLES = ("rusher", "boomer", "turtle")  # each should beat the next
LADDER = ("veteran", "rule", "random", "idle")


class Games(NamedTuple):
    """A row for each game. `players` has a column for each entrant, and `seats` for each seat."""

    players: NDArray[Any]
    seats: NDArray[Any]
    conquered: NDArray[np.bool_]
    steps: NDArray[np.float64]

    def win_rate(self) -> float:
        return float((self.players["outcome"][:, 0] > 0).mean())


class Line(NamedTuple):
    """A figure and its bounds. One with no bounds is only reported."""

    name: str
    figure: float
    low: float = -np.inf
    high: float = np.inf


@cache
def book_of(scenario: str) -> Rulebook:
    return finite_rulebook(scenario, None)


def play(scenario: str, entrants: Sequence[AgentLike], games: int, seed: int = FIRST_SEED) -> Games:
    """Games of one entrant a seat. They move round by one seat from each game to the next."""
    book, agents = book_of(scenario), make_agents(list(entrants))
    assignments = np.array([np.roll(range(len(agents)), game) for game in range(games)])
    seats, headers = [], []
    for chunk in chunks_of(
        book, (LineUp(seed + game, assignment) for game, assignment in enumerate(assignments))
    ):
        worlds = Worlds.for_games(book, [one.seed for one in chunk])
        play_to_end(worlds, agents, chunk)
        seats.append(worlds.table("players")[:, :-1].copy())
        headers.append(worlds.headers.copy())
    by_seat, ends = np.concatenate(seats), np.concatenate(headers)
    players = np.take_along_axis(by_seat, assignments.argsort(axis=1), axis=1)
    steps = ends["second"] / book.scenario.step_seconds
    return Games(players, by_seat, ends["ending"] == Ending.CONQUEST, steps)


def duel() -> Iterator[Line]:
    pairs = [*zip(STYLES, STYLES[1:] + STYLES[:1], strict=True), *(("veteran", s) for s in STYLES)]
    among = {pair: play("duel", pair, GAMES) for pair in pairs}
    for (first, second), games in among.items():
        yield Line(f"{first} beats {second}", games.win_rate(), 0.6 if first in STYLES else 0.7)
    for first, second in combinations(LADDER, 2):
        least = 0.7 if second == "rule" else 0.9
        yield Line(
            f"{first} beats {second}", play("duel", [first, second], GAMES).win_rate(), least
        )
    conquests = np.mean([games.conquered for games in among.values()])
    yield Line("conquests among veteran and the styles", conquests, 0.5)
    draws = np.mean([games.players["outcome"] == 0 for games in among.values()])
    yield Line("draws among them", draws, high=0.05)
    for bot in ("veteran", "rule", *STYLES):
        yield from mirror(bot)
    for name, script in {**SCRIPTS, "pacifist": PACIFIST}.items():
        rate = play("duel", [script, "veteran"], GAMES).win_rate()
        yield Line(f"'{name}' beats veteran", rate, high=0.25)


def mirror(bot: str) -> Iterator[Line]:
    games = play("duel", [bot, bot], MIRROR_GAMES)
    outcomes = games.seats["outcome"][:, 0]
    yield Line(f"{bot} mirror: the first seat's score", (outcomes.mean() + 1) / 2, 0.47, 0.53)
    yield Line(f"{bot} mirror: draws", (outcomes == 0).mean(), high=0.05)
    if bot == "veteran":
        yield Line("veteran mirror: conquests", games.conquered.mean())
        yield from good_play(games)


def good_play(games: Games) -> Iterator[Line]:
    winners = games.seats[games.seats["rank"] == 1]
    yield Line("veteran mirror: the winner's cities", winners["city_count"].mean(), 3, 6)
    yield Line("veteran mirror: its captures", winners["counters"]["cities_captured"].mean(), 1)
    yield Line("veteran mirror: steps", games.steps.mean(), 500, 1000)


def skirmish() -> Iterator[Line]:
    book = book_of("skirmish")
    for bot, most in (("veteran", 0.05), ("rule", np.inf)):
        games = play("skirmish", [bot] * book.scenario.players, GAMES)
        for index, nation in enumerate(book.nations):
            outcome = games.seats["outcome"][games.seats["nation"] == index].mean()
            yield Line(f"{bot} mirror: mean outcome of {nation}", outcome, -most, most)
        if bot == "veteran":
            yield from good_play(games)
    outcomes = play("skirmish", LADDER * 2, GAMES).players["outcome"]
    means = outcomes.reshape(-1, len(LADDER)).mean(axis=0)
    for bot, mean, below in zip(LADDER, means, [*means[1:], -np.inf], strict=True):
        yield Line(f"two of each: mean outcome of {bot}", mean, below)


def seats() -> Iterator[Line]:
    """Late joiners are behind by design, so they have no bounds."""
    for task, games, together in (("skirmish-v1", 3000, 1), ("realm-v1", 200, 16)):
        scenario = book_of(task).scenario
        starters = scenario.joining.at_start if scenario.joining else scenario.players
        for bot in ("veteran-v0", "diplomat-v0"):
            scores = (play(task, [bot] * scenario.players, games).seats["outcome"] + 1) / 2
            for first in range(0, scenario.players, together):
                lead = scores[:, first : first + together].mean() - scores[:, :starters].mean()
                most = 0.03 if first < starters else np.inf
                name = f"{task}, {bot}: lead of {together} from seat {first}"
                yield Line(name, lead, -most, most)


def report(*known: Callable[[], Iterator[Line]]) -> None:
    """Print the tasks that the command line names, or all, and exit 1 on a miss."""
    tasks, missed = {task.__name__: task for task in known}, False
    if not tasks.keys() >= set(sys.argv[1:]):
        sys.exit(f"usage: python {sys.argv[0]} {' '.join(f'[{task}]' for task in tasks)}")
    for task in sys.argv[1:] or tasks:
        print(task)
        for name, figure, low, high in tasks[task]():
            verdict = "" if low <= figure <= high else f"  MISSED: {low:.3f} to {high:.3f}"
            print(f"  {name:<48}{figure:8.3f}{verdict}", flush=True)
            missed |= bool(verdict)
    sys.exit(missed)


if __name__ == "__main__":
    report(duel, skirmish, seats)
