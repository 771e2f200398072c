"""The world with its players: one round of it, and one player's joining. Both are stored."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fiefdom.agents.seating import LEARNER
from fiefdom.configs.errors import InputError
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.world import World
from fiefdom.engine.tables.frontier import why_closed

from ..database import Database
from ..errors import conflict
from .history import WorldHistory
from .orders import OrderQueue
from .roster import Roster
from .seats import SeatHolder, Seats, bot_holder, store_holder

KEPT_KNOWLEDGE = 256  # seats. With fewer than are active at once, a backlog feeds itself


class BotArrivals(NamedTuple):
    """The bots that join by themselves, until half of the seats are bots'."""

    agents: Sequence[str]  # taken in a cycle. The first also plays for people who are away
    every_seconds: int = 0  # of the game's; 0 is never


class LiveGame:
    def __init__(self, database: Database, world: World, roster: Roster, bots: BotArrivals) -> None:
        """`world` keeps a transcript."""
        self.database, self.world, self.roster, self.bots = database, world, roster, bots
        self.worlds, _ = world.location
        self.history, self.orders = WorldHistory(database), OrderQueue(database, world)
        self.seats = Seats(database, world, roster)
        self.knowledge = lru_cache(KEPT_KNOWLEDGE)(world.knowledge)  # until the world next changes

    @property
    def has_room(self) -> bool:
        scenario, state = self.world.scenario, self.worlds.open(0)
        return not (
            self.world.over or why_closed(scenario, state) or state.joined == scenario.players
        )

    def is_playing(self, seat: int) -> bool:
        """Whether it is not yet out, and the game not over."""
        return not self.worlds.table("players")["rank"][0, seat]

    def play_round(self) -> None:
        seating, before = self.seats.seating, self.world.second
        actions = np.full(seating.sitting.shape, WAIT, np.int64)
        moving = self.worlds.table("players")["turns_left"][0, :-1] > 0
        with self.database.writing():
            self.orders.submit(moving & (seating.sitting[0] == LEARNER), actions[0])
            self.seats.impose_strategies()
            seating.play(actions, np.ones(1, bool), until=0)
            self._note_change()
            period = self.bots.every_seconds
            if period and self.world.second // period > before // period:
                self._admit_bot()
            if self.world.over:
                self.database.log(f"The game has ended by {self.world.ending}.")

    def join(
        self,
        holder: SeatHolder,
        nation: str | None = None,
        direction: str | None = None,
        key: str | None = None,
    ) -> int:
        """The new seat. A holder with no name is a bot, and is named for it."""
        if not self.has_room:
            raise conflict("nobody can join: the world is full, or over")
        with self.database.writing():
            seat = self.world.add_player(nation, direction)
            holder = holder if holder.name else bot_holder(seat, str(holder.agent))
            self._note_change()
            store_holder(self.database, seat, holder, key)
            self.seats.sit_down(seat, holder)
            self.database.log(f"{holder.name} has joined, in seat {seat}.")
        return seat

    def _note_change(self) -> None:
        self.knowledge.cache_clear()
        self.history.append(self.world)

    def _admit_bot(self) -> None:
        count = sum(one.account is None for one in self.seats.holders.values())
        if self.has_room and 2 * count < self.world.scenario.players:
            try:
                self.join(SeatHolder("", agent=self.bots.agents[count % len(self.bots.agents)]))
            except InputError as error:  # the map has no room
                self.database.log(f"No bot has joined: {error}.")
