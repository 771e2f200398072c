"""`fiefdom balance`."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fiefdom.configs.errors import InputError
from fiefdom.configs.parsing.documents import parse_document, parse_overrides
from fiefdom.configs.text import printable

from .common import (
    ClusterOption,
    JsonOption,
    SeedOption,
    SetOption,
    WorkersOption,
    console,
    emit_json,
    plain_table,
    progress_bar,
)

if TYPE_CHECKING:
    from rich.table import Table

    from fiefdom.arena.balance.running import Balance, Variant


def balance(
    scenario: Annotated[
        str, typer.Argument(metavar="SCENARIO", help="A shipped name or a YAML file.")
    ] = "duel",
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B,C", help="Compare values on the same seeds. May be repeated."
        ),
    ] = None,
    agents: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC...", help="Who plays.", show_default="rusher boomer turtle rule veteran"
        ),
    ] = None,
    nations: Annotated[
        list[str] | None, typer.Option(metavar="NATION...", help="Pin to the seats, in a cycle.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(help="For each agent.", show_default="2000, or fewer past 8 seats"),
    ] = None,
    seed: SeedOption = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a page and its JSON here.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier report in --out.")
    ] = False,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find whether a game is fair, varied and decisive."""
    from fiefdom.arena.balance import folders, running

    with progress_bar("games") as progress:
        report = running.balance(
            scenario,
            games,
            seed,
            vary=_parse_vary(vary or ()),
            agents=agents or None,
            nations=nations or None,
            out=out,
            overwrite=overwrite,
            workers=workers,
            cluster=cluster,
            overrides=parse_overrides(settings or ()),
            progress=progress,
        )
    if as_json:
        emit_json(report.to_json())
    else:
        _show(report)
    page = f"The full report is {out / folders.PAGE_FILE}" if out else ""
    print(printable(page) or "For the full report, give --out DIR.", file=sys.stderr)


def _parse_vary(assignments: Iterable[str]) -> dict[str, Any]:
    """Values are the items of a YAML list, so one in brackets may have commas of its own."""
    vary = {}
    for assignment in assignments:
        key, _, values = (part.strip() for part in assignment.partition("="))
        if not key or not values or key in vary:
            fault = f"{key} is varied twice" if key in vary else "expected dotted.key=a,b,c"
            raise InputError(f"--vary {assignment}: {fault}")
        vary[key] = parse_document(f"[{values}]", f"--vary {key}").data
        if re.fullmatch(r"[-+]?[1-9](,[0-9]{3})+", values):
            raise InputError(
                f"--vary {key}: {values} may be one number or several; write "
                f'{values.replace(",", "")}, or "{key}={values.replace(",", ", ")}" with spaces'
            )
    return vary


def _show(report: "Balance") -> None:
    labels = [agent["label"] for agent in report.agents]
    scenario = printable(report.variants[0].scenario)
    print(f"{scenario}: {report.games:,} games for each agent, seed {report.seed}")
    for variant in report.variants:
        if variant.settings:
            print(f"\n== {printable(variant.label)}")
        for table in _tables(variant, labels):
            console().print("", table)
    print()


def _tables(variant: "Variant", labels: list[str]) -> Iterator["Table"]:
    if variant.pairings:
        matrix = plain_table("row ahead of column", *labels)
        for label, scores in zip(labels, variant.win_matrix, strict=True):
            matrix.add_row(label, *("-" if one is None else f"{one:.1%}" for one in scores))
        yield matrix
    if len(variant.by_nation) > 1:
        nations = plain_table("nation", "outcome", "95%", "win rate")
        for row in variant.by_nation:
            interval = f"{row['mean_outcome_low']:+z.3f} to {row['mean_outcome_high']:+z.3f}"
            outcome, won = f"{row['mean_outcome']:+z.3f}", f"{row['win_rate']:.1%}"
            nations.add_row(printable(row["nation"]), outcome, interval, won)
        yield nations
    yield from _differences(variant)
    findings = plain_table("", "")
    for finding in variant.findings:
        findings.add_row("!" if finding.warning else "-", printable(finding.text))
    yield findings


def _differences(variant: "Variant") -> Iterator["Table"]:
    from fiefdom.viewer.balance import changes, describe, is_usage

    for usage, rows in groupby(variant.differences, is_usage):
        what = "orders a seat and game" if usage else "against the first setting"
        table = plain_table(what, "change", "95%", "")
        for row in rows:
            change, low, high = changes(row)
            subject = describe(row).removeprefix("the use of the " if usage else "the ")
            table.add_row(printable(subject), change, f"{low} to {high}", row["verdict"])
        yield table
