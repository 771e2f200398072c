"""What the commands print. Whatever a user has named is printed as text."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout
from typing import TYPE_CHECKING, Any

import typer

from fiefdom.configs.text import printable

if TYPE_CHECKING:
    from rich.table import Table

_diversion = ExitStack()  # holds stdout back for `emit_json`, from the moment that --json is read


def reserve_stdout(context: typer.Context, wanted: bool) -> bool:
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


def emit_json(fields: Mapping[str, Any]) -> None:
    """Print a command's one object. Call it last: it hands stdout back."""
    _diversion.close()
    print(json.dumps(fields, indent=2))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def interval(low: float, high: float, form: str = "+z.3f") -> str:
    return f"{low:{form}} to {high:{form}}"


def new_table(headers: Sequence[str], rows: Iterable[Iterable[str]] = ()) -> "Table":
    """A table without lines, which wraps a long name and never cuts it."""
    from rich.table import Column, Table

    columns = (Column(header, overflow="fold") for header in headers)
    table = Table(*columns, box=None, pad_edge=False, show_header=any(headers))
    for row in rows:
        table.add_row(*row)
    return table


def show(*things: object) -> None:
    from rich.console import Console

    Console(markup=False, emoji=False, highlight=False).print(*things)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """A function to tell how many games are done, and of how many. It shows only on a terminal."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    screen = Console(stderr=True, highlight=False)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=screen, transient=True)
    with bar if screen.is_terminal else nullcontext():
        task = bar.add_task("games", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
