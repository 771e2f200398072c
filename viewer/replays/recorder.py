"""Making a replay: play a script, and copy the world each time that its clock has moved."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple, Protocol

import numpy as np

from fiefdom.configs.version import VERSION
from fiefdom.engine import entries, layout
from fiefdom.engine.actions import WAIT
from fiefdom.engine.codes import NONE
from fiefdom.engine.reports import oldest_report, report_row
from fiefdom.engine.rulebook import Rulebook
from fiefdom.viewer.replays.header import Header, Names, Seat
from fiefdom.viewer.replays.replay import Replay
from fiefdom.viewer.replays.scripts import Round, Script, opener
from fiefdom.viewer.replays.snapshots import (
    Columns,
    Pile,
    complete,
    convert,
    flat_tile,
    report_columns,
)
from fiefdom.viewer.replays.spans import join, merge
from fiefdom.viewer.replays.tables import KEYS, TABLES, Rows, dtype_of, fill
from fiefdom.viewer.replays.thoughts import Listener

PILE_BYTES = 8 * 2**20  # of cities that are copied before they are converted
_PILED = ("cities", "armies", "players", "reports", "journal")


class Named(Protocol):
    """Whoever played a seat. If it is also a `Thinker`, its thoughts are recorded."""

    @property
    def label(self) -> str: ...
    @property
    def name(self) -> str: ...


class Entrant(NamedTuple):
    """An agent of which only the names are at hand."""

    label: str
    name: str


def record(script: Script, agents: Sequence[Named]) -> Replay:
    """The replay of the game that `script` fixes. `agents` are by seat."""
    return Recorder(script, agents).run()


class Recorder:
    """Runs once. Afterwards `world` is as the script left it."""

    def __init__(self, script: Script, agents: Sequence[Named]) -> None:
        self.script, self.agents, self.world = script, agents, script.start()
        self._worlds, self._step, self._second = self.world.location[0], -1, NONE
        self._names, self._listener = names_of(self._worlds.book), Listener(self._worlds, agents)
        self._parts = {name: [np.zeros(0, dtype_of(name, self._names))] for name in TABLES}
        self._report_counts = np.zeros(len(agents), np.int64)
        self._most_reports = 0  # that one player has got in one step
        self._borders, self._nearest = NONE, np.zeros((2, 0), np.int64)
        self._begin_piles()

    def run(self) -> Replay:
        opened = opener(self._worlds)
        for played in self.script.play(self.world):
            state = opened()
            self._judge_actions(state)
            if state.second != self._second:
                self._copy(state)
            if played:
                self._note_actions(state, played)
                self._listener.hear(self._step, played)
        self._judge_actions(opened())
        self._copy(opened())
        self._convert()
        tables = self._tables()
        if self._most_reports > self.script.scenario.game.caps.reports:
            tables["reports"] = self._every_report()
        return Replay(self._header(), tables)

    def _every_report(self) -> Rows:
        """Some were pushed out in the step that brought them. So play again, with room for all."""
        silent = [Entrant(agent.label, agent.name) for agent in self.agents]
        return record(self.script.keeping_reports(self._most_reports), silent).tables["reports"]

    def _begin_piles(self) -> None:
        self._piles = {name: Pile(layout.TABLES[name]) for name in _PILED}
        self._loose: dict[str, list[Columns]] = defaultdict(list)
        self._readers: list[tuple[int, int]] = []  # of the piled reports, with their numbers

    def _copy(self, state: Any) -> None:
        if len(self._piles["cities"].bytes) > PILE_BYTES:
            self._convert()
        entries.settle_all(self._worlds.book.table, self._worlds.buffers)
        step = self._step = self._step + 1
        self._second = state.second
        self._loose["clock"].append({"step": [step], "second": [state.second]})
        self._piles["cities"].add(step, state.cities[: state.city_rows])
        self._piles["armies"].add(step, state.armies[: state.army_rows])
        self._piles["players"].add(step, state.players[:-1])
        for rows in self._worlds.take_journal(0):
            self._piles["journal"].add(step, rows)
        self._copy_reports(state)
        self._copy_nearest(state)

    def _copy_reports(self, state: Any) -> None:
        rules, counts = self._worlds.book.rules, state.players["report_count"][:-1]
        for player in np.flatnonzero(counts != self._report_counts).tolist():
            first = max(self._report_counts[player], oldest_report(rules, state, player))
            for number in range(first, counts[player]):
                row = report_row(rules, player, number)
                self._piles["reports"].add(self._step, state.reports[row : row + 1])
                self._readers.append((player, number))
        self._most_reports = max(self._most_reports, int((counts - self._report_counts).max()))
        self._report_counts[:] = counts

    def _copy_nearest(self, state: Any) -> None:
        borders = state.players["borders_revision"].max()
        if borders != self._borders and self.script.scenario.game.sight:
            self._borders, self._nearest = borders, self._only_rivals(state)
        players, tiles = self._nearest
        steps = np.full(len(players), self._step)
        self._loose["nearest"].append({"step": steps, "player": players, "tile": tiles})

    def _only_rivals(self, state: Any) -> Rows:
        """The players who know of one rival city alone, and its tile. It may be out of sight."""
        owners, known = state.cities["owner"].copy(), np.zeros(len(state.cities), bool)
        found = []
        for player in np.flatnonzero(state.players["city_count"][:-1]).tolist():
            entries.find_known(self._worlds.book.table, self._worlds.buffers[0], player, known)
            rivals = np.flatnonzero(known & (owners != NONE) & (owners != player))
            found += [(player, state.cities["tile"][rivals[0]])] if len(rivals) == 1 else []
        return np.array(found, np.int64).reshape(-1, 2).T

    def _note_actions(self, state: Any, played: Round) -> None:
        acting = np.flatnonzero(played.actions != WAIT)
        if len(acting):
            players = played.movers[acting]
            self._loose["actions"].append(
                {
                    "step": np.full(len(acting), self._step),
                    "turn": played.turn + acting,
                    "player": players,
                    "tile": state.cities["tile"][state.players["hand"][players]],
                    "action": played.actions[acting],
                }
            )
            self._illegal = state.seats["illegal_actions"][players]

    def _judge_actions(self, state: Any) -> None:
        """An action was illegal if its player's count rose in the round just played."""
        noted = self._loose.get("actions")
        if noted and "legal" not in noted[-1]:
            noted[-1]["legal"] = (
                state.seats["illegal_actions"][noted[-1]["player"]] == self._illegal
            )

    def _convert(self) -> None:
        for table, columns in convert(self._piles, len(self.agents)):
            self._keep(table, columns)
        players, numbers = np.array(self._readers, np.int64).reshape(-1, 2).T
        reports = report_columns(*self._piles["reports"].contents())
        self._keep("reports", reports | {"player": players, "number": numbers})
        for table, parts in self._loose.items():
            self._keep(
                table, {key: np.concatenate([one[key] for one in parts]) for key in parts[0]}
            )
        for thoughts in self._listener.ask():
            self._keep("thoughts", thoughts)
        self._begin_piles()

    def _keep(self, table: str, columns: Columns) -> None:
        for name in columns:
            if TABLES[table][name].below == "tiles":
                columns[name] = flat_tile(columns[name], self.script.scenario.map_size)
        rows = fill(table, self._names, columns)
        if table in KEYS:
            rows["until"] = rows["step"] + 1
            rows = merge(rows, KEYS[table])
        self._parts[table].append(rows)

    def _tables(self) -> dict[str, Rows]:
        tables = {name: join(self._parts.pop(name)) for name in TABLES}
        tables |= {name: merge(tables[name], key) for name, key in KEYS.items()}
        complete(tables)
        return tables

    def _header(self) -> Header:
        scenario, state = self.script.scenario, self._worlds.open(0)
        seats = [
            Seat(
                label=agent.label,
                agent=agent.name,
                nation=standing.nation,
                rank=standing.rank,
                outcome=standing.outcome,
                out_second=standing.out_second,
                illegal_actions=int(state.seats[standing.player].illegal_actions),
            )
            for agent, standing in zip(self.agents, self.world.standings(), strict=True)
        ]
        return Header(
            scenario=scenario.model_dump(mode="json"),
            name=scenario.name,
            seed=self.script.seed,
            version=VERSION,
            map_size=scenario.map_size,
            step_seconds=scenario.step_seconds,
            sight=scenario.game.sight,
            report_cap=scenario.game.caps.reports,
            steps=self._step,
            turns=len(self.script.transcript),
            ending=self.world.ending,
            names=self._names,
            players=seats,
            interventions=list(self.script.interventions),
        )


def names_of(book: Rulebook) -> Names:
    builds = book.table["nations"]["builds"][0, : len(book.nations)]
    return Names(
        resources=book.resources,
        units=book.units,
        buildings=book.buildings,
        nations=book.nations,
        events=book.events,
        actions=list(book.action_names),
        builds=[list(compress(book.buildings, flags)) for flags in builds],
    )
