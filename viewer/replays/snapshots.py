"""Turning the engine's records, copied at each step, into a replay's rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fiefdom.configs.limits import MAX_TECHNOLOGIES
from fiefdom.engine.game.history import WORDING
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.round import entries
from fiefdom.engine.state.codes import NONE, Happening, Mission, Side
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.tiles import place_of
from fiefdom.engine.tables.rulebook import Rulebook

from .tables import TABLES, Rows, pick

Columns = dict[str, Any]
# The entries with which an army sets off: they name its slot, and when it is due.
_SETTING_OFF = [
    kind for kind, text in WORDING.items() if "{home}" in text and "due {amount}" in text
]


class RowBuffer:
    """Copies of one of the engine's tables, from several steps, to be converted all at once."""

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self._dtype, self.bytes = dtype, bytearray()
        self._steps: list[int] = []
        self._lengths: list[int] = []

    def add(self, step: int, rows: Rows) -> None:
        self.bytes += rows.view(np.uint8).data
        self._steps.append(step)
        self._lengths.append(len(rows))

    def contents(self) -> tuple[Rows, Rows]:
        """The step of each row, and the rows."""
        steps = np.repeat(np.array(self._steps, np.int32), self._lengths)
        return steps, np.frombuffer(self.bytes, self._dtype)


def flat_tile(tiles: Any, map_size: int) -> Any:
    """The engine's tiles as a replay numbers them, row by row."""
    x, y = place_of(tiles)
    return np.where(tiles == NONE, NONE, y * map_size + x)


def convert(
    buffers: dict[str, RowBuffer], book: Rulebook, seconds: Rows
) -> Iterator[tuple[str, Columns]]:
    """The columns of each table that comes from the engine's. Tiles are still the engine's.

    `seconds` are by step.
    """
    steps, cities = buffers["cities"].contents()
    seats, players = book.scenario.players, buffers["players"].contents()
    yield "armies", _armies(*buffers["armies"].contents(), steps, cities, *players)
    standing = cities["tile"] != NONE
    yield from _cities(steps[standing], pick(cities, standing), book)
    yield "standings", _standings(*players, seats, seconds)
    steps, journal = buffers["journal"].contents()
    yield "journal", _copied("journal", steps, journal) | {"kind": journal["happening"]}


def report_columns(steps: Rows, reports: Rows) -> Columns:
    intel = reports["intel"]
    return _copied("reports", steps, reports) | {
        "fullest": np.zeros(len(steps), bool),  # see `complete`
        "saw_city": intel["second"] != NONE,
        "wall_after": intel["wall_level"],
        "stock_left": reports["details"]["stock"],
    }


def complete(tables: dict[str, Rows]) -> None:
    """Fill in the columns that only the journal can tell."""
    journal, armies, reports = tables["journal"], tables["armies"], tables["reports"]
    legs = pick(journal, np.isin(journal["kind"], _SETTING_OFF))
    departures = dict(zip(_tuples(legs, "tile", "subject", "amount"), legs["second"], strict=True))
    legs_walked = _tuples(armies, "home", "slot", "arrival_second")
    armies["departure_second"] = [departures.get(leg, leg[-1]) for leg in legs_walked]

    at_events = (journal["kind"] == Happening.BATTLE) & (journal["other_player"] == NONE)
    unheard = set(_tuples(pick(journal, at_events), "second", "other_tile"))
    no_defender = np.array([one in unheard for one in _tuples(reports, "second", "tile")], bool)
    reports["fullest"] = reports["side"] == np.where(no_defender, Side.ATTACKER, Side.DEFENDER)


def _tuples(rows: Rows, *columns: str) -> Iterator[tuple[int, ...]]:
    return zip(*(rows[column].tolist() for column in columns), strict=True)


def copied(table: str, records: Rows) -> Columns:
    """The columns that the engine's records have under the same name."""
    return {name: records[name] for name in TABLES[table].keys() & set(records.dtype.names or ())}


def _copied(table: str, steps: Rows, records: Rows) -> Columns:
    return {"step": steps} | copied(table, records)


def _cities(steps: Rows, cities: Rows, book: Rulebook) -> Iterator[tuple[str, Columns]]:
    yield "cities", _copied("cities", steps, cities)
    yield "buildings", _copied("buildings", steps, cities) | {"upkeep": _upkeep(cities, book)}
    learned = (cities["technologies"] != 0) | (cities["studying"] != NONE)
    yield "research", _research(steps[learned], pick(cities, learned))
    yield "stocks", _copied("stocks", steps, cities) | {"stock": cities["stock"] // HOUR}
    population = cities["building_population"] + cities["troop_population"]
    yield "garrisons", _copied("garrisons", steps, cities) | {"population": population}
    for table, count in (("jobs", "job_count"), ("batches", "batch_count")):
        rows, positions = np.nonzero(np.arange(cities[table].shape[1]) < cities[count][:, None])
        columns = _copied(table, steps[rows], cities[table][rows, positions])
        yield table, columns | {"position": positions, "tile": cities["tile"][rows]}


def _upkeep(cities: Rows, book: Rulebook) -> Rows:
    if not book.rules.has_upkeep:
        return np.zeros_like(cities["income"])
    kept = (cities["garrison"] + cities["training"] + cities["away"]).astype(np.int64)
    return np.asarray(
        (kept * (cities["owner"] != NONE)[:, None]) @ book.table["units"]["upkeep"][0]
    )


def _research(steps: Rows, cities: Rows) -> Columns:
    known = cities["technologies"][:, None] >> np.arange(MAX_TECHNOLOGIES) & 1
    return _copied("research", steps, cities) | {"technologies": known}


def _armies(
    steps: Rows, armies: Rows, city_steps: Rows, cities: Rows, player_steps: Rows, players: Rows
) -> Columns:
    afield = ~np.isin(armies["mission"], (Mission.UNUSED, Mission.DISBANDED))
    steps, armies = steps[afield], pick(armies, afield)
    first_city = np.searchsorted(city_steps, steps)
    homes, targets = first_city + armies["home"], first_city + armies["target"]
    owners, defenders = cities["owner"][homes], cities["owner"][targets]
    first_player, alliances = np.searchsorted(player_steps, steps), players["alliance"]
    allied = alliances[first_player + defenders] == alliances[first_player + owners]
    hostile = (armies["mission"] == Mission.ATTACK) & (armies["target_owner"] != NONE)
    return _copied("armies", steps, armies) | {
        "home": cities["tile"][homes],
        "target": armies["tile"],
        "owner": owners,
        "departure_second": armies["arrival_second"],  # see `complete`
        "route": np.full(len(steps), NONE),
        "warned": np.where(hostile & ~allied, defenders, NONE),
    }


def _standings(steps: Rows, rows: Rows, players: int, seconds: Rows) -> Columns:
    return _copied("standings", steps, rows) | {
        "player": np.arange(len(rows)) % players,
        "cities": rows["city_count"],
        "army": rows["troop_population"],
        "joined": rows["joined_second"] != NONE,
        "inactive": rows["inactive_second"] <= seconds[steps],
        "out": rows["out_second"] != NONE,
    }


class LoneRivalTracker:
    """Who knows of one rival city alone. It may be out of sight, so a replay has to be told of it.

    Cities never go, so who sees two rivals does so until their borders or the land change. Cities
    with a wonder do not count: all know them, and one that is begun or razed moves every border.
    """

    def __init__(self, worlds: Worlds) -> None:
        self._worlds, self._land = worlds, NONE
        self._borders = np.full(worlds.book.scenario.players, NONE)
        self._sees_few = np.zeros(len(self._borders), bool)  # knows of fewer than two
        self._tiles = np.full(len(self._borders), NONE)

    def at(self, step: int, state: Any) -> Columns:
        borders = state.players["borders_revision"][:-1]
        moved = (borders != self._borders) | (state.land_revision != self._land)
        if moved.any():
            self._borders[:], self._land = borders, state.land_revision
            self._update(state, np.flatnonzero(moved | self._sees_few).tolist())
        players = np.flatnonzero(self._tiles != NONE)
        tiles = self._tiles[players]
        return {"step": np.full(len(players), step), "player": players, "tile": tiles}

    def _update(self, state: Any, players: list[int]) -> None:
        alliances, known = state.players["alliance"], np.zeros(len(state.cities), bool)
        holders = alliances[state.cities["owner"]]  # NONE for event tiles
        if (wonder := self._worlds.book.rules.politics.wonder) != NONE:
            holders[state.cities["levels"][:, wonder] > 0] = NONE
        for player in players:
            entries.find_known(self._worlds.book.table, self._worlds.buffers[0], player, known)
            rivals = np.flatnonzero(known & (holders != NONE) & (holders != alliances[player]))
            self._sees_few[player] = known.any() and len(rivals) < 2
            self._tiles[player] = state.cities["tile"][rivals[0]] if len(rivals) == 1 else NONE
