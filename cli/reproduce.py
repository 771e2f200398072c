"""`fiefdom reproduce`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fiefdom.configs.parsing.documents import parse_overrides

from .common import (
    ClusterOption,
    JsonOption,
    SeedOption,
    SetOption,
    WorkersOption,
    emit_json,
    progress_bar,
)


def reproduce(
    experiment: Annotated[str, typer.Argument(help="fibich: chapter 4 of his thesis.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Keep the results here, or go on with those in it.")
    ],
    repeats: Annotated[int, typer.Option(help="Games of each variant.")] = 100,
    variants: Annotated[
        list[str] | None,
        typer.Option(
            metavar="O:D:E...", help="Only these, such as 20:20:60.", show_default="all 66"
        ),
    ] = None,
    seed: SeedOption = 0,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run a published experiment, and write its results, findings and plots.

    With the same --out, the command resumes, or adds repeats or variants.
    """
    from fiefdom.arena.fibich import folders, running, write_up

    with progress_bar("games") as progress:
        result = running.reproduce(
            experiment,
            repeats,
            seed,
            out=out,
            variants=variants or None,
            workers=workers,
            cluster=cluster,
            overrides=parse_overrides(settings or ()),
            progress=progress,
        )
    if as_json:
        emit_json(result.to_json())
        return
    print(*write_up.headlines(result.to_json()), sep="\n")
    print(f"The findings and plots are in {out / folders.WRITE_UP_FILE}", file=sys.stderr)
