"""`fiefdom tournament`."""

import glob
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fiefdom.configs.errors import InputError
from fiefdom.configs.parsing.documents import parse_overrides
from fiefdom.configs.text import printable

from .common import (
    ClusterOption,
    JsonOption,
    ScenarioOption,
    SeedOption,
    SetOption,
    WorkersOption,
    console,
    emit_json,
    plain_table,
    progress_bar,
)

if TYPE_CHECKING:
    from fiefdom.arena.tournament.running import Tournament


def tournament(
    specs: Annotated[list[str], typer.Argument(metavar="SPEC...", help="Two or more agents.")],
    scenario: ScenarioOption = "duel",
    games: Annotated[int, typer.Option(help="For each entrant, rounded up to whole rounds.")] = 400,
    seed: SeedOption = 0,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the results here, or go on with those in it."),
    ] = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    move_seconds: Annotated[
        float, typer.Option(help="A user's agent that takes longer over a move forfeits.")
    ] = 10.0,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play agents against each other, and rate them.

    With the same --out, the command resumes, adds games or enters a new agent.
    """
    from fiefdom.arena.tournament import running

    with _narration(out) as progress:
        result = running.tournament(
            [path for spec in specs for path in _expand(spec)],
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
    else:
        _show(result)


def _expand(spec: str) -> list[str]:
    """The paths that a `*` stands for, since Windows' shells leave it to the program."""
    pattern = "*".join(map(glob.escape, spec.split("*")))
    return sorted(glob.glob(pattern)) or [spec]  # noqa: PTH207 (it may be absolute)


@contextmanager
def _narration(out: Path | None) -> Iterator[Callable[[int, int], None]]:
    """A progress bar, and afterwards a line on what was played and what is kept."""
    from fiefdom.agents.hosted.contents import REPORT_FILE

    counts = []

    def progress(done: int, total: int) -> None:
        counts.append(done)
        bar(done, total)

    try:
        with progress_bar("games") as bar:
            yield progress
    except (KeyboardInterrupt, InputError):
        if out and counts:
            _say(f"Stopped with {counts[-1]:,} games kept in {out}. The same command goes on.")
        raise
    if out:
        played = f"Played {counts[-1] - counts[0]:,} games, and found {counts[0]:,} stored."
        _say(f"{played} The report is {out / REPORT_FILE}")
    else:
        _say("Nothing is kept. For the games, the logs and a report, give --out DIR.")


def _say(note: str) -> None:
    print(printable(note), file=sys.stderr)


def _show(result: "Tournament") -> None:
    table = plain_table("", "agent", "rating", "95%", "games", "win rate", "outcome", "forfeits")
    for column in (table.columns[0], *table.columns[2:]):
        column.justify, column.no_wrap = "right", True
    for place, one in enumerate(result.standings, 1):
        rating = f"{one.rating:.0f}", f"{one.rating_low:.0f} to {one.rating_high:.0f}"
        record = f"{one.games:,}", f"{one.win_rate:.1%}", f"{one.mean_outcome:+z.3f}"
        table.add_row(str(place), one.agent, *rating, *record, f"{one.forfeits:,}")
    print(f"{result.games:,} games of {printable(result.scenario)}, seed {result.seed}")
    console().print(table)
    for one in result.standings:
        if causes := [row["cause"] for row in result.forfeit_causes if row["agent"] == one.agent]:
            others = f", the commonest of {len(causes):,} causes" if len(causes) > 1 else ""
            print(f"{one.agent} forfeited {one.forfeits:,}: {causes[0]}{others}")
