"""Reading a tournament's SQLite file. `store.py` writes it."""

import os
import re
import sqlite3
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from fiefdom.agents.hosted.bundles import bundle
from fiefdom.agents.hosted.contents import RESULTS_FILE
from fiefdom.agents.shipped import SHIPPED
from fiefdom.agents.spec_syntax import read_spec
from fiefdom.agents.specs import make_agent
from fiefdom.configs.catalogue import versioned
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import user_path
from fiefdom.configs.loader import load_scenario
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.text import printable
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.tables.rulebook import rulebook_of
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.recorder import AgentName, NamedAgent, Recorder
from fiefdom.viewer.replays.replay import Replay

from ..games import LineUp, make_agents, play_to_end
from ..stores import connect, read_header, transaction
from .rows import PlayedGame, SeatRecord, unpack_actions

_SEATS = """SELECT game, label, digest, nation, rank, outcome, cities, points, illegal_actions,
    forfeit FROM seats JOIN entrants USING (digest)
    WHERE game >= ? AND game < ? ORDER BY game, seat"""
# The games with most orders show a change soonest. Each is of another map.
_BUSIEST = "SELECT id, max(length(actions)) AS n FROM games GROUP BY seed ORDER BY n DESC LIMIT 4"
_NUMBERS = re.compile(r"[:,]\w+=[-0-9.]+")  # parameters of a bot that cannot name a file
_GAMES = "SELECT id, seed, ending, steps FROM games WHERE id >= ? AND id < ?"


@contextmanager
def open_results(path: str | Path) -> Iterator["Results"]:
    """The games in a tournament's folder, or in its SQLite file, to read within a `with` block."""
    path = user_path(path)
    file = path / RESULTS_FILE if os.path.isdir(path) else path
    if not os.path.isfile(file):
        raise InputError(f"{file}: no such file")
    with connect(file) as database:
        yield Results(database, file)


class Results:
    """A tournament's stored games. A game is named by its id, or by enough of the id's start."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database, self.path = database, path
        self._header = read_header(database, path, "tournament")
        if missing := {"scenario", "seed"} - self._header.keys():
            raise InputError(f"{path}: damaged: it has no {min(missing)}")
        self.seed: int = self._header["seed"]

    @cached_property
    def scenario(self) -> Scenario:
        return load_scenario(self._header["scenario"])

    def games(self) -> dict[str, PlayedGame]:
        """Every stored game, by its id."""
        return {game.id: game for game in self._starting_with("")}

    def game(self, game: str) -> PlayedGame:
        """A game's seed and ending, and by seat its agents, their nations and their ranks."""
        found = self._starting_with(printable(str(game)))
        if len(found) != 1:
            fault = f"{len(found):,} games whose ids begin with" if found else "no game"
            raise InputError(f"{self.path} holds {fault} {game!r:.60}; games.csv lists the ids")
        return found[0]

    def actions(self, game: str) -> list[int]:
        """Each round's actions, in the order of `World.movers`."""
        query = "SELECT actions FROM games WHERE id = ?"
        [packed] = self._database.execute(query, (self.game(game).id,)).fetchone()
        try:
            return unpack_actions(packed)
        except (zlib.error, TypeError, ValueError) as error:
            raise InputError(
                f"{self.path}: damaged: the actions of game {game} ({error})"
            ) from None

    def replay(self, game: str) -> Replay:
        """Play a game's actions again. The ranks are the stored ones, which allow for forfeits."""
        stored = self.game(game)
        names, recall = self._names, cache(_recall)
        agents = [recall(row.agent, names[row.digest], row.digest) for row in stored.seats]
        recorder = Recorder(self._action_log(stored), agents)
        replay = recorder.run()
        if not stored.ended_as(recorder.world):
            raise InputError(
                f"game {stored.id} no longer plays as it did: this Fiefdom's rules differ from "
                f"those of the one that wrote {self.path}"
            )
        seats = [
            seat.model_copy(
                update={"rank": row.rank, "outcome": row.outcome, "forfeit": row.forfeit}
            )
            for seat, row in zip(replay.header.players, stored.seats, strict=True)
        ]
        return Replay(replay.header.model_copy(update={"players": seats}), replay.tables)

    @cached_property
    def play_as_stored(self) -> bool:
        """Whether a few of the games still play as they did."""
        busiest = self._database.execute(_BUSIEST).fetchall()
        return all(self._plays_as_stored(self.game(game)) for game, _ in busiest)

    def _plays_as_stored(self, game: PlayedGame) -> bool:
        """Shipped bots choose again. Others need not repeat themselves, so their actions do."""
        names = [self._names[row.digest] for row in game.seats]
        book, bots = rulebook_of(self.scenario).for_game(game.seed), sorted(set(names))
        worlds = Worlds(book, 1, transcript=True)
        if all(_NUMBERS.sub("", bot) in SHIPPED for bot in bots):
            play_to_end(worlds, make_agents(bots), [LineUp(game.seed, [*map(bots.index, names)])])
        else:
            worlds.start([0], [game.seed])
            deque(self._action_log(game).play(World.within(worlds, 0)), maxlen=0)
        same_actions = np.array_equal(worlds.log("transcript", 0), self.actions(game.id))
        return same_actions and game.ended_as(World.within(worlds, 0))

    @cached_property
    def _names(self) -> dict[str, str]:
        return dict(self._database.execute("SELECT digest, name FROM entrants"))

    def _action_log(self, game: PlayedGame) -> ActionLog:
        actions = np.array(self.actions(game.id), np.int16)
        book = rulebook_of(self.scenario).for_game(game.seed)
        if not np.isin(actions, range(len(book.action_names))).all():
            raise InputError(f"{self.path}: game {game.id} has actions that its scenario lacks")
        return ActionLog(book.scenario, game.seed, actions)

    def _starting_with(self, start: str) -> list[PlayedGame]:
        seats: dict[str, list[SeatRecord]] = {}
        between = start, f"{start}g"  # ids are hexadecimal
        with transaction(self._database):
            for row in self._database.execute(_SEATS, between):
                seats.setdefault(row[0], []).append(SeatRecord._make(row[1:]))
            games = self._database.execute(_GAMES, between)
            return [PlayedGame._make((*row, tuple(seats[row[0]]))) for row in games]


def _recall(label: str, name: str, digest: str) -> NamedAgent:
    """A policy that is still what it was, to be asked for its thoughts. No user's code is run."""
    with suppress(InputError):
        parts, shipped = read_spec(name)
        is_policy = versioned(parts.source) not in SHIPPED if shipped else parts.is_policy()
        if is_policy and bundle(policy := make_agent(name)).digest == digest:
            policy.label = label
            return policy
    return AgentName(label, name)
