"""`fiefdom match`, `watch` and `battle`: one game, or one battle."""

from pathlib import Path
from typing import Annotated

import typer

import fiefdom
from fiefdom.configs.parsing.documents import parse_assignments, parse_overrides

from . import options
from .options import Words, argument, flag, option
from .output import emit_json, new_table, show

SHOWN_ROWS = 128
SHOWN_COUNTERS = {"founded": "cities_founded", "captured": "cities_captured", "raids": "raids"}
DIFFERS = 1  # the exit code of `watch --verify`
TROOPS = "UNIT=N,UNIT=N"


def match(
    specs: Annotated[list[str], argument("SPEC...", "Agents, who take the sides in a cycle.")],
    scenario: options.Scenario = "duel",
    seed: options.Seed = 0,
    journal: Annotated[bool, flag("--journal", "Print all that happened.")] = False,
    final_map: Annotated[bool, flag("--map", "Print the final map.")] = False,
    replay: Annotated[Path | None, option("FILE", "Write the game, for `fiefdom watch`.")] = None,
    settings: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Play one game, and show how it ended."""
    from fiefdom.viewer.text import render_text

    overrides = parse_overrides(settings or ())
    result = fiefdom.match(specs, scenario, seed, overrides=overrides, replay=replay)
    if journal and not as_json:
        print(*result.journal, sep="\n", end="\n\n")
    if final_map:
        print(render_text(result.world))
    if as_json:
        emit_json(result.to_json(journal=journal))
        return
    team = ["team"] if result.world.scenario.teams else []
    headers = "rank", *team, "seat", "agent", "nation", "cities", "points", *SHOWN_COUNTERS
    table = new_table(headers)
    for one in result.standings[:SHOWN_ROWS]:
        cells = vars(one) | {"seat": one.player, "agent": one.label}
        cells |= {header: one.counters[name] for header, name in SHOWN_COUNTERS.items()}
        table.add_row(*(str(cells[header]) for header in headers))
    print(f"{result.scenario}, seed {result.seed}: ended by {result.ending} at step {result.steps}")
    show(table)
    if result.standings[SHOWN_ROWS:]:
        print(f"and {len(result.standings) - SHOWN_ROWS:,} more, which --json lists")


def watch(
    source: Annotated[Path, argument("FILE|DIR", "A replay, or a tournament's folder.")],
    game: Annotated[str | None, option("ID", "A tournament's game, from its games.csv.")] = None,
    out: Annotated[
        Path | None, option("PAGE.html", "Where the page goes.  [default: beside the game]")
    ] = None,
    no_open: Annotated[bool, flag("--no-open", "Start no browser.")] = False,
    gif: Annotated[str | None, option("[PATH]", "Write a GIF instead of a page.")] = None,
    verify: Annotated[
        bool, flag("--verify", "Play the actions again instead, and exit 1 if a step differs.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Watch a recorded game in the browser."""
    wanted = gif is not None and (gif or True)  # a bare --gif comes as ""
    seen = fiefdom.watch(source, game, out=out, gif=wanted, verify=verify, open_browser=not no_open)
    if as_json:
        emit_json(seen.to_json())
    else:
        for path in filter(None, (seen.page, seen.gif)):
            print(f"wrote {path}")
        if seen.difference:
            print(f"step {seen.difference.step} is the first to differ: {seen.difference.what}")
        elif seen.verified:
            print(f"all {seen.replay.header.steps} steps play as they were recorded")
    if seen.difference:
        raise typer.Exit(DIFFERS)


def battle(
    game: Annotated[str, typer.Option("--game", metavar="GAME", help=options.NAME_OR_FILE)],
    attackers: Annotated[list[str], option(TROOPS, "The army that arrives.")],
    defenders: Annotated[Words, option(TROOPS, "The troops in the city.", "none")] = None,
    defender_nation: Annotated[
        str | None, option("NATION", "Whose wall it is.", "the game's first")
    ] = None,
    wall: Annotated[int, option("LEVEL", "The wall's level.")] = 0,
    raid: Annotated[bool, flag("--raid", "Fight it as a raid.")] = False,
    attacker_points: Annotated[
        int | None, option("N", "The attacking player's points, for morale.", "no morale")
    ] = None,
    defender_points: Annotated[
        int | None, option("N", "The defending player's. Give both or neither.")
    ] = None,
    settings: Annotated[
        Words, options.set_option("a setting of the game, as in combat.base_defence=0")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Work out one battle by a game's rules."""
    armies = _parse_troops("--attackers", attackers), _parse_troops("--defenders", defenders)
    overrides = parse_overrides(settings or ())
    result = fiefdom.battle(
        game,
        *armies,
        defender_nation=defender_nation,
        wall=wall,
        raid=raid,
        attacker_points=attacker_points,
        defender_points=defender_points,
        overrides=overrides,
    )
    if as_json:
        emit_json(result.to_json())
        return
    table = new_table(["side", "unit", "before", "lost", "left"])
    for side in ("attackers", "defenders"):
        lost = getattr(result, f"{side}_lost")
        for unit, count in getattr(result, side).items():
            table.add_row(side, unit, *map(str, (count, lost[unit], count - lost[unit])))
    verdict = f"{'raid' if result.raid else 'attack'} {'wins' if result.attack_won else 'fails'}"
    print(f"{result.game}: the {verdict}")
    show(table)
    if wall:
        print(f"wall of the {result.defender_nation}: level {wall}, then {result.wall_after}")


def _parse_troops(source: str, lists: Words) -> dict[str, int]:
    from pydantic import RootModel

    from fiefdom.configs.schema.base import Whole, validate

    troops = parse_assignments(",".join(lists or ()), source)
    return validate(RootModel[dict[str, Whole]], troops, source).root
