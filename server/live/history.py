"""Storing a world: a snapshot, and every seat's action in each round since.

Playing those rounds again asks no bot. So it gives the same world whatever the bots remember, and
whichever are installed.
"""

import json
from collections import deque
from typing import Any

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.viewer.replays.action_log import ActionLog, read_interventions

from ..database import Database

ACTION = np.dtype("<i2")


class WorldHistory:
    def __init__(self, database: Database) -> None:
        self._database = database

    def __len__(self) -> int:
        """The rounds and joins since the snapshot."""
        return int(self._database.row("SELECT count(*) FROM rounds")[0])

    @property
    def last_round(self) -> int:
        """The id of the last since the snapshot, or 0 if there is none."""
        return int(self._database.row("SELECT ifnull(max(id), 0) FROM rounds")[0])

    def append(self, world: World) -> None:
        """Store what has been played since the last call."""
        worlds, index = world.location
        actions, calls = worlds.take_transcript(index)
        self._database.write(
            "INSERT INTO rounds (second, actions, interventions) VALUES (?, ?, ?)",
            *(world.second, actions.astype(ACTION).tobytes(), json.dumps(calls)),
        )

    def keep_snapshot(self, last_round: int, snapshot: bytes) -> None:
        """It takes the place of the rounds up to the one that it was made after."""
        with self._database.writing():
            self._database.write("DELETE FROM snapshots")
            self._database.write("INSERT INTO snapshots VALUES (?, ?)", last_round, snapshot)
            self._database.write("DELETE FROM rounds WHERE id <= ?", last_round)

    def restore(self) -> World:
        """The world as its last stored round left it. It keeps a transcript."""
        path, row = self._database.path, self._database.row("SELECT world FROM snapshots")
        world = World.from_bytes(row["world"] if row else b"", f"{path}: its snapshot")
        try:
            log = self.action_log(world)
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(f"{path}: its rounds are damaged: {error}") from None
        deque(log.play(world), 0)
        if world.second != log.second:
            raise InputError(f"{path}: its rounds no longer play as they did; use a backup")
        return transcribed(world)

    def action_log(self, world: World) -> ActionLog:
        """Of the rounds since the snapshot, in a world of these rules and this seed."""
        actions, second = bytearray(), world.second
        calls: list[dict[str, Any]] = []
        for row in self._database.rows("SELECT * FROM rounds ORDER BY id"):
            turns = len(actions) // ACTION.itemsize
            calls += [
                call | {"turn": call["turn"] + turns} for call in json.loads(row["interventions"])
            ]
            actions += row["actions"]
            second = row["second"]
        transcript = np.frombuffer(actions, ACTION)
        if ((transcript < 0) | (transcript >= len(world.action_names))).any():
            raise InputError("an action is not in the game's table")
        return ActionLog(
            world.scenario, world.seed, transcript, None, read_interventions(calls), second
        )


def transcribed(world: World) -> World:
    """A copy that keeps a transcript from here on."""
    source, _ = world.location
    worlds = Worlds(source.book, 1, transcript=True)
    worlds.resume(0, source)
    return World.within(worlds, 0)
