"""`fiefdom match`."""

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
)
from fiefdom.configs.layers import parse_overrides

if TYPE_CHECKING:
    from fiefdom.arena.matches import Match

SHOWN_COUNTERS = {"founded": "cities_founded", "captured": "cities_captured", "raids": "raids"}


def match(
    specs: Annotated[
        list[str], typer.Argument(metavar="SPEC...", help="Agents, who take the seats in a cycle.")
    ],
    scenario: ScenarioOption = "duel",
    seed: SeedOption = 0,
    journal: Annotated[bool, typer.Option("--journal", help="Print all that happened.")] = False,
    final_map: Annotated[bool, typer.Option("--map", help="Print the final map.")] = False,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the game, for `fiefdom watch`.")
    ] = None,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play one game, and show how it ended."""
    from fiefdom.arena import matches
    from fiefdom.viewer.text import render_text

    overrides = parse_overrides(settings or ())
    result = matches.match(specs, scenario, seed, overrides=overrides, replay=replay)
    if journal and not as_json:
        print(*result.journal, sep="\n", end="\n\n")
    if final_map:
        print(render_text(result.world))
    if as_json:
        emit_json(result.to_json(journal=journal))
    else:
        _show(result)


def _show(result: "Match") -> None:
    table = plain_table("rank", "seat", "agent", "nation", "cities", "points", *SHOWN_COUNTERS)
    for one in result.standings:
        counters = (one.counters[name] for name in SHOWN_COUNTERS.values())
        cells = (one.rank, one.player, one.label, one.nation, one.cities, one.points, *counters)
        table.add_row(*map(str, cells))
    print(f"{result.scenario}, seed {result.seed}: ended by {result.ending} at step {result.steps}")
    console().print(table)
