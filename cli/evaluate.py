"""`fiefdom evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from fiefdom.configs.parsing.documents import parse_overrides

from .common import (
    JsonOption,
    ScenarioOption,
    SeedOption,
    SetOption,
    emit_json,
    progress_bar,
    show_evaluation,
)


def evaluate(
    spec: Annotated[str, typer.Argument(metavar="SPEC", help="The agent to evaluate.")],
    scenario: ScenarioOption = "duel",
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC...", help="Who plays the other sides.", show_default="the scenario's"
        ),
    ] = None,
    allies: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC...", help="Who plays its teammates.", show_default="self"),
    ] = None,
    games: Annotated[int, typer.Option(help="It plays each side in turn.")] = 400,
    seed: SeedOption = 0,
    rows: Annotated[bool, typer.Option("--rows", help="With --json, add each game's row.")] = False,
    replays: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each game, for `fiefdom watch`.")
    ] = None,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure an agent's win rate against others."""
    from fiefdom.arena import evaluation

    overrides, opponents = parse_overrides(settings or ()), against or None
    with progress_bar("games") as progress:
        result = evaluation.evaluate(
            spec,
            scenario,
            opponents,
            games,
            seed,
            allies=allies or None,
            overrides=overrides,
            replays=replays,
            progress=progress,
        )
    if as_json:
        emit_json(result.to_json(rows=rows))
    else:
        show_evaluation(result)
