"""Playing some agents against themselves and each other, under each setting that is compared."""

import json
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, cycle, islice, product
from pathlib import Path
from typing import Any

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, check_replaceable, user_path, write_text
from fiefdom.configs.loader import ScenarioLike, load_scenario
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.version import VERSION
from fiefdom.engine.state.seeds import Purpose, check_seed, derive_seed
from fiefdom.envs.sides import by_seat, count_sides
from fiefdom.viewer.balance import render_balance
from fiefdom.viewer.report import report_kind

from ..calls import MAX_GAMES, JsonResult, Progress, as_list, check_count
from ..games import LineUp, finite_rulebook
from ..stores import claim_folder
from ..tournament.matchups import play_matchups
from ..tournament.rows import Entrant, PlayedGame
from ..tournament.running import distinct_bundles
from ..tournament.schedules import check_size
from .findings import Finding, find, find_differences
from .measures import Pairing, Sample, differences
from .politics import play_and_tally
from .tables import Row, tabulate

AGENTS = ("rusher", "boomer", "turtle", "rule", "veteran")
MAX_AGENTS = 16
MAX_VARIANTS = 32
GAMES = 2000  # for each agent, by default
SEATS = 16_000  # the most seats in those games
JSON_FILE, PAGE_FILE = "balance.json", "balance.html"
FILES = {JSON_FILE: FileKind.stamped("balance"), PAGE_FILE: report_kind("balance report")}
FORMAT_VERSION = 1


@dataclass(frozen=True)
class VariantReport(JsonResult):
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


@dataclass(frozen=True)
class PoliticalReport(VariantReport):
    """That of a game with politics."""

    politics: list[Row]


@dataclass(frozen=True)
class Balance(JsonResult):
    version: str
    seed: int
    games: int  # of each agent, under each setting
    agents: list[dict[str, str]]
    variants: list[VariantReport]  # one, if nothing is varied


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
    seats = max(one.players for one in scenarios)
    if seats > 1 and any(one.players == 1 for one in scenarios):
        raise InputError("vary: a game for one player cannot be compared with a game for more")
    specs = as_list(AGENTS if agents is None else agents)
    if not 1 <= len(specs) <= MAX_AGENTS:
        raise InputError(f"a balance report takes 1 to {MAX_AGENTS} agents, not {len(specs):,}")
    wanted = min(GAMES, math.ceil(SEATS / seats)) if games is None else games
    bundles, pairings = distinct_bundles(specs), pairings_of(len(specs), seats)
    a_round = 2 * sum(0 in pairing for pairing in pairings)  # an agent's games in a block of each
    blocks = math.ceil(check_count("games", wanted, MAX_GAMES) / a_round)
    check_size(len(scenarios) * len(pairings) * blocks * 2, seats)
    matchups = [(one, line_ups_of(two, one, blocks, seed)) for one in scenarios for two in pairings]
    with nullcontext() if out is None else _claim(user_path(out), overwrite) as folder:
        results = iter(play_matchups(matchups, bundles, workers, cluster, progress, play_and_tally))
        entrants = list(map(Entrant.of, bundles))
        samples = [
            Sample({two: next(results) for two in pairings}, entrants, one) for one in scenarios
        ]
        variants, names = _variants(settings, samples), [one._asdict() for one in entrants]
        report = Balance(VERSION, seed, blocks * a_round, names, variants)
        if folder:
            _write_files(folder, report.to_json(), scenarios)
    return report


def settings_of(vary: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Every combination of the values. The first has each key's first."""
    if not isinstance(vary, Mapping):
        raise InputError(f'vary is a mapping, as in {{"map_size": [15, 21]}}, not {vary!r:.60}')
    for key, values in vary.items():
        if isinstance(values, str) or not isinstance(values, Sequence) or not values:
            raise InputError(f"vary: {key} needs a list of one or more values, not {values!r:.60}")
    if (count := math.prod(map(len, vary.values()))) > MAX_VARIANTS:
        raise InputError(f"vary: that makes {count:,} settings, and the limit is {MAX_VARIANTS}")
    return [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]


def label_of(settings: Mapping[str, Any]) -> str:
    """The settings as `--set` would take them."""
    values = (json.dumps(value, default=str, ensure_ascii=False) for value in settings.values())
    return " ".join(map("{}={}".format, settings, values)).replace('"', "")


def load_variant(scenario: ScenarioLike, overrides: Overrides) -> Scenario:
    """The scenario with `overrides`, among which `nations` may be too few: they then repeat."""
    if overrides.get("nations") is None:
        return finite_rulebook(scenario, overrides).scenario
    unpinned = finite_rulebook(scenario, {**overrides, "nations": None}).scenario
    nations = as_list(overrides["nations"])
    pinned = list(islice(cycle(nations), max(unpinned.players, len(nations))))
    return load_scenario(unpinned, {"nations": pinned})


def pairings_of(agents: int, seats: int) -> list[Pairing]:
    pairings = combinations_with_replacement(range(agents), 2)
    return [(one, other) for one, other in pairings if seats > 1 or one == other]


def line_ups_of(pairing: Pairing, scenario: Scenario, blocks: int, seed: int) -> list[LineUp]:
    """Two games for each block. The agents take alternate sides of a map, and then change places.

    In a mirror that would be the same game twice, so its second game has a map of its own. No seed
    depends on the scenario, which pairs the games of one setting with those of another.
    """
    mirror, sides = pairing[0] == pairing[1], range(count_sides(scenario))
    return [
        LineUp(
            derive_seed(Purpose.EVALUATION, seed, *pairing, block, turn * mirror),
            by_seat(scenario, [pairing[(side + turn) % 2] for side in sides]),
        )
        for block in range(blocks)
        for turn in range(2)
    ]


def _variants(settings: Sequence[dict[str, Any]], samples: Sequence[Sample]) -> list[VariantReport]:
    variants: list[VariantReport] = []
    for own, sample in zip(settings, samples, strict=True):
        scenario, tables = sample.scenario, tabulate(sample)
        findings, changes = find(scenario, sample.labels, tables), []
        if variants:
            changes = differences(samples[0], sample)
            findings.append(find_differences(variants[0].label, changes))
        start = label_of(own) or scenario.name, own, scenario.name, scenario.digest, findings
        kind = PoliticalReport if sample.tallies else VariantReport
        variants.append(kind(*start, **tables, differences=changes, rows=sample.games))
    return variants


@contextmanager
def _claim(folder: Path, overwrite: bool) -> Iterator[Path]:
    """Hold the folder for one report. Refuse one in which that would replace anything unasked."""
    _check_files(folder, overwrite)  # so that a refusal leaves no lock file
    with claim_folder(folder, ".balance.lock"):
        _check_files(folder, overwrite)
        yield folder


def _check_files(folder: Path, overwrite: bool) -> None:
    for name, kind in FILES.items():
        check_replaceable(folder / name, kind)
        if os.path.lexists(folder / name) and not overwrite:
            raise InputError(f"{folder / name} exists; choose another folder, or give --overwrite")


def _write_files(folder: Path, report: Mapping[str, Any], scenarios: Sequence[Scenario]) -> None:
    stored = {"format": "fiefdom-balance", "version": FORMAT_VERSION, "report": report}
    stored["scenarios"] = [scenario.model_dump(mode="json") for scenario in scenarios]
    texts = {JSON_FILE: json.dumps(stored, indent=2) + "\n", PAGE_FILE: render_balance(report)}
    for name, text in texts.items():
        write_text(folder / name, FILES[name], text)
