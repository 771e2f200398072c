"""One step of a replay, as the plain values that a live `World` gives."""

from collections import defaultdict
from typing import Any

import numpy as np

from fiefdom.engine.codes import NONE, Happening, Mission, Side
from fiefdom.engine.history import JournalEntry, name_subject
from fiefdom.engine.knowledge import IncomingAttack, Knowledge
from fiefdom.engine.plain import (
    Army,
    BuildJob,
    City,
    KnownCity,
    Place,
    Report,
    TrainingBatch,
    optional,
)
from fiefdom.engine.state import FIRST_SUPPORT
from fiefdom.viewer.replays.header import Header
from fiefdom.viewer.replays.spans import holding, pick
from fiefdom.viewer.replays.tables import Rows


class Moment:
    def __init__(self, header: Header, tables: dict[str, Rows], step: int) -> None:
        self.header, self.names, self.tables, self.step = header, header.names, tables, step

    def cities(self, owner: int | None = None) -> list[City]:
        jobs, batches = defaultdict(list), defaultdict(list)
        for *_, tile, second, building, change in self._now("jobs").tolist():
            jobs[tile].append(BuildJob(self.names.buildings[building], change, second))
        for _, _, tile, _, unit, *rest in self._now("batches").tolist():
            batches[tile].append(TrainingBatch(self.names.units[unit], *rest))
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
                technologies=(),
                study=None,
            )
            for city, built, stock, troops in zip(*parts, strict=True)
            if owner in (None, city["owner"])
        ]
        return sorted(cities, key=lambda city: city.place)

    def armies(self, owner: int | None = None) -> list[Army]:
        armies = [
            Army(
                home=self._place(row["home"]),
                target=self._place(row["target"]),
                mission=Mission(row["mission"]).name.lower(),
                raid=False,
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
        others = sorted(map(self._known, self._seen_by(player)), key=lambda city: city.place)
        armies, reports = self._now("armies"), self.tables["reports"]
        reports = reports[(reports["player"] == player) & (reports["step"] <= self.step)]
        incoming = [
            IncomingAttack(int(row["arrival_second"]), *map(self._place, row[["home", "target"]]))
            for row in armies[armies["warned"] == player]
        ]
        return Knowledge(
            second=int(self.tables["clock"]["second"][self.step]),
            player=player,
            players_alive=int(np.count_nonzero(self._now("standings")["cities"])),
            cities=tuple(self.cities(player)),
            armies=tuple(self.armies(player)),
            incoming=tuple(sorted(incoming)),
            allies=(),
            rivals=tuple(city for city in others if city.event is None),
            events=tuple(city for city in others if city.event is not None),
            reports=tuple(map(self._report, reports[-self.header.report_cap :])),
        )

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

    def _seen_by(self, player: int) -> Rows:
        cities, nearest = self._now("cities"), self._now("nearest")
        own, sight = cities["owner"] == player, self.header.sight or np.inf
        y, x = np.divmod(cities["tile"], self.header.map_size)
        squares = (x[:, None] - x[own]) ** 2 + (y[:, None] - y[own]) ** 2
        shown = np.isin(cities["tile"], nearest["tile"][nearest["player"] == player])
        return pick(cities, ((squares <= sight * sight).any(axis=1) | shown) & ~own)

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
        y, x = divmod(int(tile), self.header.map_size)
        return x, y

    def _amounts(self, amounts: Rows) -> dict[str, int]:
        return dict(zip(self.names.resources, amounts.tolist(), strict=True))

    def _troops(self, troops: Rows) -> dict[str, int]:
        return {unit: n for unit, n in zip(self.names.units, troops.tolist(), strict=True) if n}
