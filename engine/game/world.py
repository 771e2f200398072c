"""One game, to step, order about, inspect, clone and store: the forward model."""

import io
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.files import user_path
from fiefdom.configs.limits import MAX_SECONDS
from fiefdom.configs.loader import ScenarioLike, load_scenario
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario

from ..actions.dispatch import WAIT
from ..actions.orders import OrderLike, OrderRefusedError, Wait, decode_order, parse_order
from ..actions.verbs import Order
from ..features.planes import RADIUS, plane_names
from ..jit.records import table
from ..mechanics.seats.joining import admit_now
from ..mechanics.seats.placement import COMPASS
from ..round import entries
from ..round.controllers import Controller
from ..state.codes import NONE, Ending, Mission, Refusal
from ..state.layout import open_world
from ..state.rows import OrderRow
from ..state.seeds import check_seed, fresh_seed
from ..tables.frontier import why_closed
from ..tables.rulebook import Rulebook, rulebooks_for
from .atlas import Atlas
from .counters import COUNTER_NAMES
from .determinize.build import sample_worlds
from .exclusive import exclusive
from .history import JournalEntry, read_journal
from .knowledge import KnownFacts
from .moves import give_order, read_move, submit, vet
from .political_values import Shipment, read_shipments
from .storage.saves import digest_world, load_world, save_world
from .values import Army, City, by_place, optional, place, read_army, read_city
from .view_values import View, look, view_of
from .worlds import Observations, Pairs, Worlds

ActionLike = int | str | np.integer[Any]
MoveLike = ActionLike | OrderLike


@dataclass(frozen=True)
class Standing:
    """How a player stands, with no fog."""

    player: int
    nation: str
    team: int  # counted from 0. In a game without teams, the same as `player`
    cities: int
    points: int
    rank: int | None  # once they are out or the game is over; 1 is best, and equals share it
    outcome: float  # in [-1, 1]; 0 until they have a rank
    joined_second: int | None
    inactive: bool
    out_second: int | None


@dataclass(frozen=True)
class Knowledge(KnownFacts):
    """Everything that one player knows. Lists are in order of place or time."""

    def imagine(self, seed: int | None = None) -> "World":
        """A whole world that agrees with this knowledge. The rest is drawn from `seed`."""
        if (known := self._information_set) is None:
            raise InputError(
                "only knowledge that comes from a World can imagine one, not a replay's"
            )
        worlds = Worlds(known.book, 1)
        sample_worlds(worlds, known, [fresh_seed() if seed is None else check_seed(seed)])
        return World.within(worlds, 0)


class World:
    """A game. Players are numbered from 0.

    Only `view`, `knowledge`, `observe`, `planes` and `action_mask` respect the fog.
    """

    def __init__(
        self,
        scenario: ScenarioLike = "duel",
        seed: int | None = None,
        *,
        overrides: Overrides | None = None,
        journal: bool = False,
    ) -> None:
        seed = fresh_seed() if seed is None else check_seed(seed)
        [book] = rulebooks_for([load_scenario(scenario, overrides)], 1)
        self._worlds, self._index = Worlds(book.for_game(seed), 1, journal=journal), 0
        self._worlds.start([0], [seed])

    @classmethod
    def within(cls, worlds: Worlds, index: int) -> Self:
        """A live window on one of many worlds. Not a stable interface."""
        world = cls.__new__(cls)
        world._worlds, world._index = worlds, index
        return world

    @property
    def scenario(self) -> Scenario:
        return self._book.scenario

    @property
    def action_names(self) -> tuple[str, ...]:
        return self._book.action_names

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self._book.feature_names

    @property
    def plane_names(self) -> tuple[str, ...]:
        return plane_names(self.scenario)

    @property
    def seed(self) -> int:
        return int(self._state.seed)

    @property
    def second(self) -> int:
        return int(self._state.second)

    @property
    def ending(self) -> str | None:
        """None, or "conquest", "players_out", "points", "cities_gained", "wonder" or "time"."""
        return Ending(self._state.ending).name.lower() if self.over else None

    @property
    def over(self) -> bool:
        return bool(self._state.ending != Ending.NOT_YET)

    @property
    def movers(self) -> list[int]:
        """The players whose actions count in the next round."""
        world = self._state
        return [int(player) for player in world.movers[: world.mover_count]]

    @property
    def journal(self) -> list[JournalEntry]:
        """All that has happened, for a world that was made with `journal=True`."""
        if not self._worlds.journaling:
            raise InputError("this world keeps no journal: make it with journal=True")
        return read_journal(self._book, self._worlds.log("journal", self._index))

    @property
    def location(self) -> tuple[Worlds, int]:
        """The engine's own container, and this world's place in it. Not a stable interface."""
        return self._worlds, self._index

    def living(self, player: int) -> int:
        """`player`, checked to have a city. Not a stable interface."""
        row = self._state.players[self._seat(player)]
        if not row["city_count"]:
            why = "is out of the game" if row["out_second"] != NONE else "has lost their cities"
            why = "has not joined" if row["joined_second"] == NONE else why
            raise InputError(f"player {player} {why}, and has no current city")
        return int(player)

    def view(self, player: int) -> View:
        """What a living player sees as they choose an action for their current city."""
        return view_of(self._worlds, self._index, self.living(player))

    def knowledge(self, player: int) -> Knowledge:
        """All that a player knows."""
        return Knowledge.of(self._worlds, self._index, self._seat(player))

    def observe(self, player: int) -> NDArray[np.float32]:
        """The player's view as the environments' feature vector."""
        return self._observe(player).features.reshape(-1)

    def planes(self, player: int, radius: int = RADIUS) -> NDArray[np.float32]:
        """The map around the player's current city, by plane, row and column."""
        return self._worlds.planes(self._pair(player), radius).squeeze(0)

    def action_mask(self, player: int) -> NDArray[np.int8]:
        """By action: 1 if it is legal for the player now."""
        return self._observe(player).masks.reshape(-1)

    def counters(self, player: int) -> dict[str, int]:
        """A player's statistics, such as cities captured."""
        return self._counters([self._seat(player)])[0]

    def all_counters(self) -> list[dict[str, int]]:
        """By player. It costs little more than one player's."""
        return self._counters(range(self.scenario.players))

    def standings(self) -> list[Standing]:
        """Each player's cities, points, rank and outcome."""
        teams, now = self.scenario.team_by_seat, self.second
        return [
            Standing(
                player=player,
                nation=self._book.nations[row["nation"]],
                team=teams[player],
                cities=int(row["city_count"]),
                points=int(row["points"]),
                rank=int(row["rank"]) or None,
                outcome=float(row["outcome"]),
                joined_second=optional(row["joined_second"]),
                inactive=bool(row["inactive_second"] <= now),
                out_second=optional(row["out_second"]),
            )
            for player, row in enumerate(self._state.players[:-1])
        ]

    def cities(self) -> list[City]:
        """Every city and event tile, in order of place."""
        return [read_city(self._book, row) for row in self._city_rows()]

    def atlas(self) -> Atlas:
        """The terrain, with its routes and lines of sight, in a game that has any."""
        return Atlas(self._book, self._state.ground)

    def armies(self) -> list[Army]:
        """Every army that is away from home."""
        book, armies = self._book, self._state.armies
        return [
            read_army(book, armies[row], city["tile"])
            for city in self._city_rows()
            for row in city["links"]["armies"][city["missions"] != Mission.UNUSED]
        ]

    def alliances(self) -> list[tuple[int, ...]]:
        """The players in each alliance or team of two or more."""
        firsts = self._state.players["alliance"][:-1]
        shared = np.flatnonzero(np.bincount(firsts) > 1)
        return [tuple(np.flatnonzero(firsts == first).tolist()) for first in shared]

    def shipments(self) -> list[Shipment]:
        """All merchants who are away from home."""
        state = self._state
        homes = sorted(range(state.city_rows), key=lambda row: place(state.cities["tile"][row]))
        return read_shipments(self._book, state, homes)

    @exclusive
    def step(self, actions: Mapping[int, MoveLike] | Sequence[MoveLike] = ()) -> None:
        """Play one round. Each player gives an action's index or name, an exact order, or nothing.

        An action that is masked is a wait, and so are a refused order, a `Wait`, and whatever a
        player gives who is not a mover. An order for another's city raises `OrderRefusedError`.
        """
        if isinstance(actions, str) or not np.iterable(actions):
            raise InputError(f'actions are by player, as in {{0: "wait"}}, not {actions!r:.60}')
        worlds, players = self._worlds, self.scenario.players
        chosen = np.full((len(worlds), players), WAIT, np.int64)
        given = actions.items() if isinstance(actions, Mapping) else enumerate(actions)
        moves = {self._seat(player): read_move(self._book, move) for player, move in given}
        if self.over:
            raise InputError("the game is over")
        for seat, move in moves.items():
            vet(worlds, self._index, seat, move)
        for seat, move in moves.items():
            chosen[self._index, seat] = submit(worlds, self._index, seat, move)
        pending = np.arange(len(worlds)) == self._index
        worlds.play(table(Controller, len(worlds), players), chosen, pending)

    def decode(self, player: int, action: ActionLike) -> Order | None:
        """The exact order that an action stands for now; None for a wait or a masked action."""
        book, order = self._book, table(OrderRow, 1, sizes=self._book.sizes)
        view, _ = look(self._worlds, self._index, self.living(player))
        index = book.action_index(action)
        if index == WAIT or player not in self.movers:
            return None
        if not entries.interpret(book.table, self._worlds.buffers[self._index], view, index, order):
            return None
        return decode_order(self.scenario.game, place(view[0].city.tile), order[0])

    def refusal(self, player: int, order: OrderLike) -> Refusal:
        """Why `order` would be refused. `Refusal.NONE`, which is false, if it would not."""
        seat, order = self._seat(player), parse_order(order)
        if isinstance(order, Wait):
            return Refusal.GAME_OVER if self.over else Refusal.NONE
        return give_order(self._worlds, self._index, seat, order, apply=False)

    @exclusive
    def order(self, player: int, order: OrderLike) -> None:
        """Carry out an exact order at once, or raise `OrderRefusedError`. It takes no turn."""
        order = parse_order(order)
        if isinstance(order, Wait):
            raise InputError("a Wait gives up turns, and order() takes none: use step or advance")
        if refusal := give_order(self._worlds, self._index, self._seat(player), order, apply=True):
            raise OrderRefusedError(order, refusal)
        self._worlds.note_intervention(self._index, player=int(player), order=order.model_dump())
        self._tidy()

    @exclusive
    def advance(self, seconds: int) -> None:
        """Let time pass with nobody acting, up to the end of the game."""
        if not isinstance(seconds, int | np.integer) or not 0 <= seconds <= MAX_SECONDS:
            raise InputError(
                f"seconds are a whole number from 0 to {MAX_SECONDS:,}, not {seconds!r}"
            )
        worlds, step = self._worlds, self.scenario.step_seconds
        for passed in range(0, seconds, step):
            if self.over:
                break
            buffer = worlds.buffers[self._index]
            stretch = min(step, int(seconds) - passed)
            entries.pass_time(self._book.table, buffer, stretch)
            worlds.note_intervention(self._index, seconds=stretch)
            self._tidy()

    @exclusive
    def add_player(self, nation: str | None = None, direction: str | None = None) -> int:
        """Let the next seat that has yet to join do so now, and return it.

        It acts when turns are next dealt. By default, its nation is the one that the seed gave it.
        A `direction`, such as "north-east", is where to look first for room in `rings` placement.
        """
        book, seats = self._book, self.scenario.players
        if nation is not None and nation not in book.nations:
            raise InputError(unknown("nation", nation, book.nations))
        if direction is not None and direction not in COMPASS:
            raise InputError(unknown("direction", direction, COMPASS))
        if self.over:
            raise InputError("nobody can join: the game is over")
        if closed := why_closed(self.scenario, self._state):
            raise InputError(f"nobody can join: {closed}")
        if self._state.joined == seats:
            raise InputError(
                f"nobody can join: none of the {seats:,} seats is free; "
                "a scenario keeps some free with joining.at_start"
            )
        wanted = NONE if nation is None else book.nations.index(nation)
        heading = NONE if direction is None else COMPASS.index(direction)
        seat = admit_now(book.table, self._worlds.buffers[self._index], wanted, heading)
        if seat == NONE:
            raise InputError(f"player {self._state.joined} cannot join: the map has no free tile")
        self._worlds.note_intervention(self._index, joiner=nation, direction=direction)
        self._tidy()
        return int(seat)

    def clone(self) -> Self:
        """A copy that goes its own way."""
        return self.within(self._worlds.extract(self._index), 0)

    def digest(self) -> str:
        """A hash that is equal for worlds that will play alike, within one version of Fiefdom."""
        return digest_world(self._worlds, self._index)

    def save(self, path: str | Path) -> None:
        """Store the world and its scenario in one file. The journal is not stored."""
        save_world(self._worlds, self._index, user_path(path))

    @classmethod
    def load(cls, path: str | Path, *, journal: bool = False) -> Self:
        return cls.within(load_world(user_path(path), journal=journal), 0)

    def to_bytes(self) -> bytes:
        """What `save` would write."""
        save_world(self._worlds, self._index, file := io.BytesIO())
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, source: str = "world") -> Self:
        """As `load`. Errors call the data `source`."""
        return cls.within(load_world(Path(source), journal=False, data=data), 0)

    def __repr__(self) -> str:
        return f"<World {self.scenario.name}, seed {self.seed}, second {self.second}>"

    @property
    def _book(self) -> Rulebook:
        return self._worlds.book_of(self._index)

    @property
    def _state(self) -> Any:
        return self._worlds.open(self._index)

    def _seat(self, player: Any) -> int:
        players = self.scenario.players
        if not isinstance(player, int | np.integer) or not 0 <= player < players:
            raise InputError(f"a player is a number from 0 to {players - 1}, not {player!r:.60}")
        return operator.index(player)

    def _observe(self, player: int) -> Observations:
        return self._worlds.observe(self._pair(player))

    def _pair(self, player: int) -> Pairs:
        index, seat = np.array([[self._index], [self._seat(player)]], np.int64)
        return index, seat

    def _counters(self, seats: Sequence[int]) -> list[dict[str, int]]:
        pairs = np.full(len(seats), self._index, np.int64), np.array(seats, np.int64)
        rows = self._worlds.counters(pairs).tolist()
        return [dict(zip(COUNTER_NAMES, row, strict=True)) for row in rows]

    def _city_rows(self) -> list[Any]:
        world: Any = open_world(self._book.rules, self._worlds.settled(self._index))
        rows = world.cities[: world.city_rows]
        return by_place(rows[rows["tile"] != NONE])

    def _call_failed(self, _: BaseException) -> None:
        """A round is played whole or not at all, but the next one needs its spare rows."""
        self._tidy()

    def _tidy(self) -> None:
        self._worlds.drain()
        self._worlds.grow_tables()
