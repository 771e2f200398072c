"""`fiefdom check`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from fiefdom.configs.catalogue import Kind, shipped, versioned
from fiefdom.configs.errors import InputError, needs_extra, unknown
from fiefdom.configs.parsing.documents import parse_overrides

from .common import JsonOption, SetOption, emit_json

Findings = tuple[str, dict[str, Any]]  # in words, and for --json


def check(
    target: Annotated[
        str, typer.Argument(metavar="FILE|SPEC", help="A game, scenario, preset or agent.")
    ],
    scenario: Annotated[str, typer.Option(help="Where an agent is tried out.")] = "duel",
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Validate a game, a scenario, a preset for training or an agent.

    An agent plays a few steps in every seat. With --json, a file's settings are printed resolved.
    """
    overrides = parse_overrides(settings or ())
    match _kind_of(target):
        case "game":
            summary, fields = _check_game(target, overrides)
        case "scenario":
            summary, fields = _check_scenario(target, overrides)
        case "preset":
            summary, fields = _check_preset(target, overrides)
        case _:
            summary, fields = _check_agent(target, scenario, overrides)
    print(f"{target}: {summary}")
    if as_json:
        emit_json(fields)


def _kind_of(target: str) -> Kind | None:
    from fiefdom.configs.loader import kind_of_file

    for kind in ("scenario", "game"):
        if versioned(target) in shipped(kind):
            return kind
    # An agent's last parameter may be a YAML file too.
    is_yaml = Path(target).suffix.lower() in (".yaml", ".yml", ".json")
    if is_yaml and ("=" not in target or os.path.isfile(target)):
        if not os.path.isfile(target):
            raise InputError(f"{target}: no such file")
        return kind_of_file(Path(target))
    return None


def _check_game(target: str, overrides: dict[str, Any]) -> Findings:
    from fiefdom.configs.loader import load_game

    game = load_game(target, overrides)
    parts = ("resources", "nations", "buildings", "units")
    sizes = ", ".join(f"{part}: {len(getattr(game, part))}" for part in parts)
    return f"a valid game ({sizes})", game.model_dump(mode="json")


def _check_scenario(target: str, overrides: dict[str, Any]) -> Findings:
    from fiefdom.agents.specs import caretaker_of, usual_opponents
    from fiefdom.configs.loader import load_scenario
    from fiefdom.engine.tables.rulebook import rulebook_of

    scenario = load_scenario(target, overrides)
    usual_opponents(scenario)
    caretaker_of(scenario)
    book = rulebook_of(scenario)
    sizes = f"features: {len(book.feature_names)}, actions: {len(book.action_names)}"
    summary = f"a valid scenario (players: {scenario.players}, {sizes}, digest: {scenario.digest})"
    return summary, scenario.model_dump(mode="json")


def _check_preset(target: str, overrides: dict[str, Any]) -> Findings:
    with needs_extra("train", "checking a preset"):
        from fiefdom.training.settings import load_settings

    changes = {key.removeprefix("ppo."): value for key, value in overrides.items()}
    settings = load_settings(target, overrides=changes)
    summary = f"a valid preset (steps for each update: {settings.update_steps:,})"
    return summary, settings.model_dump(mode="json")


def _check_agent(target: str, scenario: str, overrides: dict[str, Any]) -> Findings:
    from fiefdom.agents.specs import CHAMPION, shipped_names
    from fiefdom.agents.users.modules import is_importable
    from fiefdom.arena.trials import try_out

    names = [
        name.removesuffix("-v0")
        for name in (*shipped("scenario"), *shipped("game"), *shipped_names())
    ]
    if target.isidentifier() and not (
        target in names
        or versioned(target) == CHAMPION
        or os.path.exists(target)
        or is_importable(target)
    ):
        raise InputError(unknown("scenario, game or agent", target, names))
    trial = try_out(target, scenario, overrides)
    played = f"{trial.steps} steps of {trial.scenario}, illegal actions: {trial.illegal_actions}"
    return f"a working agent ({played})", vars(trial)
