"""A player's knowledge as the engine's own records. A sampled world is built from nothing else.

Only what is listed here is copied. Row numbers would betray what rivals have done, so they are
blanked, and things are named by their tiles.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...jit.formats import format_of
from ...jit.records import Record, Table, table
from ...round import entries
from ...state.codes import NONE, Leg, Mission, Side
from ...state.politics import Diplomacy, Pool, Relation, ShipmentRow
from ...state.rows import FIRST_SUPPORT, ArmyRow, CityRow, Player, ReportRow, Tiles
from ...state.rules import NEVER
from ...tables.rulebook import Rulebook
from ..political_values import LeagueRow, PoliticalFacts, city_rows_of, political_facts
from ..view_values import look
from ..worlds import Worlds
from .terrain import known_ground

_PUBLIC = ("second", "ending", "players_alive", "rounds_played", "step_rounds")
_OWN = (
    *(
        "nation",
        "team",
        "team_size",
        "alliance",
        "next_ally",
        "joined_second",
        "turns_left",
        "report_count",
    ),
    *("city_count", "points", "income", "troop_population", "technologies"),
)
_SCORES = ("cities_captured", "cities_founded", "killed_defending", "looted")  # that end games


class Facts(Record):
    seat: int
    second: int
    ending: int
    players_alive: int
    rounds_played: int
    step_rounds: int
    last_seat_known: int  # the highest that the player has seen to have joined
    player: Player
    slots: Tiles  # of the current city


class SeenCity(Record):
    """Another player's city, or an event tile."""

    tile: int
    owner: int
    nation: int
    event: int
    points: int
    troop_population: int  # of an ally's city
    wonder_level: int


class SeenAttack(Record):
    """An attack that is on its way to one of the alliance's cities."""

    source: int
    tile: int
    arrival_second: int


@dataclass(frozen=True, eq=False)
class InformationSet:
    book: Rulebook
    facts: Table  # one row
    cities: Table  # in the order of their turns
    armies: Table  # whose `home` is a tile
    others: Table  # in order of tile
    open_cities: Table  # these two only without fog: the `others` in full,
    open_armies: Table  # and their armies
    attacks: Table  # by defender, soonest first
    reports: Table  # the player's ring
    ground: NDArray[np.uint8]  # as `known_ground` gives it
    team_tiles: NDArray[np.int64]  # the tiles of the alliance's cities
    alliance: list[int]  # the player and their allies
    politics: PoliticalFacts

    def tables(self) -> tuple[Table, ...]:
        """Under the module's own dtypes: one that has been unpickled makes calls slow."""
        own = self.facts, self.cities, self.armies, self.reports
        held = *own, self.others, self.attacks, self.open_cities, self.open_armies, *self.politics
        records = (
            *(Facts, CityRow, ArmyRow, ReportRow, SeenCity, SeenAttack, CityRow, ArmyRow),
            *(LeagueRow, Diplomacy, Relation, ShipmentRow, Pool),
        )
        dtypes = (format_of(record, self.book.sizes) for record in records)
        viewed = (rows.view(one) for rows, one in zip(held, dtypes, strict=True))
        return *viewed, self.ground, self.team_tiles


def information_set_of(worlds: Worlds, index: int, seat: int) -> InformationSet:
    book, buffer = worlds.book_of(index), worlds.buffers[index]
    world: Any = worlds.open(index)
    visible = np.zeros(len(world.cities), bool)
    entries.find_known(book.table, buffer, seat, visible)
    ring = city_rows_of(world, seat)
    (cities, armies), politics = _in_full(world, ring), political_facts(book, world, seat, ring)
    facts, cap = _facts(book, world, seat), book.rules.report_cap
    friendly = (firsts := world.players["alliance"]) == firsts[seat]  # its last is the owner NONE
    team, shown = np.flatnonzero(friendly).tolist(), np.flatnonzero(visible)
    owners = world.cities["owner"][shown]
    rows = shown[owners != seat]
    rows = rows[np.argsort(world.cities["tile"][rows])]
    others = _other_cities(book, world, rows, friendly)
    # Attacks that are due in the same second must keep the order that the team is shown them in.
    threats = [row for one in team for row in _threats(world, one, team)]
    opened = (cities[:0], armies[:0]) if book.scenario.fog else _in_full(world, rows, threats)
    if book.rules.hostile_slots:  # an attack may have set out for a city whose owner was unknown
        on_players = (armies["slot"] < FIRST_SUPPORT) & (armies["target_owner"] != NONE)
        armies["target_owner"][on_players] = seat  # which says only that it is no event tile
    listed = np.flatnonzero(
        politics.league["cities"] | politics.league["public"]["protected_second"]
    )
    seats = [seat], others["owner"], armies["target_owner"], listed[-1:]
    facts["last_seat_known"] = np.concatenate(seats).max()
    if len(cities):
        facts["slots"] = look(worlds, index, seat)[0]["aims"]["tiles"]
    reports = _rows(world.reports, range(seat * cap, (seat + 1) * cap))
    attacks = np.array([_attack(world, world.armies[row]) for row in threats], SeenAttack.dtype)
    team_tiles = np.sort(world.cities["tile"][shown[friendly[owners]]])
    settled = [*others["tile"], *attacks["source"], *armies["tile"]]
    settled += list(politics.shipments["tile"][politics.shipments["leg"] != Leg.UNUSED])
    if book.rules.hostile_slots:
        settled += list(reports["source"][reports["side"] == Side.DEFENDER])
        settled += list(
            politics.relations["attack_source"][politics.relations["attacked_second"] > 0]
        )
    ground = known_ground(book, world, team_tiles, settled)
    tables = facts, cities, armies, others, *opened, attacks, reports
    return InformationSet(book, *tables, ground, team_tiles, team, politics)


def _rows(rows: Table, indices: Any) -> Table:
    """A copy, made as bytes: NumPy copies records field by field, which is many times slower."""
    raw = rows.view(np.dtype((np.void, rows.itemsize)))
    return raw[np.array(indices, np.int64)].view(rows.dtype)


def _facts(book: Rulebook, world: Any, seat: int) -> Table:
    facts, player = table(Facts, 1, sizes=book.sizes), world.players[seat]
    row = facts[0]
    row["seat"], own = seat, row["player"]
    for name in _PUBLIC:
        row[name] = getattr(world, name)
    for name in _OWN:
        own[name] = player[name]
    for name in _SCORES:
        own["counters"][name] = player["counters"][name]
    return facts


def _in_full(world: Any, rows: Any, first: Sequence[int] = ()) -> tuple[Table, Table]:
    """The cities in these rows, and their armies, which begin with those in the rows `first`."""
    cities = _rows(world.cities, rows)
    out = cities["links"]["armies"][cities["missions"] != Mission.UNUSED].tolist()
    armies = _rows(world.armies, list(dict.fromkeys([*first, *out])))
    armies["home"] = world.cities["tile"][armies["home"]]
    armies["target_serial"] *= armies["target_serial"] == NEVER  # it is known to be turning back
    armies["target"] = armies["next"] = armies["previous"] = NONE
    cities["links"] = cities["missions"] = 0
    return cities, armies


def _other_cities(book: Rulebook, world: Any, rows: NDArray[np.intp], friendly: Table) -> Table:
    others = table(SeenCity, len(rows))
    for name in SeenCity.__annotations__.keys() - {"wonder_level"}:
        others[name] = world.cities[name][rows]
    if book.scenario.game.wonder:
        others["wonder_level"] = world.cities["levels"][rows, book.rules.politics.wonder]
    others["troop_population"] *= friendly[others["owner"]]
    return others


def _threats(world: Any, seat: int, team: list[int]) -> Iterator[int]:
    """The rows of the attacks on a seat, soonest first."""
    row = int(world.players["first_threat"][seat])
    while row != NONE:
        army = world.armies[row]
        if int(world.cities["owner"][army["home"]]) not in team:
            yield row
        row = int(army["next"])


def _attack(world: Any, army: Any) -> tuple[int, int, int]:
    return world.cities["tile"][army["home"]], army["tile"], army["arrival_second"]
