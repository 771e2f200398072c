"""One step of a replay, as the plain values that a live `World` gives."""

from collections import defaultdict
from itertools import compress
from typing import Any

import numpy as np

from fiefdom.engine.game.history import JournalEntry, name_subject
from fiefdom.engine.game.knowledge import AlliedCity, IncomingAttack
from fiefdom.engine.game.values import (
    Army,
    BuildJob,
    City,
    KnownCity,
    Place,
    Report,
    Study,
    TrainingBatch,
    optional,
)
from fiefdom.engine.game.world import Knowledge
from fiefdom.engine.state.codes import NONE, Happening, Mission, Side
from fiefdom.engine.state.rows import FIRST_SUPPORT
from fiefdom.engine.state.terrain import VOID

from .grids import Grid
from .header import Header
from .spans import holding, pick
from .tables import Rows


def _by_place(city: KnownCity) -> Place:
    return city.place


class Moment:
    def __init__(self, header: Header, tables: dict[str, Rows], step: int) -> None:
        self.header, self.names, self.tables, self.step = header, header.names, tables, step
        self.grid = Grid(header.map_size, header.tiles == "hex")

    def cities(self, owner: int | None = None) -> list[City]:
        jobs, batches = defaultdict(list), defaultdict(list)
        for *_, tile, second, building, change in self._now("jobs").tolist():
            jobs[tile].append(BuildJob(self.names.buildings[building], change, second))
        for _, _, tile, _, unit, *rest in self._now("batches").tolist():
            batches[tile].append(TrainingBatch(self.names.units[unit], *rest))
        research = {int(row["tile"]): self._research(row) for row in self._now("research")}
        parts = [self._now(name) for name in ("cities", "buildings", "stocks", "garrisons")]
        cities = [
            City(
                **vars(self._known(city)),
                stock=self._amounts(stock["stock"]),
                income=self._amounts(built["income"]),
                storage=self._amounts(built["storage"]),
                population=int(troops["population"]),
                housing=int(built["housing"]),
                levels=self._levels(city["nation"], built["levels"]),
                garrison=self._troops(troops["garrison"]),
                away=self._troops(troops["away"]),
                guests=self._troops(troops["guests"]),
                build_queue=tuple(jobs[city["tile"]]),
                training_queue=tuple(batches[city["tile"]]),
                **research.get(city["tile"], {"technologies": (), "study": None}),
            )
            for city, built, stock, troops in zip(*parts, strict=True)
            if owner in (None, city["owner"])
        ]
        return sorted(cities, key=_by_place)

    def armies(self, owner: int | None = None) -> list[Army]:
        armies = [
            Army(
                home=self._place(row["home"]),
                target=self._place(row["target"]),
                mission=Mission(row["mission"]).name.lower(),
                raid=bool(row["raid"]),
                support_slot=optional(max(NONE, row["slot"] - FIRST_SUPPORT)),
                arrival_second=int(row["arrival_second"]),
                troops=self._troops(row["troops"]),
                loot=self._amounts(row["loot"]),
            )
            for row in self._now("armies")
            if owner in (None, row["owner"])
        ]
        return sorted(armies, key=lambda army: army.home)

    def knowledge(self, player: int) -> Knowledge:
        seats, cities = self.header.players, self._now("cities")
        team = [seat for seat, one in enumerate(seats) if one.team == seats[player].team]
        friendly = np.isin(cities["owner"], team)
        seen = self._seen_from(cities["tile"][friendly])
        nearest = self._now("nearest")
        shown = np.isin(cities["tile"], [*seen, *nearest["tile"][nearest["player"] == player]])
        others = sorted(map(self._known, pick(cities, shown & ~friendly)), key=_by_place)
        armies, reports = self._now("armies"), self.tables["reports"]
        reports = reports[(reports["player"] == player) & (reports["step"] <= self.step)]
        incoming = [
            IncomingAttack(int(row["arrival_second"]), *map(self._place, row[["home", "target"]]))
            for row in armies[np.isin(armies["warned"], team)]
        ]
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
            incoming=tuple(sorted(incoming)),
            allies=self._allies(friendly & (cities["owner"] != player)),
            rivals=tuple(city for city in others if city.event is None),
            events=tuple(city for city in others if city.event is not None),
            reports=tuple(map(self._report, reports[-self.header.report_cap :])),
            terrain=self._terrain(seen),
        )

    def _rounds(self) -> int:
        """As `turns.count_rounds` has it."""
        scenario, standings = self.header.scenario, self._now("standings")
        limit, inactivity = scenario.get("cities_per_step", 1), scenario.get("inactivity")
        attends = ~standings["inactive"] | bool(inactivity and inactivity.get("caretaker"))
        turns = standings["cities"][attends].clip(max=None if limit == "all" else limit)
        sequential = scenario.get("turns") == "sequential"
        return max(1, int(turns.sum() if sequential else turns.max(initial=0)))

    def ground(self) -> Rows:
        """By tile: VOID, or 1 + the index of its terrain."""
        land = pick(self.tables["land"], self.tables["land"]["step"] <= self.step)
        ground = np.full(self.grid.size**2, VOID, np.uint8)
        ground[land["tile"]] = land["terrain"] + 1
        return ground

    def journal(self) -> list[JournalEntry]:
        rows = self.tables["journal"]
        return [
            JournalEntry(
                second=int(row["second"]),
                kind=Happening(row["kind"]).name.lower(),
                player=optional(row["player"]),
                place=None if row["tile"] == NONE else self._place(row["tile"]),
                other_player=optional(row["other_player"]),
                other_place=None if row["other_tile"] == NONE else self._place(row["other_tile"]),
                subject=name_subject(self.names, Happening(row["kind"]), int(row["subject"])),
                amount=int(row["amount"]),
                resources={name: n for name, n in self._amounts(row["resources"]).items() if n},
                troops=self._troops(row["troops"]),
            )
            for row in rows[rows["step"] <= self.step]
        ]

    def _seen_from(self, lookouts: Rows) -> Rows:
        """The tiles that cities on these see, of those that hold land or a city."""
        land, shadows = self.tables["land"], self._now("shadows")
        tiles = np.union1d(self._now("cities")["tile"], land["tile"][land["step"] <= self.step])
        seen = np.zeros(len(tiles), bool)
        for lookout in lookouts:
            near = self.grid.within(self.header.sight or np.inf, lookout[None], tiles)[0]
            seen |= near & ~np.isin(tiles, shadows["hidden"][shadows["tile"] == lookout])
        return np.asarray(tiles[seen])

    def _terrain(self, tiles: Rows) -> dict[Place, str]:
        if not self.names.terrains:
            return {}
        kinds = zip(map(self._place, tiles), self.ground()[tiles].tolist(), strict=True)
        return {at: self.names.terrains[kind - 1] for at, kind in sorted(kinds) if kind != VOID}

    def _allies(self, allied: Rows) -> tuple[AlliedCity, ...]:
        troops = self._now("garrisons")["troop_population"][allied].tolist()
        pairs = zip(map(self._known, pick(self._now("cities"), allied)), troops, strict=True)
        cities = (AlliedCity(**vars(city), troop_population=size) for city, size in pairs)
        return tuple(sorted(cities, key=_by_place))

    def _research(self, row: Any) -> dict[str, Any]:
        names, studying = self.names.technologies, row["studying"]
        return {
            "technologies": tuple(compress(names, row["technologies"])),
            "study": None if studying == NONE else Study(names[studying], int(row["study_second"])),
        }

    def _known(self, row: Any) -> KnownCity:
        nation, event = optional(row["nation"]), optional(row["event"])
        return KnownCity(
            place=self._place(row["tile"]),
            owner=optional(row["owner"]),
            nation=None if nation is None else self.names.nations[nation],
            event=None if event is None else self.names.events[event],
            points=int(row["points"]),
        )

    def _report(self, row: Any) -> Report:
        side, saw_city = Side(row["side"]), row["saw_city"]
        saw_defenders = saw_city or side == Side.SUPPORTER
        saw_stock = saw_city and side == Side.ATTACKER
        return Report(
            second=int(row["second"]),
            side=side.name.lower(),
            source=self._place(row["source"]),
            target=self._place(row["tile"]),
            attacker=int(row["attacker"]),
            defender=optional(row["defender"]),
            raid=bool(row["raid"]),
            attack_won=bool(row["won"]),
            captured=bool(row["captured"]),
            attackers=self._troops(row["attackers"]),
            attackers_lost=self._troops(row["attackers_lost"]),
            defenders=self._troops(row["defenders"]) if saw_defenders else None,
            defenders_lost=self._troops(row["defenders_lost"]) if saw_defenders else None,
            wall_before=int(row["wall_before"]) if saw_city else None,
            wall_after=int(row["wall_after"]) if saw_city else None,
            loot=self._amounts(row["loot"]),
            stock_left=self._amounts(row["stock_left"]) if saw_stock else None,
        )

    def _levels(self, nation: int, levels: Rows) -> dict[str, int]:
        own = [] if nation == NONE else self.names.builds[nation]
        return {name: int(levels[self.names.buildings.index(name)]) for name in own}

    def _now(self, table: str) -> Rows:
        return holding(self.tables[table], self.step)

    def _place(self, tile: Any) -> Place:
        return self.grid.place(tile)

    def _amounts(self, amounts: Rows) -> dict[str, int]:
        return dict(zip(self.names.resources, amounts.tolist(), strict=True))

    def _troops(self, troops: Rows) -> dict[str, int]:
        return {unit: n for unit, n in zip(self.names.units, troops.tolist(), strict=True) if n}
