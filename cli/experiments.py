"""`fiefdom balance` and `reproduce`: what the rules do to play."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import fiefdom
from fiefdom.configs.errors import InputError
from fiefdom.configs.parsing.documents import parse_document
from fiefdom.configs.text import printable

from . import options
from .options import Words, argument, flag, option, pool_options
from .output import emit_json, interval, new_table, note, show

if TYPE_CHECKING:
    from fiefdom.arena.balance.running import VariantReport


def balance(
    scenario: Annotated[str, argument("SCENARIO", options.NAME_OR_FILE)] = "duel",
    vary: Annotated[
        Words, option("KEY=A,B,C", "Compare values on the same seeds. May be repeated.")
    ] = None,
    agents: Annotated[
        Words, option("SPEC...", "Who plays.", "rusher boomer turtle rule veteran")
    ] = None,
    nations: Annotated[Words, option("NATION...", "Pin to the seats, in a cycle.")] = None,
    games: Annotated[
        int | None, option(None, "For each agent.", "2000, or fewer past 8 seats")
    ] = None,
    seed: options.Seed = 0,
    out: Annotated[Path | None, option("DIR", "Write a page and its JSON here.")] = None,
    overwrite: Annotated[bool, flag("--overwrite", "Replace an earlier report in --out.")] = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    settings: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Find whether a game is fair, varied and decisive."""
    from fiefdom.arena.balance.running import PAGE_FILE

    own: dict[str, Any] = {"vary": _parse_vary(vary or ()), "agents": agents, "nations": nations}
    with pool_options(workers, cluster, settings) as pool:
        report = fiefdom.balance(scenario, games, seed, out=out, overwrite=overwrite, **own, **pool)
    if as_json:
        emit_json(report.to_json())
    else:
        name = printable(report.variants[0].scenario)
        print(f"{name}: {report.games:,} games for each agent, seed {report.seed}")
        for variant in report.variants:
            _show_variant(variant, [agent["label"] for agent in report.agents])
        print()
    note(f"The full report is {out / PAGE_FILE}" if out else "For the full report, give --out DIR.")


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


def _show_variant(variant: "VariantReport", labels: list[str]) -> None:
    from fiefdom.viewer.balance import changes, describe, is_usage

    if variant.settings:
        print(f"\n== {printable(variant.label)}")
    if variant.pairings:
        table = new_table(["row ahead of column", *labels])
        for label, scores in zip(labels, variant.win_matrix, strict=True):
            table.add_row(label, *("-" if one is None else f"{one:.1%}" for one in scores))
        show("", table)
    if len(variant.by_nation) > 1:
        table = new_table(["nation", "outcome", "95%", "win rate"])
        for row in variant.by_nation:
            limits = interval(row["mean_outcome_low"], row["mean_outcome_high"])
            outcome, won = f"{row['mean_outcome']:+z.3f}", f"{row['win_rate']:.1%}"
            table.add_row(printable(row["nation"]), outcome, limits, won)
        show("", table)
    for usage, rows in groupby(variant.differences, is_usage):
        what = "orders a seat and game" if usage else "against the first setting"
        table = new_table([what, "change", "95%", ""])
        for row in rows:
            change, low, high = changes(row)
            subject = describe(row).removeprefix("the use of the " if usage else "the ")
            table.add_row(printable(subject), change, f"{low} to {high}", row["verdict"])
        show("", table)
    findings = (("!" if one.warning else "-", printable(one.text)) for one in variant.findings)
    show("", new_table(["", ""], findings))


def reproduce(
    experiment: Annotated[str, typer.Argument(help="fibich: chapter 4 of his thesis.")],
    out: Annotated[Path, options.RESUMABLE_OUT],
    repeats: Annotated[int, option(None, "Games of each variant.")] = 100,
    variants: Annotated[
        Words, option("O:D:E...", "Only these, such as 20:20:60.", "all 66")
    ] = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    settings: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Run a published experiment, and write its results, findings and plots.

    With the same --out, the command resumes, or adds repeats or variants.
    """
    from fiefdom.arena.fibich import report, store

    with pool_options(workers, cluster, settings) as pool:
        result = fiefdom.reproduce(experiment, repeats, seed, out=out, variants=variants, **pool)
    if as_json:
        emit_json(result.to_json())
    else:
        print(*report.headlines(result.to_json()), sep="\n")
        note(f"The findings and plots are in {out / store.WRITE_UP_FILE}")
