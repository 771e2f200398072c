"""The `fiefdom` command. A subcommand imports large libraries only as it runs, so help is quick."""

import io
import re
import sys
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import typer
from typer.core import TyperCommand, TyperGroup

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.numerals import check_count, check_number
from fiefdom.configs.version import VERSION

from .experiments import balance, reproduce
from .files import check, list_shipped, new
from .games import battle, match, watch
from .live import connect, mcp, play, serve
from .options import flag
from .scoring import benchmark, evaluate
from .tournament import tournament
from .train import exploit, train

BAD_INPUT = 2
INTERRUPTED = 130
COMMANDS = (
    *(list_shipped, new, check, match, evaluate, tournament),
    *(reproduce, benchmark, balance, train, exploit, watch, battle),
    *(play, serve, connect, mcp),
)


class _Group(TyperGroup):
    """Turns bad input and Ctrl-C into exit codes."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            print(f"error: {error}", file=sys.stderr)
            raise typer.Exit(BAD_INPUT) from None
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None


class _Command(TyperCommand):
    """An option whose metavar ends in "..." takes every word up to the next option.

    One whose metavar is in square brackets may stand bare, and then has the value "".
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        metavars = {name: one.metavar or "" for one in self.params for name in one.opts}
        greedy = {name for name in metavars if metavars[name].endswith("...")}
        optional = {name for name in metavars if metavars[name].startswith("[")}
        words: list[str] = []
        option = None
        for word, following in pairwise([*args, "-"]):
            if word.startswith("-"):
                option = word.partition("=")[0]
            elif option in greedy and words[-1] != option:
                words.append(option)
            words += [word, ""] if word in optional and following.startswith("-") else [word]
        return super().parse_args(ctx, self._with_python_numbers(words))

    def _with_python_numbers(self, words: list[str]) -> list[str]:
        hints = get_type_hints(self.callback)
        kinds = {name: hints.get(one.name or "") for one in self.params for name in one.opts}
        rewritten = []
        for before, word in pairwise(["", *words]):
            start, equals, value = word.rpartition("=")
            option = start or before
            if (kind := kinds.get(option)) in (int, int | None, float, float | None):
                value = _python_number(option, value, whole=kind in (int, int | None))
            rewritten.append(start + equals + value)
        return rewritten


def _python_number(option: str, text: str, *, whole: bool) -> str:
    """An option's number as Python reads it: 1e6 is a count, and 1,000 is told of its comma."""
    try:
        (check_count if whole else check_number)(text)
    except ValueError as error:
        raise InputError(f"{option}: {error}") from None
    if whole and re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?[eE]\+?[0-9]{1,2}", text):
        number = Fraction(text)
        return str(number) if number.denominator == 1 else text
    return text


app = typer.Typer(
    cls=_Group,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # help has square brackets in it, and errors quote what the user typed
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _command in COMMANDS:
    app.command("list" if _command is list_shipped else None, cls=_Command)(_command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"fiefdom {VERSION}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, flag("--version", "Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Train, evaluate and play agents in Travian-like strategy games."""
    # For specs that name a module. It comes last, so that no file there hides a library.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot spell every name
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="fiefdom", windows_expand_args=False)
