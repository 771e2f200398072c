"""Who has each seat, and what they have said of their cities: names, and an NPC's strategies."""

from dataclasses import dataclass, replace

from fiefdom.agents.bots.npc.bot import NpcBot
from fiefdom.agents.bots.npc.oversight import ChosenStrategy, TownPlan, impose, plan_of
from fiefdom.agents.seating import LEARNER, Seating
from fiefdom.engine.game.values import Place
from fiefdom.engine.game.world import World
from fiefdom.engine.state.tiles import tile_at

from ..database import Database
from ..errors import not_found
from .roster import Roster

Owned = tuple[int, Place]  # a seat and its city. What is said of one does not pass to a captor


@dataclass(frozen=True)
class SeatHolder:
    name: str
    account: int | None = None  # a person's
    agent: str | None = None  # the roster's name for the bot that plays it, for a person too
    paused: bool = False  # the bot is


class Seats:
    def __init__(self, database: Database, world: World, roster: Roster) -> None:
        self._database, self._world, self._roster = database, world, roster
        self.seating = Seating(world.location[0], [])
        self.holders: dict[int, SeatHolder] = {}
        self.city_names: dict[Owned, str] = {}
        self.strategies: dict[Owned, ChosenStrategy] = {}
        for row in database.rows("SELECT * FROM seats"):
            holder = SeatHolder(row["name"], row["account"], row["agent"], bool(row["paused"]))
            self.holders[row["seat"]] = holder
        for seat, x, y, name, strategy in database.rows("SELECT * FROM cities"):
            self.city_names |= {(seat, (x, y)): name} if name else {}
            self.strategies |= {(seat, (x, y)): strategy} if strategy else {}
        self._seat_everyone()

    def holder(self, seat: int) -> SeatHolder:
        if seat not in self.holders:
            raise not_found(f"nobody has seat {seat}")
        return self.holders[seat]

    def assign(self, seat: int, *, agent: str | None, paused: bool = False) -> None:
        """Give a seat to a bot, which starts with no memory, or take it off."""
        holder = replace(self.holder(seat), agent=agent, paused=paused and agent is not None)
        if holder != self.holders[seat]:
            self._database.write(
                "UPDATE seats SET agent = ?, paused = ? WHERE seat = ?", agent, holder.paused, seat
            )
            self.sit_down(seat, holder)

    def sit_down(self, seat: int, holder: SeatHolder) -> None:
        self.holders[seat], playing = holder, holder.agent and not holder.paused
        self.seating.hand_over(
            0, seat, self._roster.prepare(str(holder.agent)) if playing else None
        )

    def name_city(self, seat: int, place: Place, name: str) -> None:
        self._note_city(seat, place, "name", name)
        self.city_names[seat, place] = name

    def choose_strategy(self, seat: int, place: Place, strategy: ChosenStrategy | None) -> None:
        self._note_city(seat, place, "strategy", strategy)
        self.strategies.pop((seat, place), None)
        self.strategies |= {(seat, place): strategy} if strategy else {}
        self._impose(seat, place, strategy)

    def impose_strategies(self) -> None:
        """Before each round, since a bot that has just sat down remembers none."""
        for (seat, place), strategy in self.strategies.items():
            self._impose(seat, place, strategy)

    def has_npc(self, seat: int) -> bool:
        index = self.seating.sitting[0, seat]
        return index != LEARNER and isinstance(self.seating.agents[index], NpcBot)

    def plan_of(self, seat: int, place: Place) -> TownPlan | None:
        if not self.has_npc(seat):
            return None
        return plan_of(self.seating.memory_of(0, seat), self._tile(place))

    def _impose(self, seat: int, place: Place, strategy: ChosenStrategy | None) -> None:
        if self.has_npc(seat):
            impose(self.seating.memory_of(0, seat), self._tile(place), strategy, self._world.second)

    def _tile(self, place: Place) -> int:
        return tile_at(self.seating.worlds.book.rules, *place)

    def _note_city(self, seat: int, place: Place, column: str, value: str | None) -> None:
        self._database.write(
            f"INSERT INTO cities (seat, x, y, {column}) VALUES (?, ?, ?, ?) "
            f"ON CONFLICT (seat, x, y) DO UPDATE SET {column} = excluded.{column}",
            *(seat, *place, value),
        )

    def _seat_everyone(self) -> None:
        playing = {seat: one.agent for seat, one in self.holders.items() if not one.paused}
        names = list(dict.fromkeys(filter(None, playing.values())))
        self._roster.require(names)
        indices: dict[str | None, int] = {
            name: self.seating.enrol(self._roster.prepare(name)) for name in names
        }
        seats = range(self._world.scenario.players)
        self.seating.fill(0, [indices.get(playing.get(seat), LEARNER) for seat in seats])


def store_holder(database: Database, seat: int, holder: SeatHolder, key: str | None = None) -> None:
    """Of a new seat. `key` is that of the request for it."""
    values = seat, holder.name, holder.account, holder.agent, holder.paused, key
    database.write("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?)", *values)


def bot_holder(seat: int, agent: str) -> SeatHolder:
    return SeatHolder(f"Bot {seat}", agent=agent)
