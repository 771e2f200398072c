"""The arguments and options that several commands have."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from fiefdom.configs.parsing.documents import parse_overrides

from .output import progress_bar, reserve_stdout

Words = list[str] | None  # of an option that may be repeated, or that takes many
NAME_OR_FILE = "A shipped name or a YAML file."


def argument(metavar: str, text: str, default: str | bool = True) -> Any:
    return typer.Argument(metavar=metavar, help=text, show_default=default)


def option(metavar: str | None, text: str, default: str | bool = True) -> Any:
    """`default` is what the help shows in place of the parameter's own."""
    return typer.Option(metavar=metavar, help=text, show_default=default)


def flag(name: str, text: str, **more: Any) -> Any:
    return typer.Option(name, help=text, **more)


def set_option(change: str) -> Any:
    return typer.Option("--set", metavar="KEY=VALUE", help=f"Change {change}. May be repeated.")


_JSON = "Print one JSON object on stdout, and all else on stderr."
Json = Annotated[bool, flag("--json", _JSON, callback=reserve_stdout)]
Set = Annotated[Words, set_option("a setting, as in game.units.knight.attack=90")]
Scenario = Annotated[str, typer.Option("--scenario", metavar="SCENARIO", help=NAME_OR_FILE)]
Seed = Annotated[int, option(None, "The same seed gives the same games.")]
Workers = Annotated[int | None, option(None, "Processes that play.", "one for each core")]
Cluster = Annotated[str | None, option("ADDRESS", "Play on this Dask scheduler's workers.")]
Allies = Annotated[Words, option("SPEC...", "Who plays its teammates.", "self")]
RESUMABLE_OUT = option("DIR", "Keep the results here, or go on with those in it.")


@contextmanager
def pool_options(
    workers: Workers, cluster: Cluster, settings: Set, bar: Any = None
) -> Iterator[dict[str, Any]]:
    """The keywords of a call that plays on a pool. Its progress bar lasts as long as the block."""
    overrides = parse_overrides(settings or ())
    with bar or progress_bar() as progress:
        yield {"workers": workers, "cluster": cluster, "overrides": overrides, "progress": progress}
