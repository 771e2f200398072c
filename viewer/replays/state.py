"""One step of a replay, as the values that a live `World` gives.

The engine's own readers make them, from rows that are given the engine's field names and tiles.
"""

from typing import Any

import numpy as np

from fiefdom.engine.game.history import JournalEntry, read_journal
from fiefdom.engine.game.knowledge import read_armies, read_incoming, read_others
from fiefdom.engine.game.political_values import Politics
from fiefdom.engine.game.values import Army, City, Place, by_place, read_city, read_report
from fiefdom.engine.game.world import Knowledge
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.terrain import VOID

from .grids import Grid
from .header import Header
from .political_state import PoliticalState
from .tables import TABLES, Rows, holding, pick

Record = dict[str, Any]
_QUEUES = {
    "jobs": ["building", "change", "finish_second"],
    "batches": ["unit", "count", "next_second", "seconds_each"],
}


class ReplayState:
    def __init__(self, header: Header, tables: dict[str, Rows], step: int) -> None:
        self.header, self.tables, self.step = header, tables, step
        self.names = header.names.of_game()
        self.grid = Grid(header.map_size, header.tiles == "hex")

    def cities(self, owner: int | None = None) -> list[City]:
        now, queues = self._now("cities"), {name: self._now(name) for name in _QUEUES}
        tiles = now["tile"] if owner is None else now["tile"][now["owner"] == owner]
        records = self._joined(tiles, "cities", "buildings", "stocks", "garrisons", "research")
        for tile, city in zip(tiles, records, strict=True):
            known = enumerate(city.get("technologies", ()))
            city["technologies"] = sum(1 << bit for bit, is_known in known if is_known)
            city["stock"] = city["stock"] * HOUR
            city["building_population"] = city["population"] - city["troop_population"]
            city.setdefault("studying", NONE)
            for name, rows in queues.items():
                city[name] = rows[slice(*rows["tile"].searchsorted([tile, tile + 1]))][
                    _QUEUES[name]
                ]
            city["job_count"], city["batch_count"] = len(city["jobs"]), len(city["batches"])
        return [read_city(self.names, city) for city in by_place(records)]

    def armies(self, owner: int | None = None) -> list[Army]:
        rows = self._now("armies")
        rows = rows if owner is None else pick(rows, rows["owner"] == owner)
        return read_armies(self.names, self._records("armies", rows, tile="target"))

    def knowledge(self, player: int) -> Knowledge:
        cities, nearest, team = self._now("cities"), self._now("nearest"), self._alliance(player)
        friendly = np.isin(cities["owner"], team)
        seen = self._seen_from(cities["tile"][friendly])
        afar = [*nearest["tile"][nearest["player"] == player], *self._now("wonders")["tile"]]
        shown = np.isin(cities["tile"], [*seen, *afar])
        others = cities["tile"][(shown | friendly) & (cities["owner"] != player)]
        armies = self._now("armies")
        attacks = pick(armies, np.isin(armies["warned"], team))
        cut_at = self.header.cut_at if self.step == self.header.steps else None
        played, rounds = cut_at or (0, self._rounds())
        return Knowledge(
            second=int(self.tables["clock"]["second"][self.step]),
            player=player,
            players_alive=int(np.count_nonzero(~self._now("standings")["out"])),
            rounds_played=played,
            step_rounds=rounds,
            cities=tuple(self.cities(player)),
            armies=tuple(self.armies(player)),
            incoming=read_incoming(self._records("armies", attacks, source="home", tile="target")),
            **read_others(self.names, self._joined(others, "cities", "garrisons"), team),
            reports=tuple(read_report(self.names, one) for one in self._reports(player)),
            terrain=self._terrain(seen),
            **({} if self.header.fog else self._in_full(others)),
            politics=self._politics(player),
        )

    def journal(self) -> list[JournalEntry]:
        rows = self._so_far("journal")
        return read_journal(self.names, self._records("journal", rows, happening="kind"))

    def _politics(self, player: int) -> Politics | None:
        if not self.header.politics:
            return None
        return PoliticalState(self.header, self.tables, self.step).known_to(player)

    def _alliance(self, player: int) -> list[int]:
        """The player and their allies."""
        teams = np.array([seat.team for seat in self.header.players])
        sides = self._now("league")["alliance"] if self.header.politics else teams
        return [int(seat) for seat in np.flatnonzero(sides == sides[player])]

    def _in_full(self, tiles: Rows) -> dict[str, Any]:
        places = set(map(self.grid.place, tiles))
        cities = {city.place: city for city in self.cities() if city.place in places}
        armies = (army for army in self.armies() if army.home in cities)
        return {"other_cities": tuple(cities.values()), "other_armies": tuple(armies)}

    def _rounds(self) -> int:
        """As `turns.count_rounds` has it."""
        scenario, standings = self.header.scenario, self._now("standings")
        limit, inactivity = scenario.get("cities_per_step", 1), scenario.get("inactivity")
        attends = ~standings["inactive"] | bool(inactivity and inactivity.get("caretaker"))
        turns = standings["cities"][attends]
        turns = turns if limit == "all" else turns.clip(max=limit)
        sequential = scenario.get("turns") == "sequential"
        return max(1, int(turns.sum() if sequential else turns.max(initial=0)))

    def ground(self) -> Rows:
        """By tile: VOID, or 1 + the index of its terrain."""
        land = self._so_far("land")
        ground = np.full(self.grid.size**2, VOID, np.uint8)
        ground[land["tile"]] = land["terrain"] + 1
        return ground

    def _reports(self, player: int) -> list[Record]:
        rows = self._so_far("reports")
        held = self._records("reports", rows[rows["player"] == player][-self.header.report_cap :])
        for report in held:
            second = report["second"] if report["saw_city"] else NONE
            report["intel"] = {"second": second, "wall_level": report["wall_after"]}
            report["details"] = {"stock": report["stock_left"]}
        return held

    def _seen_from(self, lookouts: Rows) -> Rows:
        """The tiles that cities on these see, of those that hold land or a city."""
        land, shadows = self._so_far("land"), self._now("shadows")
        tiles = np.union1d(self._now("cities")["tile"], land["tile"])
        if not self.header.fog:
            return tiles if len(lookouts) else tiles[:0]
        seen = np.zeros(len(tiles), bool)
        for lookout in lookouts:
            near = self.grid.within(self.header.sight or np.inf, lookout[None], tiles)[0]
            seen |= near & ~np.isin(tiles, shadows["hidden"][shadows["tile"] == lookout])
        return np.asarray(tiles[seen])

    def _terrain(self, tiles: Rows) -> dict[Place, str]:
        if not self.names.terrains:
            return {}
        kinds = zip(map(self.grid.place, tiles), self.ground()[tiles].tolist(), strict=True)
        return {at: self.names.terrains[kind - 1] for at, kind in sorted(kinds) if kind != VOID}

    def _now(self, table: str) -> Rows:
        return holding(self.tables[table], self.step)

    def _so_far(self, table: str) -> Rows:
        return pick(self.tables[table], self.tables[table]["step"] <= self.step)

    def _joined(self, tiles: Rows, *tables: str) -> list[Record]:
        """For each of `tiles`, all that these tables say of it now."""
        records: dict[int, Record] = {tile: {} for tile in tiles.tolist()}
        for table in tables:
            rows = self._now(table)
            rows = pick(rows, np.isin(rows["tile"], tiles))
            for tile, record in zip(rows["tile"].tolist(), self._records(table, rows), strict=True):
                records[tile] |= record
        return list(records.values())

    def _records(self, table: str, rows: Rows, **aliases: str) -> list[Record]:
        """`aliases` give a column the name that the engine has for it."""
        columns = {name: rows[name] for name in TABLES[table]}
        for name, column in TABLES[table].items():
            if column.below == "tiles":
                columns[name] = self.grid.engine_tiles(rows[name])
        columns |= {alias: columns[name] for alias, name in aliases.items()}
        values = (one if one.ndim > 1 else one.tolist() for one in columns.values())
        return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]
