"""`fiefdom battle`."""

from typing import TYPE_CHECKING, Annotated

import typer

from fiefdom.configs.parsing.documents import parse_assignments, parse_overrides

from .common import JsonOption, console, emit_json, plain_table

if TYPE_CHECKING:
    from fiefdom.engine.game.calculator import BattleResult

TROOPS = "UNIT=N,UNIT=N"


def battle(
    game: Annotated[
        str, typer.Option("--game", metavar="GAME", help="A shipped name or a YAML file.")
    ],
    attackers: Annotated[list[str], typer.Option(metavar=TROOPS, help="The army that arrives.")],
    defenders: Annotated[
        list[str] | None,
        typer.Option(metavar=TROOPS, help="The troops in the city.", show_default="none"),
    ] = None,
    defender_nation: Annotated[
        str | None,
        typer.Option(metavar="NATION", help="Whose wall it is.", show_default="the game's first"),
    ] = None,
    wall: Annotated[int, typer.Option(metavar="LEVEL", help="The wall's level.")] = 0,
    raid: Annotated[bool, typer.Option("--raid", help="Fight it as a raid.")] = False,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="Change a setting of the game, as in combat.base_defence=0. May be repeated.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Work out one battle by a game's rules."""
    from fiefdom.engine.game import calculator

    result = calculator.battle(
        game,
        _parse_troops("--attackers", attackers),
        _parse_troops("--defenders", defenders or []),
        defender_nation=defender_nation,
        wall=wall,
        raid=raid,
        overrides=parse_overrides(settings or ()),
    )
    if as_json:
        emit_json(result.to_json())
    else:
        _show(result)


def _parse_troops(option: str, lists: list[str]) -> dict[str, int]:
    from pydantic import RootModel

    from fiefdom.configs.schema.base import Whole, validate

    troops = parse_assignments(",".join(lists), option)
    return validate(RootModel[dict[str, Whole]], troops, option).root


def _show(result: "BattleResult") -> None:
    table = plain_table("side", "unit", "before", "lost", "left")
    for side, troops, lost in (
        ("attackers", result.attackers, result.attackers_lost),
        ("defenders", result.defenders, result.defenders_lost),
    ):
        for unit, count in troops.items():
            table.add_row(side, unit, *map(str, (count, lost[unit], count - lost[unit])))
    verdict = f"{'raid' if result.raid else 'attack'} {'wins' if result.attack_won else 'fails'}"
    print(f"{result.game}: the {verdict}")
    console().print(table)
    if result.wall:
        print(
            f"wall of the {result.defender_nation}: level {result.wall}, then {result.wall_after}"
        )
