"""`fiefdom tournament`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fiefdom.cli.common import (
    JsonOption,
    ScenarioOption,
    SeedOption,
    SetOption,
    console,
    emit_json,
    plain_table,
    progress_bar,
)
from fiefdom.configs.layers import parse_overrides

if TYPE_CHECKING:
    from fiefdom.arena.tournament.running import Tournament

SHOWN_CAUSES = 10


def tournament(
    specs: Annotated[list[str], typer.Argument(metavar="SPEC...", help="Two or more agents.")],
    scenario: ScenarioOption = "duel",
    games: Annotated[int, typer.Option(help="For each entrant, rounded up to whole rounds.")] = 400,
    seed: SeedOption = 0,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the results here, or go on with those in it."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(help="Processes that play.", show_default="one for each core")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
    move_seconds: Annotated[
        float, typer.Option(help="A user's agent that takes longer over a move forfeits.")
    ] = 10.0,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play agents against each other, and rate them.

    With the same --out, the command resumes, adds games or enters a new agent.
    """
    from fiefdom.agents.hosted.contents import REPORT_FILE
    from fiefdom.arena.tournament import running

    with progress_bar("games") as progress:
        result = running.tournament(
            specs,
            scenario,
            games,
            seed,
            out=out,
            workers=workers,
            cluster=cluster,
            move_seconds=move_seconds,
            overrides=parse_overrides(settings or ()),
            progress=progress,
        )
    if as_json:
        emit_json(result.to_json())
        return
    _show(result)
    note = f"The report is {out / REPORT_FILE}" if out else "To keep games, give --out DIR."
    print(note, file=sys.stderr)


def _show(result: "Tournament") -> None:
    table = plain_table("", "agent", "rating", "95%", "games", "win rate", "outcome", "forfeits")
    for place, one in enumerate(result.standings, 1):
        rating = f"{one.rating:.0f}", f"{one.rating_low:.0f} to {one.rating_high:.0f}"
        record = f"{one.games:,}", f"{one.win_rate:.1%}", f"{one.mean_outcome:+.3f}"
        table.add_row(str(place), one.agent, *rating, *record, f"{one.forfeits:,}")
    print(f"{result.games:,} games of {result.scenario}, seed {result.seed}")
    console().print(table)
    for forfeit in result.forfeit_causes[:SHOWN_CAUSES]:
        print("{agent} forfeited {games:,}: {cause}".format_map(forfeit))
    if len(result.forfeit_causes) > SHOWN_CAUSES:
        print(f"and {len(result.forfeit_causes) - SHOWN_CAUSES:,} more causes, which --json lists")
