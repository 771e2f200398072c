"""What the commands share: options, and printing. Whatever a user has named is printed as text."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.numerals import check_count, check_number

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

    from fiefdom.arena.evaluation import Evaluation

SHOWN_SEATS = 16  # with more, only --json has a figure for each
_diversion = ExitStack()  # holds stdout back for `emit_json`, from the moment that --json is read


def _reserve_stdout(context: typer.Context, wanted: bool) -> bool:
    if wanted:
        context.find_root().call_on_close(_diversion.close)
        _diversion.enter_context(_descriptor_to_stderr())
        _diversion.enter_context(redirect_stdout(sys.stderr))
    return wanted


@contextmanager
def _descriptor_to_stderr() -> Iterator[None]:
    """For what child processes and C libraries print."""
    try:
        out, err = sys.stdout.fileno(), sys.stderr.fileno()
    except (OSError, ValueError):  # the streams are in memory
        yield
        return
    sys.stdout.flush()
    saved = os.dup(out)
    os.dup2(err, out)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, out)
        os.close(saved)


JsonOption = Annotated[
    bool,
    typer.Option(
        "--json",
        help="Print one JSON object on stdout, and all else on stderr.",
        callback=_reserve_stdout,
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change a setting, as in game.units.knight.attack=90. May be repeated.",
    ),
]
ScenarioOption = Annotated[
    str, typer.Option("--scenario", metavar="SCENARIO", help="A shipped name or a YAML file.")
]
SeedOption = Annotated[int, typer.Option("--seed", help="The same seed gives the same games.")]
WorkersOption = Annotated[
    int | None, typer.Option(help="Processes that play.", show_default="one for each core")
]
ClusterOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]


def plain_number(option: str, text: str, *, whole: bool) -> str:
    """An option's number as Python reads it: 1e6 is a count, and 1,000 is told of its comma."""
    try:
        (check_count if whole else check_number)(text)
    except ValueError as error:
        raise InputError(f"{option}: {error}") from None
    if whole and re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?[eE]\+?[0-9]{1,2}", text):
        number = Fraction(text)
        return str(number) if number.denominator == 1 else text
    return text


def emit_json(fields: Mapping[str, Any]) -> None:
    """Print a command's one object. Call it last: it hands stdout back."""
    _diversion.close()
    print(json.dumps(fields, indent=2))


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain_table(*headers: str) -> "Table":
    """A table without lines, which wraps a long name and never cuts it."""
    from rich.table import Table

    table = Table(box=None, pad_edge=False, show_header=any(headers))
    for header in headers:
        table.add_column(header, overflow="fold")
    return table


@contextmanager
def progress_bar(what: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """A function to tell how many are done, and of how many. The bar shows only on a terminal."""
    from rich.progress import MofNCompleteColumn, Progress

    screen = console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=screen, transient=True)
    with bar if screen.is_terminal else nullcontext():
        task = bar.add_task(what, total=total)
        yield lambda done, total=total: bar.update(task, completed=done, total=total)


def show_evaluation(evaluation: "Evaluation") -> None:
    e, table = evaluation, plain_table("", "")
    outcomes = f"{e.mean_outcome_low:+.3f} to {e.mean_outcome_high:+.3f}"
    for row in {
        "win rate": f"{e.win_rate:.1%}  (95%: {e.win_rate_low:.1%} to {e.win_rate_high:.1%})",
        "wins, draws, losses": f"{e.wins}, {e.draws}, {e.losses}",
        "mean outcome": f"{e.mean_outcome:+.3f}  (95%: {outcomes})",
        "mean rank": f"{e.mean_rank:.2f}",
        **_by_seat(e),
        "ended by conquest": str(e.ended_by_conquest),
        "illegal actions": str(e.illegal_actions),
    }.items():
        table.add_row(*row)
    who = f"{e.label} with {', '.join(e.allies)}" if e.allies else e.label
    print(f"{who} against {', '.join(e.against)}: {e.games} games of {e.scenario}, seed {e.seed}")
    console().print(table)


def _by_seat(evaluation: "Evaluation") -> dict[str, str]:
    rates = evaluation.win_rate_by_seat
    text = " ".join("-" if rate is None else f"{rate:.0%}" for rate in rates)
    return {"win rate by seat": text} if len(rates) <= SHOWN_SEATS else {}
