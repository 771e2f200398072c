"""Playing some agents against themselves and each other, under each setting that is compared."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import user_path
from fiefdom.configs.loader import ScenarioLike
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.version import VERSION
from fiefdom.engine.state.seeds import check_seed

from ..games import MAX_GAMES, Progress, as_list, check_count
from ..series import Plan, Series, play_series
from ..tournament.rows import Entrant, PlayedGame
from ..tournament.running import distinct_bundles
from ..tournament.schedules import check_size
from .findings import Finding, find, find_differences
from .folders import report_folder, write_files
from .measures import Survey, differences
from .tables import Row, tabulate
from .variants import (
    Pairing,
    label_of,
    line_ups_of,
    load_variant,
    pairings_of,
    settings_of,
)

AGENTS = ("rusher", "boomer", "turtle", "rule", "veteran")
MAX_AGENTS = 16
GAMES = 2000  # for each agent, by default
SEATS = 16_000  # the most seats in those games


@dataclass(frozen=True)
class Variant:
    """What was found under one setting. Lists by agent are in the order of `Balance.agents`."""

    label: str  # of its settings, or its scenario's name if nothing is varied
    settings: dict[str, Any]
    scenario: str
    scenario_digest: str
    findings: list[Finding]
    by_seat: list[Row]
    by_nation: list[Row]
    pairings: list[Row]
    win_matrix: list[list[float | None]]  # the row's score against the column
    cycles: list[list[str]]
    strongest: str
    endings: list[Row]
    draw_rate: float
    draw_rate_low: float
    draw_rate_high: float
    mean_steps: float
    mean_steps_low: float
    mean_steps_high: float
    lengths: list[Row]
    usage: list[Row]
    unused_actions: list[str]
    differences: list[Row]  # from the first variant
    rows: list[PlayedGame] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        fields = {key: value for key, value in vars(self).items() if key != "rows"}
        settings = json.loads(json.dumps(self.settings, default=str))  # a value may be a path
        return fields | {"settings": settings, "findings": list(map(asdict, self.findings))}


@dataclass(frozen=True)
class Balance:
    version: str
    seed: int
    games: int  # of each agent, under each setting
    agents: list[dict[str, str]]
    variants: list[Variant]  # one, if nothing is varied

    def to_json(self) -> dict[str, Any]:
        """What `fiefdom balance --json` prints."""
        return vars(self) | {"variants": [variant.to_json() for variant in self.variants]}


def balance(
    scenario: ScenarioLike = "duel",
    games: int | None = None,
    seed: int = 0,
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    agents: AgentLike | Sequence[AgentLike] | None = None,
    nations: str | Sequence[str] | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
    overrides: Overrides | None = None,
    progress: Progress | None = None,
) -> Balance:
    """Find whether a scenario is fair, varied and decisive, and what in it goes unused.

    Each agent plays at least `games` games, shared evenly between itself and each other agent.
    `vary` gives values to compare by dotted key, as in `{"game.units.knight.attack": [90, 105]}`;
    each combination is played on the same seeds. `nations` take the seats in a cycle. `out` is a
    folder for the report.
    """
    seed, settings = check_seed(seed), settings_of({} if vary is None else vary)
    shared = dict(overrides or {}) | ({} if nations is None else {"nations": nations})
    scenarios = [load_variant(scenario, shared | own) for own in settings]
    seats, specs = _seats(scenarios), as_list(AGENTS if agents is None else agents)
    if not 1 <= len(specs) <= MAX_AGENTS:
        raise InputError(f"a balance report takes 1 to {MAX_AGENTS} agents, not {len(specs):,}")
    wanted = min(GAMES, math.ceil(SEATS / seats)) if games is None else games
    bundles, pairings = distinct_bundles(specs), pairings_of(len(specs), seats)
    a_round = 2 * sum(0 in pairing for pairing in pairings)  # an agent's games in a deal of each
    deals = math.ceil(check_count("games", wanted, MAX_GAMES) / a_round)
    check_size(len(scenarios) * len(pairings) * deals * 2, seats)
    plans = [
        Plan(one, line_ups_of(pairing, one, deals, seed))
        for one in scenarios
        for pairing in pairings
    ]
    with nullcontext() if out is None else report_folder(user_path(out), overwrite):
        series = iter(play_series(plans, bundles, workers, cluster, progress))
        played = [{pairing: next(series) for pairing in pairings} for _ in scenarios]
        entrants = list(map(Entrant.of, bundles))
        variants = _variants(settings, scenarios, played, entrants)
        names = [one._asdict() for one in entrants]
        report = Balance(VERSION, seed, deals * a_round, names, variants)
        if out is not None:
            write_files(user_path(out), report.to_json(), scenarios)
    return report


def _seats(scenarios: Sequence[Scenario]) -> int:
    """The most that any has."""
    seats = [scenario.players for scenario in scenarios]
    if min(seats) == 1 < max(seats):
        raise InputError("vary: a game for one player cannot be compared with a game for more")
    return max(seats)


def _variants(
    settings: Sequence[dict[str, Any]],
    scenarios: Sequence[Scenario],
    played: Sequence[Mapping[Pairing, Series]],
    entrants: Sequence[Entrant],
) -> list[Variant]:
    variants: list[Variant] = []
    surveys = [Survey(own, entrants, one) for own, one in zip(played, scenarios, strict=True)]
    for own, scenario, series, survey in zip(settings, scenarios, played, surveys, strict=True):
        tables = tabulate(scenario, series, survey)
        findings, changes = find(scenario, survey.labels, tables), []
        if variants:
            changes = differences(surveys[0], survey)
            findings.append(find_differences(variants[0].label, changes))
        names = label_of(own) or scenario.name, own, scenario.name, scenario.digest
        variants.append(Variant(*names, findings, **tables, differences=changes, rows=survey.games))
    return variants
