"""The `fiefdom` command. A subcommand imports large libraries only as it runs, so help is quick."""

import io
import sys
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import typer
from typer.core import TyperCommand, TyperGroup

from fiefdom.configs.errors import InputError
from fiefdom.configs.version import VERSION

from .balance import balance
from .battle import battle
from .benchmark import benchmark
from .check import check
from .common import plain_number
from .evaluate import evaluate
from .listing import list_shipped
from .match import match
from .new import new
from .reproduce import reproduce
from .tournament import tournament
from .train import train
from .watch import watch

BAD_INPUT = 2
INTERRUPTED = 130
COMMANDS: dict[str, Any] = {
    "list": list_shipped,
    "new": new,
    "check": check,
    "match": match,
    "evaluate": evaluate,
    "tournament": tournament,
    "reproduce": reproduce,
    "benchmark": benchmark,
    "balance": balance,
    "train": train,
    "watch": watch,
    "battle": battle,
}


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
        greedy = {
            name for one in self.params if (one.metavar or "").endswith("...") for name in one.opts
        }
        optional = {
            name for one in self.params if (one.metavar or "").startswith("[") for name in one.opts
        }
        words: list[str] = []
        option = None
        for word, following in pairwise([*args, "-"]):
            if word.startswith("-"):
                option = word.partition("=")[0]
            elif option in greedy and words[-1] != option:
                words.append(option)
            words += [word, ""] if word in optional and following.startswith("-") else [word]
        return super().parse_args(ctx, self._with_plain_numbers(words))

    def _with_plain_numbers(self, words: list[str]) -> list[str]:
        hints = get_type_hints(COMMANDS[self.name or ""])
        kinds = {name: hints.get(one.name or "") for one in self.params for name in one.opts}
        plain = []
        for before, word in pairwise(["", *words]):
            start, equals, value = word.rpartition("=")
            option = start or before
            if (kind := kinds.get(option)) in (int, int | None, float, float | None):
                value = plain_number(option, value, whole=kind in (int, int | None))
            plain.append(start + equals + value)
        return plain


app = typer.Typer(
    cls=_Group,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # help has square brackets in it, and errors quote what the user typed
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _name, _function in COMMANDS.items():
    app.command(_name, cls=_Command)(_function)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"fiefdom {VERSION}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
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
