"""`fiefdom tournament`."""

import glob
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import fiefdom
from fiefdom.configs.errors import InputError
from fiefdom.configs.text import printable

from . import options
from .options import argument, option, pool_options
from .output import emit_json, interval, new_table, note, progress_bar, show


def tournament(
    specs: Annotated[list[str], argument("SPEC...", "Two or more agents.")],
    scenario: options.Scenario = "duel",
    games: Annotated[int, option(None, "For each entrant, rounded up to whole rounds.")] = 400,
    seed: options.Seed = 0,
    out: Annotated[Path | None, options.RESUMABLE_OUT] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    move_seconds: Annotated[
        float, option(None, "A user's agent that takes longer over a move forfeits.")
    ] = 10.0,
    settings: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Play agents against each other, and rate them.

    With the same --out, the command resumes, adds games or enters a new agent.
    """
    agents = [path for spec in specs for path in _expand(spec)]
    with pool_options(workers, cluster, settings, _reporting_bar(out)) as pool:
        result = fiefdom.tournament(
            agents, scenario, games, seed, out=out, move_seconds=move_seconds, **pool
        )
    if as_json:
        emit_json(result.to_json())
        return
    figures = "rating", "95%", "Nash", "games", "win rate", "outcome", "forfeits"
    table = new_table(["", "agent", *figures])
    for column in (table.columns[0], *table.columns[2:]):
        column.justify, column.no_wrap = "right", True
    for place, one in enumerate(result.standings, 1):
        rating = f"{one.rating:.0f}", interval(one.rating_low, one.rating_high, ".0f")
        record = f"{one.games:,}", f"{one.win_rate:.1%}", f"{one.mean_outcome:+z.3f}"
        table.add_row(
            str(place), one.agent, *rating, f"{one.nash_average:.0%}", *record, f"{one.forfeits:,}"
        )
    print(f"{result.games:,} games of {printable(result.scenario)}, seed {result.seed}")
    show(table)
    for one in result.standings:
        if causes := [row["cause"] for row in result.forfeit_causes if row["agent"] == one.agent]:
            others = f", the commonest of {len(causes):,} causes" if len(causes) > 1 else ""
            print(f"{one.agent} forfeited {one.forfeits:,}: {causes[0]}{others}")


def _expand(spec: str) -> list[str]:
    """The paths that a `*` stands for, since Windows' shells leave it to the program."""
    pattern = "*".join(map(glob.escape, spec.split("*")))
    return sorted(glob.glob(pattern)) or [spec]  # noqa: PTH207 (it may be absolute)


@contextmanager
def _reporting_bar(out: Path | None) -> Iterator[Callable[[int, int], None]]:
    """A progress bar, and afterwards a line on what was played and what is kept."""
    from fiefdom.agents.hosted.contents import REPORT_FILE

    counts = []

    def progress(done: int, total: int) -> None:
        counts.append(done)
        bar(done, total)

    try:
        with progress_bar() as bar:
            yield progress
    except (KeyboardInterrupt, InputError):
        if out and counts:
            note(f"Stopped with {counts[-1]:,} games kept in {out}. The same command goes on.")
        raise
    if out:
        played = f"Played {counts[-1] - counts[0]:,} games, and found {counts[0]:,} stored."
        note(f"{played} The report is {out / REPORT_FILE}")
    else:
        note("Nothing is kept. For the games, the logs and a report, give --out DIR.")
