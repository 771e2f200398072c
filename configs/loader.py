"""Loading games and scenarios from names, files, mappings or objects."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, RootModel

from .catalogue import Kind, locate, shipped
from .errors import ConfigError, nearest
from .limits import MAX_SCENARIOS
from .parsing.documents import Document, read_document
from .parsing.layers import (
    Layer,
    Overrides,
    document_layers,
    file_layers,
    override_layers,
    resolve,
)
from .schema.game import Game
from .schema.scenario import CheckedGame, Scenario

MODIFIED = " (modified)"

ScenarioLike = str | Path | Mapping[str, Any] | Scenario
Scenarios = ScenarioLike | Sequence[ScenarioLike]
GameLike = str | Path | Mapping[str, Any] | Game


def load_scenario(scenario: ScenarioLike, overrides: Overrides | None = None) -> Scenario:
    """A checked scenario, from a shipped name, a YAML file, a mapping or another scenario.

    `overrides` changes settings by dotted key, as in `{"game.units.knight.attack": 90}`. Only
    the shipped rules go by a shipped name: changed ones are "duel-v0 (modified)".
    """
    if isinstance(scenario, Scenario) and not overrides:
        return scenario
    layers = layers_of("scenario", scenario)
    if _is_game(layers):
        raise ConfigError(
            f"{layers[-1].document.source}: this is a game, and a scenario is needed; "
            "name it in a scenario's 'game' key, or play it with the override game=PATH"
        )
    if _is_preset(layers):
        raise ConfigError(
            f"{layers[-1].document.source}: this is a preset for training, and a scenario is needed"
        )
    loaded = resolve(Scenario, layers + override_layers("scenario", overrides))
    as_shipped = scenario in (loaded.name, loaded.name.removesuffix("-v0")) and not overrides
    if as_shipped or loaded.name not in shipped("scenario"):
        return loaded
    modified = loaded.digest != _shipped_digest(loaded.name)
    return loaded.model_copy(update={"name": loaded.name + MODIFIED}) if modified else loaded


def load_scenarios(scenarios: Scenarios, overrides: Overrides | None = None) -> list[Scenario]:
    """Each of a list, with the same `overrides`. A lone scenario is a list of one."""
    if isinstance(scenarios, str) or not isinstance(scenarios, Sequence):
        return [load_scenario(scenarios, overrides)]
    if not 1 <= len(scenarios) <= MAX_SCENARIOS:
        raise ConfigError(f"a list has 1 to {MAX_SCENARIOS} scenarios, not {len(scenarios):,}")
    return [load_scenario(scenario, overrides) for scenario in scenarios]


def load_game(game: GameLike, overrides: Overrides | None = None) -> Game:
    """A checked game. The keys of `overrides` start at the game, as in `units.knight.attack`."""
    layers = layers_of("game", game) + override_layers("game", overrides)
    return resolve(RootModel[CheckedGame], layers).root


def kind_of_file(path: Path) -> Kind:
    """Whether a YAML file holds a game, a scenario or a preset, by its keys and what it extends."""
    known = {*Scenario.model_fields, *Game.model_fields, *_preset_keys(), "extends"}
    own_keys = {nearest(key, known) for key in read_document(path).data}
    if own_keys & (Scenario.model_fields.keys() - Game.model_fields.keys()):
        return "scenario"
    if own_keys & _preset_keys():
        return "preset"
    with suppress(ConfigError):
        if _is_game(file_layers("game", path)):
            return "game"
    with suppress(ConfigError):
        if "game" in _keys(file_layers("scenario", path)):
            return "scenario"
    with suppress(ConfigError):
        if _is_preset(file_layers("preset", path)):
            return "preset"
    return "game" if own_keys & _GAME_KEYS else "scenario"


def layers_of(kind: Kind, source: str | Path | Mapping[str, Any] | BaseModel) -> list[Layer]:
    """The layers of settings that `source` stands for."""
    if isinstance(source, str | Path):
        return file_layers(kind, locate(kind, source))
    if isinstance(source, BaseModel):
        source = source.model_dump()
    if not isinstance(source, Mapping):
        raise ConfigError(f"expected a {kind}'s name, path or settings, not {source!r:.60}")
    return document_layers(kind, Document(kind, source), Path())


@cache
def _shipped_digest(name: str) -> str:
    return load_scenario(name).digest


_GAME_KEYS = Game.model_fields.keys() - Scenario.model_fields.keys()


@cache
def _preset_keys() -> set[str]:
    """The duel's preset gives every key, and reading it needs no PyTorch."""
    return _keys(layers_of("preset", "duel")) - Scenario.model_fields.keys()


def _keys(layers: list[Layer]) -> set[str]:
    return {key for layer in layers for key in layer.data}


def _is_game(layers: list[Layer]) -> bool:
    keys = _keys(layers)
    return "game" not in keys and bool(keys & _GAME_KEYS)


def _is_preset(layers: list[Layer]) -> bool:
    keys = _keys(layers)
    return not keys <= Scenario.model_fields.keys() and bool(keys & _preset_keys())
