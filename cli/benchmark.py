"""`fiefdom benchmark`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from fiefdom.configs.parsing.documents import parse_overrides
from fiefdom.configs.text import printable

from .common import (
    ClusterOption,
    JsonOption,
    ScenarioOption,
    SetOption,
    WorkersOption,
    console,
    emit_json,
    plain_table,
    progress_bar,
)

if TYPE_CHECKING:
    from rich.table import Table

    from fiefdom.arena.benchmark import Benchmark, Score


def benchmark(
    specs: Annotated[
        list[str],
        typer.Argument(metavar="SPEC...", help="An agent, or one for each seed of a method."),
    ],
    scenario: ScenarioOption = "duel",
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC...", help="Further opponents, reported beside the score."),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(help="For each agent. Another number is not standard.", show_default="6000"),
    ] = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score an agent by the fixed protocol that papers cite."""
    from fiefdom.arena.benchmark import benchmark as run

    with progress_bar("games") as progress:
        result = run(
            specs,
            scenario,
            also=also or (),
            games=games,
            workers=workers,
            cluster=cluster,
            overrides=parse_overrides(settings or ()),
            progress=progress,
        )
    if as_json:
        emit_json(result.to_json())
    else:
        _show(result)


def _show(result: "Benchmark") -> None:
    runs = len(result.runs)
    tables = {"against": result.ladder, "also (not scored)": result.also, "run": result.runs}
    for heading, scores in tables.items():
        if scores and (heading != "run" or runs > 1):
            console().print(_table(heading, scores), "")
    interval = f"{result.score_low:+z.3f} to {result.score_high:+z.3f}"
    over = f"{runs} training seeds and the maps" if runs > 1 else "the maps; one training seed"
    print(f"Score {result.score:+z.3f}  (95%: {interval}, over {over})")
    print(
        f"Protocol {result.protocol} on {printable(result.scenario)} ({result.scenario_digest}), "
        f"{result.games:,} games for each agent, Fiefdom {result.version}"
    )
    if not result.standard:
        print(printable(f"NOT THE STANDARD PROTOCOL: {'; '.join(result.deviations)}"))


def _table(heading: str, scores: Sequence["Score"]) -> "Table":
    table = plain_table(heading, "score", "95%", "win rate", "illegal actions")
    for one in scores:
        score = f"{one.score:+z.3f}", f"{one.score_low:+z.3f} to {one.score_high:+z.3f}"
        table.add_row(one.label, *score, f"{one.win_rate:.1%}", f"{one.illegal_actions:,}")
    return table
