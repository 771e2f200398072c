"""Settings built up in layers (extended files, then overrides), and blaming the right layer."""

import copy
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..catalogue import Kind, locate
from ..errors import ConfigError, KeyPath, fault_line, nearest
from ..limits import MAX_FILE_DEPTH
from ..schema.base import Merged, Model, validate
from .documents import Document, read_document

Overrides = Mapping[str, Any]
OVERRIDE = "override"  # the source that errors name for one


@dataclass(frozen=True)
class Layer:
    """Settings that replace those of earlier layers."""

    document: Document
    data: dict[str, Any]  # the keys that it sets, from the root of the whole configuration
    mount: KeyPath = ()  # where the document's own root stands in the whole configuration


def file_layers(
    kind: Kind, path: Path, mount: KeyPath = (), seen: tuple[Path, ...] = ()
) -> list[Layer]:
    """The layers of a file, after those of the files that it extends."""
    if path.resolve() in seen:
        chain = " -> ".join(file.name for file in (*seen, path))
        raise ConfigError(f"{seen[-1]}: extends: the files extend each other in a circle: {chain}")
    if len(seen) > MAX_FILE_DEPTH:
        raise ConfigError(f"{seen[0]}: extends: more than {MAX_FILE_DEPTH} files in a chain")
    return document_layers(kind, read_document(path), path.parent, mount, (*seen, path.resolve()))


def document_layers(
    kind: Kind, document: Document, folder: Path, mount: KeyPath = (), seen: tuple[Path, ...] = ()
) -> list[Layer]:
    """The layers of a document whose relative paths start at `folder`."""

    def follow(kind: Kind, reference: Any, key: KeyPath) -> Path:
        try:
            if not isinstance(reference, str | Path):
                raise ConfigError(f"expected the name or path of a {kind}")
            return locate(kind, reference, folder)
        except ConfigError as error:
            raise ConfigError(fault_line(document.place(key), key, str(error))) from None

    data = dict(document.data)
    layers = []
    if "extends" in data:
        layers += file_layers(kind, follow(kind, data.pop("extends"), ("extends",)), mount, seen)
    if kind == "scenario" and "game" in data:
        # `game: name` is short for `game: {extends: name}`. Either replaces the game so far.
        game = data["game"]
        if isinstance(game, BaseModel):
            layers, game = [*layers, Layer(document, {"game": None})], game.model_dump()
        changes = dict(game) if isinstance(game, Mapping) else {"extends": game}
        if "extends" in changes:
            path = follow("game", changes.pop("extends"), ("game",))
            layers += [Layer(document, {"game": None}), *file_layers("game", path, ("game",))]
        data["game"] = changes
    if isinstance(handicaps := data.get("handicaps"), Mapping):
        # Files and dotted keys give a seat as text. To merge with those, so must a mapping.
        data["handicaps"] = {str(seat): handicap for seat, handicap in handicaps.items()}
    if seen:
        data.setdefault("name", seen[-1].stem)
    return [*layers, Layer(document, _nested(mount, data), mount)]


def override_layers(kind: Kind, overrides: Overrides | None) -> list[Layer]:
    """One layer for each `dotted.key`."""
    if not isinstance(overrides, Mapping | None):
        raise ConfigError(f'overrides are a mapping, as in {{"players": 4}}, not {overrides!r:.60}')
    layers = []
    for key, value in (overrides or {}).items():
        path = tuple(unicodedata.normalize("NFC", str(key)).split("."))
        if len(path) > MAX_FILE_DEPTH:
            raise ConfigError(f"{OVERRIDE}: {key:.60}: nested deeper than {MAX_FILE_DEPTH} levels")
        layers += document_layers(kind, Document(OVERRIDE, _nested(path, value)), Path())
    return layers


def resolve(model: type[Model], layers: list[Layer], root: KeyPath = ()) -> Model:
    """Merge `layers` and check the settings under `root`, naming the source of each fault."""
    merged: Any = {}
    for layer in layers:
        _refuse_blank_removals(merged, layer)
        merged = _merged(merged, layer.data)

    def blame(path: KeyPath, cause: str) -> str:
        path = root + path
        layer = max(reversed(layers), key=lambda layer: _suspicion(layer, path))
        if _depth(layer.data, path) < len(path):
            cause += _misspelt_entry(layers[: layers.index(layer)], layer, path)
        own_path = path[len(layer.mount) :]
        return fault_line(layer.document.place(own_path), own_path, cause)

    return validate(model, _at(merged, root), blame)


def _refuse_blank_removals(merged: Any, layer: Layer) -> None:
    """A key whose lines were all commented out is null to YAML, which would remove its entry."""
    for path in layer.document.blanks:
        if isinstance(_at(merged, layer.mount + path), Mapping):
            cause = "has nothing after it; write null to remove it, or leave the key out to keep it"
            raise ConfigError(fault_line(layer.document.place(path), path, cause))


def _suspicion(layer: Layer, path: KeyPath) -> tuple[int, bool]:
    """Blame the layer that comes nearest to the key. One that none gives is a file's to give."""
    depth = _depth(layer.data, path)
    return depth, depth == len(path) or layer.document.source != OVERRIDE


def _misspelt_entry(earlier: list[Layer], layer: Layer, path: KeyPath) -> str:
    """A slip in an entry's name makes a new entry, which then lacks its required keys."""
    if len(path) < 2:
        return ""
    name, entries = str(path[-2]), path[:-2]
    given = (_at(other.data, entries) for other in earlier)
    known = [str(key) for mapping in given if isinstance(mapping, Mapping) for key in mapping]
    near = None if name in known else nearest(name, known)
    return f" ({name!r} is a new entry; did you mean {near!r}?)" if near else ""


def _merged(base: Any, changes: Any) -> Any:
    """Mappings merge key by key; anything else is replaced whole."""
    if not isinstance(changes, Mapping):
        return copy.deepcopy(changes)
    base = base if isinstance(base, Merged) else Merged()
    merged = Merged(base | {key: _merged(base.get(key), value) for key, value in changes.items()})
    merged.cleared = base.cleared | {
        key for key, value in changes.items() if value is None and base.get(key) is not None
    }
    return merged


def _nested(path: KeyPath, value: Any) -> Any:
    return {path[0]: _nested(path[1:], value)} if path else value


def _at(data: Any, path: KeyPath) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, Mapping) else None
    return data


def _depth(data: Any, path: KeyPath) -> int:
    """How many keys along `path` the data holds. A list holds all that is inside it."""
    for depth, key in enumerate(path):
        if isinstance(data, list):
            break
        if not isinstance(data, Mapping) or key not in data:
            return depth
        data = data[key]
    return len(path)
