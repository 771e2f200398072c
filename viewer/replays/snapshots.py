"""Turning the engine's records, copied at each step, into a replay's rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fiefdom.configs.limits import MAX_TECHNOLOGIES
from fiefdom.engine.state.codes import NONE, Happening, Mission, Side
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.tiles import place_of
from fiefdom.engine.tables.rulebook import Rulebook

from .spans import pick
from .tables import TABLES, Rows

Columns = dict[str, Any]
_SETTING_OFF = (Happening.ATTACK_SENT, Happening.SUPPORT_SENT, Happening.HEADING_HOME)


class Pile:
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


def convert(piles: dict[str, Pile], book: Rulebook, seconds: Rows) -> Iterator[tuple[str, Columns]]:
    """The columns of each table that comes from the engine's. Tiles are still the engine's.

    `seconds` are by step.
    """
    steps, cities = piles["cities"].contents()
    seats, players = book.scenario.players, piles["players"].contents()
    teams = np.append(players[1]["team"][:seats], NONE)
    yield "armies", _armies(*piles["armies"].contents(), steps, cities, teams)
    standing = cities["tile"] != NONE
    yield from _cities(steps[standing], pick(cities, standing), book)
    yield "standings", _standings(*players, seats, seconds)
    steps, entries = piles["journal"].contents()
    yield "journal", _copied("journal", steps, entries) | {"kind": entries["happening"]}


def report_columns(steps: Rows, reports: Rows) -> Columns:
    intel = reports["intel"]
    return _copied("reports", steps, reports) | {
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


def _copied(table: str, steps: Rows, records: Rows) -> Columns:
    """The columns that the engine's records have under the same name."""
    shared = TABLES[table].keys() & set(records.dtype.names or ())
    return {"step": steps} | {name: records[name] for name in shared}


def _cities(steps: Rows, cities: Rows, book: Rulebook) -> Iterator[tuple[str, Columns]]:
    yield "cities", _copied("cities", steps, cities)
    yield "buildings", _copied("buildings", steps, cities) | _upkeep(cities, book)
    learned = (cities["technologies"] != 0) | (cities["studying"] != NONE)
    yield "research", _research(steps[learned], pick(cities, learned))
    yield "stocks", _copied("stocks", steps, cities) | {"stock": cities["stock"] // HOUR}
    population = cities["building_population"] + cities["troop_population"]
    yield "garrisons", _copied("garrisons", steps, cities) | {"population": population}
    for table, count in (("jobs", "job_count"), ("batches", "batch_count")):
        rows, positions = np.nonzero(np.arange(cities[table].shape[1]) < cities[count][:, None])
        columns = _copied(table, steps[rows], cities[table][rows, positions])
        columns |= {"position": positions} if table == "batches" else {}
        yield table, columns | {"tile": cities["tile"][rows]}


def _upkeep(cities: Rows, book: Rulebook) -> Columns:
    if not book.rules.has_upkeep:
        return {}
    kept = (cities["garrison"] + cities["training"] + cities["away"]).astype(np.int64)
    return {
        "upkeep": (kept * (cities["owner"] != NONE)[:, None]) @ book.table["units"]["upkeep"][0]
    }


def _research(steps: Rows, cities: Rows) -> Columns:
    known = cities["technologies"][:, None] >> np.arange(MAX_TECHNOLOGIES) & 1
    return _copied("research", steps, cities) | {"technologies": known}


def _armies(steps: Rows, armies: Rows, city_steps: Rows, cities: Rows, teams: Rows) -> Columns:
    afield = ~np.isin(armies["mission"], (Mission.UNUSED, Mission.DISBANDED))
    steps, armies = steps[afield], pick(armies, afield)
    first_city = np.searchsorted(city_steps, steps)
    homes, targets = first_city + armies["home"], first_city + armies["target"]
    owners, defenders = cities["owner"][homes], cities["owner"][targets]
    hostile = (armies["mission"] == Mission.ATTACK) & (armies["target_owner"] != NONE)
    return _copied("armies", steps, armies) | {
        "home": cities["tile"][homes],
        "target": armies["tile"],
        "owner": owners,
        "route": np.full(len(steps), NONE),
        "warned": np.where(hostile & (teams[defenders] != teams[owners]), defenders, NONE),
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
