"""`fiefdom match`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fiefdom.configs.parsing.documents import parse_overrides

from .common import (
    JsonOption,
    ScenarioOption,
    SeedOption,
    SetOption,
    console,
    emit_json,
    plain_table,
)

if TYPE_CHECKING:
    from fiefdom.arena.matches import Match

SHOWN_ROWS = 128
SHOWN_COUNTERS = {"founded": "cities_founded", "captured": "cities_captured", "raids": "raids"}


def match(
    specs: Annotated[
        list[str], typer.Argument(metavar="SPEC...", help="Agents, who take the sides in a cycle.")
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
    team = ["team"] if result.world.scenario.teams else []
    headers = "rank", *team, "seat", "agent", "nation", "cities", "points", *SHOWN_COUNTERS
    table = plain_table(*headers)
    for one in result.standings[:SHOWN_ROWS]:
        cells = vars(one) | {"seat": one.player, "agent": one.label}
        cells |= {header: one.counters[name] for header, name in SHOWN_COUNTERS.items()}
        table.add_row(*(str(cells[header]) for header in headers))
    print(f"{result.scenario}, seed {result.seed}: ended by {result.ending} at step {result.steps}")
    console().print(table)
    if result.standings[SHOWN_ROWS:]:
        print(f"and {len(result.standings) - SHOWN_ROWS:,} more, which --json lists")
