"""Making a replay: play an action log, and copy the world each time that its clock has moved."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.version import VERSION
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.mechanics.reports import oldest_report, report_row
from fiefdom.engine.round import entries
from fiefdom.engine.state.codes import Happening
from fiefdom.engine.state.rules import NEVER

from .action_log import ActionLog, Round, names_of
from .header import Header, Seat
from .policies import PolicyRecorder
from .politics import political_columns, time_departures
from .replay import Replay
from .snapshots import (
    Columns,
    LoneRivalTracker,
    RowBuffer,
    complete,
    convert,
    flat_tile,
    report_columns,
)
from .tables import KEYS, TABLES, Rows, dtype_of, fill, join, merge
from .terrain import TerrainRecorder

BUFFER_BYTES = 8 * 2**20  # of cities that are copied before they are converted
MAX_SEAT_STEPS = 1_000_000
_COPIED = ("cities", "armies", "players", "reports", "journal")


class NamedAgent(Protocol):
    """Whoever played a seat. If it is also an `Inspectable`, its thoughts are recorded."""

    @property
    def label(self) -> str: ...
    @property
    def name(self) -> str: ...


class AgentName(NamedTuple):
    """An agent of which only the names are at hand."""

    label: str
    name: str


def check_recordable(scenario: Scenario, steps: int | None = None) -> None:
    """Refuse a game that is too large for a replay. By default, it may last to its end."""
    steps = (scenario.ending.steps or 0) if steps is None else steps
    most = MAX_SEAT_STEPS // scenario.players
    if steps > most:
        raise InputError(
            f"a replay holds at most {MAX_SEAT_STEPS:,} seats times steps: with "
            f"{scenario.players:,} seats that is {most:,} steps, not {steps:,}; lower ending.steps"
        )


def setting_of(scenario: Scenario) -> dict[str, Any]:
    """The fields of a `Header` that follow from the scenario alone."""
    return {
        "scenario": scenario.model_dump(mode="json"),
        "name": scenario.name,
        "map_size": scenario.map_size,
        "tiles": scenario.map.tiles,
        "step_seconds": scenario.step_seconds,
        "sight": scenario.game.sight,
        "report_cap": scenario.game.caps.reports,
        "politics": scenario.game.has_politics,
    }


def record(log: ActionLog, agents: Sequence[NamedAgent]) -> Replay:
    """The replay of the game that `log` fixes. `agents` are by seat."""
    return Recorder(log, agents).run()


class Recorder:
    """Runs once. Afterwards `world` is as the log left it."""

    def __init__(self, log: ActionLog, agents: Sequence[NamedAgent]) -> None:
        if log.second != NEVER:
            check_recordable(log.scenario, log.second // log.scenario.step_seconds)
        self.log, self.agents, self.world = log, agents, log.start()
        self._worlds, self._step = self.world.location[0], -1
        self._names, self._policies = (
            names_of(self._worlds.book),
            PolicyRecorder(self._worlds, agents),
        )
        self._parts = {name: [np.zeros(0, dtype_of(name, self._names))] for name in TABLES}
        self._report_counts = np.zeros(len(agents), np.int64)
        self._most_reports = 0  # that one player has got in one step
        self._seconds: list[int] = []  # by step
        book, game = self._worlds.book, log.scenario.game
        self._rivals = LoneRivalTracker(self._worlds) if game.sight or game.terrain else None
        self._terrain = TerrainRecorder(book, self._names) if game.terrain else None
        self._clear_copies()

    def run(self) -> Replay:
        for played in self.log.play(self.world):
            state = self._worlds.open(0)
            self._judge_actions(state)
            if [state.second] != self._seconds[-1:]:
                self._copy(state)
            if played:
                self._note_actions(state, played)
                self._policies.note(self._step, played, state)
        self._judge_actions(self._worlds.open(0))
        self._copy(self._worlds.open(0))
        self._convert()
        tables = self._tables()
        if self._most_reports > self.log.scenario.game.caps.reports:
            tables["reports"] = self._every_report()
        return Replay(self._header(), tables)

    def _every_report(self) -> Rows:
        """Some were pushed out in the step that brought them. So play again, and keep them all."""
        silent = [AgentName(agent.label, agent.name) for agent in self.agents]
        return record(self.log.keeping_reports(self._most_reports), silent).tables["reports"]

    def _clear_copies(self) -> None:
        self._copies = {name: RowBuffer(self._worlds.table(name).dtype) for name in _COPIED}
        self._columns: dict[str, list[Columns]] = defaultdict(list)
        self._readers: list[tuple[int, int]] = []  # of the copied reports, with their numbers

    def _copy(self, state: Any) -> None:
        if len(self._copies["cities"].bytes) > BUFFER_BYTES:
            self._convert()
        entries.settle_all(self._worlds.book.table, self._worlds.buffers)
        step = self._step = self._step + 1
        self._seconds.append(state.second)
        check_recordable(self.log.scenario, state.second // self.log.scenario.step_seconds)
        self._columns["clock"].append({"step": [step], "second": [state.second]})
        self._copies["cities"].add(step, state.cities[: state.city_rows])
        self._copies["armies"].add(step, state.armies[: state.army_rows])
        self._copies["players"].add(step, state.players[:-1])
        for rows in self._worlds.take_journal(0):
            self._copies["journal"].add(step, rows)
        self._copy_reports(state)
        if self._rivals:
            self._columns["nearest"].append(self._rivals.at(step, state))
        if self._terrain:
            self._terrain.look(step, state)
        if self.log.scenario.game.has_politics:
            for table, columns in political_columns(self._worlds.book, step, state):
                self._columns[table].append(columns)

    def _copy_reports(self, state: Any) -> None:
        rules, counts = self._worlds.book.rules, state.players["report_count"][:-1]
        for player in np.flatnonzero(counts != self._report_counts).tolist():
            first = max(self._report_counts[player], oldest_report(rules, state, player))
            for number in range(first, counts[player]):
                row = report_row(rules, player, number)
                self._copies["reports"].add(self._step, state.reports[row : row + 1])
                self._readers.append((player, number))
        self._most_reports = max(self._most_reports, int((counts - self._report_counts).max()))
        self._report_counts[:] = counts

    def _note_actions(self, state: Any, played: Round) -> None:
        acting = np.flatnonzero(played.actions != WAIT)
        if len(acting):
            players = played.movers[acting]
            self._columns["actions"].append(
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
        noted = self._columns.get("actions")
        if noted and "legal" not in noted[-1]:
            noted[-1]["legal"] = (
                state.seats["illegal_actions"][noted[-1]["player"]] == self._illegal
            )

    def _convert(self) -> None:
        for table, columns in convert(self._copies, self._worlds.book, np.array(self._seconds)):
            self._keep(table, columns)
        players, numbers = np.array(self._readers, np.int64).reshape(-1, 2).T
        reports = report_columns(*self._copies["reports"].contents())
        self._keep("reports", reports | {"player": players, "number": numbers})
        for table, parts in self._columns.items():
            self._keep(
                table, {key: np.concatenate([one[key] for one in parts]) for key in parts[0]}
            )
        for thoughts in self._policies.outputs():
            self._keep("thoughts", thoughts)
        self._clear_copies()

    def _keep(self, table: str, columns: Columns) -> None:
        for name in columns.keys() & TABLES[table].keys():
            if TABLES[table][name].below == "tiles":
                columns[name] = flat_tile(columns[name], self.log.scenario.map_size)
        rows = fill(table, self._names, columns | {"until": columns["step"] + 1})
        self._parts[table].append(merge(rows, KEYS[table]) if table in KEYS else rows)

    def _tables(self) -> dict[str, Rows]:
        tables = {name: join(self._parts.pop(name)) for name in TABLES}
        tables |= {name: merge(tables[name], key) for name, key in KEYS.items()}
        complete(tables)
        time_departures(tables["shipments"], tables["clock"]["second"])
        if self._terrain:
            self._terrain.complete(tables)
        return tables

    def _header(self) -> Header:
        scenario, state = self.log.scenario, self._worlds.open(0)
        played, rounds = int(state.rounds_played), int(state.step_rounds)
        seats = [
            Seat(
                label=agent.label,
                agent=agent.name,
                nation=standing.nation,
                team=standing.team,
                rank=standing.rank,
                outcome=standing.outcome,
                out_second=standing.out_second,
                illegal_actions=int(state.seats[standing.player].illegal_actions),
            )
            for agent, standing in zip(self.agents, self.world.standings(), strict=True)
        ]
        return Header(
            **setting_of(scenario),
            seed=self.log.seed,
            version=VERSION,
            steps=self._step,
            turns=len(self.log.transcript),
            ending=self.world.ending,
            names=self._names,
            players=seats,
            interventions=list(self.log.interventions),
            cut_at=(played, rounds) if played else None,
            happenings=len(Happening),
        )
