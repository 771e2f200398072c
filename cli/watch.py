"""`fiefdom watch`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .common import JsonOption, emit_json

if TYPE_CHECKING:
    from fiefdom.arena.watching import Viewing

DIFFERS = 1  # the exit code


def watch(
    source: Annotated[
        Path, typer.Argument(metavar="FILE|DIR", help="A replay, or a tournament's folder.")
    ],
    game: Annotated[
        str | None, typer.Option(metavar="ID", help="A tournament's game, from its games.csv.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PAGE.html", help="Where the page goes.  [default: beside the game]"),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Start no browser.")] = False,
    gif: Annotated[
        str | None, typer.Option(metavar="[PATH]", help="Write a GIF instead of a page.")
    ] = None,
    verify: Annotated[
        bool,
        typer.Option(
            "--verify", help="Play the actions again instead, and exit 1 if a step differs."
        ),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Watch a recorded game in the browser."""
    from fiefdom.arena import watching

    animation = gif is not None and (gif or True)  # a bare --gif comes as ""
    viewing = watching.watch(
        source, game, out=out, gif=animation, verify=verify, open_browser=not no_open
    )
    if as_json:
        emit_json(viewing.to_json())
    else:
        _show(viewing)
    if viewing.difference:
        raise typer.Exit(DIFFERS)


def _show(viewing: "Viewing") -> None:
    for path in filter(None, (viewing.page, viewing.gif)):
        print(f"wrote {path}")
    if viewing.difference:
        print(f"step {viewing.difference.step} is the first to differ: {viewing.difference.what}")
    elif viewing.verified:
        print(f"all {viewing.replay.header.steps} steps play as they were recorded")
