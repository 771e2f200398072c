"""`fiefdom list`, `new` and `check`: what is shipped, and the files that users write."""

import os
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import fiefdom
from fiefdom.configs.catalogue import ROOT, Kind, shipped, shipped_policies, versioned
from fiefdom.configs.errors import InputError, needs_extra, unknown
from fiefdom.configs.files import FileKind, atomic_write, quoted, user_path
from fiefdom.configs.parsing.documents import parse_overrides, read_document

from . import options
from .options import argument, option
from .output import emit_json, new_table, show

if TYPE_CHECKING:
    from fiefdom.configs.schema.game import Game

Findings = tuple[str, dict[str, Any]]  # in words, and for --json
TRIAL_STEPS = 50  # that an agent plays, to show that it works at all
SUFFIXES = {"game": (".yaml", ".yml"), "scenario": (".yaml", ".yml"), "agent": (".py",)}
FIRST_GAME = {
    "game": "fiefdom match rule random --set game={}",
    "scenario": "fiefdom match rule random --scenario {}",
    "agent": "fiefdom match {} random",
}


class Template(StrEnum):
    GAME = "game"
    SCENARIO = "scenario"
    AGENT = "agent"


def list_shipped(as_json: options.Json = False) -> None:
    """Show the shipped scenarios, games, agents and training presets."""
    from fiefdom.agents.shipped import describe_shipped, shipped_names

    sections = {
        "scenarios": {
            name: fiefdom.load_scenario(name).description for name in shipped("scenario")
        },
        "games": {name: fiefdom.load_game(name).description for name in shipped("game")},
        "agents": {name: describe_shipped(name) for name in shipped_names()},
        "presets": {
            name: read_document(file).data["description"]
            for name, file in shipped("preset").items()
        },
    }
    if as_json:
        emit_json(sections)
        return
    table = new_table(["", ""])
    for title, descriptions in sections.items():
        table.add_row(title, style="bold")
        for name, description in descriptions.items():
            table.add_row(f"  {name}", description)
    show(table)


def new(
    kind: Annotated[Template, argument("game|scenario|agent", "What to write.")],
    path: Annotated[str, argument("PATH", "Where. It must not exist yet.")],
    as_json: options.Json = False,
) -> None:
    """Write a commented file to start from."""
    target, suffix = user_path(path), SUFFIXES[kind][0]
    if target.suffix not in SUFFIXES[kind]:
        if target.suffix or target.name in ("", ".."):
            raise InputError(f"{target}: the {kind}'s file needs a name that ends in {suffix}")
        target = target.with_suffix(suffix)
    _create(target, (ROOT / "templates" / f"{kind}{suffix}").read_bytes())
    print(f"Wrote {target}. Try it: {FIRST_GAME[kind].format(quoted(target))}")
    if as_json:
        emit_json({"kind": kind, "path": str(target)})


def _create(path: Path, content: bytes) -> None:
    """If it fails, the folders that were made for it go too."""
    missing = [folder for folder in path.parents if not os.path.lexists(folder)]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path, FileKind("empty", rb"\Z")) as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"cannot create {path}: {error.strerror}") from None
    finally:
        for folder in missing:
            with suppress(OSError):  # which it is when the folder holds the file
                folder.rmdir()


def check(
    target: Annotated[str, argument("FILE|SPEC", "A game, scenario, preset or agent.")],
    scenario: Annotated[
        str | None, option(None, "Where an agent is tried out.", "duel, or a shipped policy's own")
    ] = None,
    settings: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Validate a game, a scenario, a preset for training or an agent.

    An agent plays a few steps in every seat. With --json, a file's settings are printed resolved.
    """
    overrides = parse_overrides(settings or ())
    if kind := _kind_of(target):
        checks = {"game": _check_game, "scenario": _check_scenario, "preset": _check_preset}
        summary, fields = checks[kind](target, overrides)
    else:
        summary, fields = _check_agent(target, scenario or _usual_scenario(target), overrides)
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


def political_rules(game: "Game") -> list[str]:
    """Those that the game has, as the manual names them."""
    keys = ("alliances", "wonder", "shipments", "market", "words", "loyalty")
    rules = {key: getattr(game, key) for key in keys}
    rules |= {"protection": game.protection_seconds, "morale": game.combat.morale}
    return [name for name, rule in rules.items() if rule]


def _politics(game: "Game") -> str:
    rules = political_rules(game)
    return f"; politics: {', '.join(rules)}" if rules else ""


def _check_game(target: str, overrides: dict[str, Any]) -> Findings:
    game = fiefdom.load_game(target, overrides)
    parts = ("resources", "nations", "buildings", "units")
    sizes = ", ".join(f"{part}: {len(getattr(game, part))}" for part in parts)
    return f"a valid game ({sizes}){_politics(game)}", game.model_dump(mode="json")


def _check_scenario(target: str, overrides: dict[str, Any]) -> Findings:
    from fiefdom.agents.specs import caretaker_of, usual_opponents
    from fiefdom.engine.tables.rulebook import rulebook_of

    scenario = fiefdom.load_scenario(target, overrides)
    usual_opponents(scenario)
    caretaker_of(scenario)
    book = rulebook_of(scenario)
    sizes = f"features: {len(book.feature_names)}, actions: {len(book.action_names)}"
    summary = f"a valid scenario (players: {scenario.players}, {sizes}, digest: {scenario.digest})"
    return summary + _politics(scenario.game), scenario.model_dump(mode="json")


def _check_preset(target: str, overrides: dict[str, Any]) -> Findings:
    with needs_extra("train", "checking a preset"):
        from fiefdom.training.run.settings import load_settings

    changes = {key.removeprefix("ppo."): value for key, value in overrides.items()}
    settings = load_settings(target, overrides=changes)
    summary = f"a valid preset (network: {settings.network.kind})"
    return summary, settings.model_dump(mode="json")


def _usual_scenario(target: str) -> str:
    from fiefdom.agents.spec_syntax import parse_spec

    files = shipped_policies().get(versioned(parse_spec(target).source))
    return files[0].stem if files else "duel"


def _check_agent(target: str, scenario: str, overrides: dict[str, Any]) -> Findings:
    from fiefdom.agents.seating import Seating
    from fiefdom.agents.shipped import shipped_names
    from fiefdom.agents.users.modules import is_importable
    from fiefdom.configs.schema.base import Settings
    from fiefdom.engine.game.worlds import Worlds
    from fiefdom.engine.tables.rulebook import rulebook_of

    known = (*shipped("scenario"), *shipped("game"), *shipped_names())
    names = [name.removesuffix("-v0") for name in known]
    found = target in names or versioned(target) in known or os.path.exists(target)
    if target.isidentifier() and not (found or is_importable(target)):
        raise InputError(unknown("scenario, game or agent", target, names))
    agent, loaded = fiefdom.make_agent(target), fiefdom.load_scenario(scenario, overrides)
    worlds = Worlds(rulebook_of(loaded).for_game(0), 1)
    seating = Seating(worlds, [agent])
    seating.start([0], [0], 0)
    seating.play_out(TRIAL_STEPS * loaded.step_seconds)
    steps = int(worlds.headers["second"][0]) // loaded.step_seconds
    illegal = int(worlds.table("seats")["illegal_actions"].sum())
    parameters = getattr(agent, "parameters", None)  # a shipped bot's, with the defaults filled in
    return f"a working agent ({steps} steps of {loaded.name}, illegal actions: {illegal})", {
        "agent": agent.name,
        "label": agent.label,
        "parameters": parameters.model_dump() if isinstance(parameters, Settings) else {},
        "scenario": loaded.name,
        "steps": steps,
        "illegal_actions": illegal,
    }
