"""What a player knew of politics at one step of a replay, as a live `World` gives it."""

from typing import Any

import numpy as np

from fiefdom.engine.game import political_values
from fiefdom.engine.game.political_values import (
    Dealings,
    KnownWonder,
    LeagueRow,
    PoliticalFacts,
    Politics,
    Shipment,
)
from fiefdom.engine.game.values import Place
from fiefdom.engine.jit.records import table

from .grids import Grid
from .header import Header
from .tables import Rows, holding


class PoliticalState:
    def __init__(self, header: Header, tables: dict[str, Rows], step: int) -> None:
        self.header, self.tables, self.step = header, tables, step
        self.names = header.names.of_game()
        self.second = int(tables["clock"]["second"][step])
        self.grid = Grid(header.map_size, header.tiles == "hex")

    def known_to(self, player: int) -> Politics:
        cities, league, dealings = self._now("cities"), self._league(), self._dealings(player)
        homes = cities["tile"][cities["owner"] == player]
        inviters = [
            (-one.their_invitation, other)
            for other, one in dealings.items()
            if one.their_invitation and league["cities"][other]
        ]
        protection = enumerate(league["public"]["protected_second"].tolist())
        prices = self.tables["prices"]["prices"][self.step : self.step + 1].reshape(-1)
        return Politics(
            allies=political_values.allies_of(league, player),
            league=political_values.read_league_table(league) if self.header.has_alliances else (),
            invitations=tuple(other for _, other in sorted(inviters)),
            dealings=dealings,
            protected={seat: until for seat, until in protection if until > self.second},
            wonders=self.wonders(),
            prices=dict(zip(self.names.resources, prices.tolist(), strict=False)),
            shipments=self._shipments(homes),
            merchants=self._by_city("merchants", "idle", homes),
            loyalty=self._by_city("loyalty", "loyalty", homes),
        )

    def alliances(self) -> tuple[tuple[int, ...], ...]:
        """The players in each that has been formed. Teams are not."""
        firsts = self._now("league")["alliance"]
        shared = np.flatnonzero(np.bincount(firsts) > 1) if self.header.has_alliances else ()
        return tuple(tuple(np.flatnonzero(firsts == first).tolist()) for first in shared)

    def _league(self) -> Rows:
        rows, standings = self._now("league"), self._now("standings")
        league = table(LeagueRow, len(rows))
        league["alliance"] = rows["alliance"]
        for name in ("points", "cities"):
            league[name] = standings[name]
        for name in ("allied_second", "leaves_second", "protected_second"):
            league["public"][name] = rows[name]
        return league

    def _dealings(self, player: int) -> dict[int, Dealings]:
        """The engine counts players, words and topics from 1."""
        rows = self._now("dealings")
        rows = rows[rows["player"] == player]
        rows["word"] += 1
        rows["attack_source"] = self.grid.engine_tiles(rows["attack_source"])
        topics = self.grid.engine_tiles(rows["topic"])
        own: Any = [{"others": rows["other_player"] + 1, "topics": topics + 1}]
        facts = PoliticalFacts(rows[:0], own, rows, rows[:0], rows[:0])
        return political_values.read_dealings(self.names, facts, self.second)

    def wonders(self) -> tuple[KnownWonder, ...]:
        rows = self._now("wonders")[["tile", "owner", "level"]].tolist()
        wonders = (KnownWonder(self.grid.place(tile), *rest) for tile, *rest in rows)
        return tuple(sorted(wonders, key=lambda wonder: -wonder.level))

    def _shipments(self, homes: Rows) -> tuple[Shipment, ...]:
        rows = self._now("shipments")
        shipments = (
            Shipment(
                home=self.grid.place(row["home"]),
                target=self.grid.place(row["target"]),
                recipient=int(row["recipient"]),
                returning=bool(row["returning"]),
                merchants=int(row["merchants"]),
                arrival_second=int(row["arrival_second"]),
                cargo={name: n for name, n in self.names.name_amounts(row["cargo"]).items() if n},
            )
            for row in rows[np.isin(rows["home"], homes)]
        )
        return tuple(sorted(shipments, key=lambda shipment: shipment.home))

    def _by_city(self, name: str, column: str, homes: Rows) -> dict[Place, int]:
        rows = self._now(name)
        own = rows[np.isin(rows["tile"], homes)][["tile", column]].tolist()
        return dict(sorted((self.grid.place(tile), value) for tile, value in own))

    def _now(self, name: str) -> Rows:
        return holding(self.tables[name], self.step)
