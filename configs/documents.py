"""Reading one YAML file safely, remembering the line of each key for error messages."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from fiefdom.configs.errors import ConfigError, KeyPath
from fiefdom.configs.limits import MAX_FILE_BYTES, MAX_FILE_DEPTH, MAX_FILE_VALUES

# YAML 1.2's plain scalars. PyYAML's own follow 1.1, where 010 is 8, 1:30 is 90 and `no` is false.
NULL = re.compile(r"|~|null|Null|NULL")
BOOLEAN = re.compile(r"true|True|TRUE|false|False|FALSE")
INTEGER = re.compile(r"[-+]?[0-9][0-9_]{0,99}(?<!_)")
DECIMAL = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
CHARACTERS_PER_VALUE = 100  # a long text counts as several values


@dataclass(frozen=True)
class Document:
    """Settings from one source, and where in it each key stands."""

    source: str
    data: Any
    lines: dict[KeyPath, int] = field(default_factory=dict)

    def place(self, path: KeyPath) -> str:
        """The source, with the line of `path` or of the nearest key above it."""
        above = (path[:length] for length in range(len(path), 0, -1))
        line = next((self.lines[key] for key in above if key in self.lines), None)
        return f"{self.source}, line {line}" if line else self.source


def read_document(path: Path) -> Document:
    """Read a YAML file that holds a mapping."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    document = parse_document(content, str(path))
    if not isinstance(document.data, dict):
        raise ConfigError(f"{path}: expected lines of 'key: value' at the top level")
    return document


def parse_document(content: bytes | str, source: str) -> Document:
    """Parse YAML text. No tag builds an object, and aliases expand only up to a limit."""
    if len(content) > MAX_FILE_BYTES:
        raise ConfigError(f"{source}: larger than the limit of {MAX_FILE_BYTES // 1024} kB")
    try:
        root = _compose(content)
    except yaml.MarkedYAMLError as error:
        mark, cause = error.problem_mark, error.problem
        line = f", line {mark.line + 1}" if mark else ""
        if mark and "\N{NO-BREAK SPACE}" in (mark.buffer or ""):
            cause = f"{cause} (the text holds a no-break space; retype it as a plain one)"
        raise ConfigError(f"{source}{line}: not valid YAML: {cause}") from None
    except yaml.reader.ReaderError as error:
        raise ConfigError(f"{source}: {error.reason}; save it as UTF-8 text") from None
    except RecursionError:
        raise ConfigError(f"{source}: nested deeper than {MAX_FILE_DEPTH} levels") from None
    builder = _Builder(source)
    return Document(source, root and builder.build(root, ()), builder.lines)


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """Turn the command line's `dotted.key=value` words into overrides. Values are YAML."""
    overrides: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise ConfigError(f"--set {assignment}: expected dotted.key=value")
        overrides.pop(key.strip(), None)  # so that it applies after those given before it
        overrides[key.strip()] = parse_document(value, f"--set {key}").data
    return overrides


@lru_cache(maxsize=32)
def _compose(content: bytes | str) -> Any:
    """Parsing is most of what a short game costs. Nothing changes the nodes, so they are shared."""
    return yaml.compose(content, yaml.BaseLoader)


class _Builder:
    """Turns YAML nodes into plain values."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines: dict[KeyPath, int] = {}
        self.values = 0

    def build(self, node: yaml.Node, path: KeyPath) -> Any:
        self.count(node)
        if len(path) > MAX_FILE_DEPTH:
            raise self.error(node, f"nested deeper than {MAX_FILE_DEPTH} levels")
        if isinstance(node, yaml.ScalarNode):
            return _plain_value(node.value) if node.style is None else _text(node.value)
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, (*path, index)) for index, item in enumerate(node.value)]
        return self.build_mapping(node, path)

    def build_mapping(self, node: yaml.Node, path: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise self.error(key_node, "a key must be a plain name")
            self.count(key_node)
            key = _text(key_node.value)
            if key in mapping:
                first = self.lines[*path, key]
                raise self.error(key_node, f"duplicate key {key!r}, first given on line {first}")
            mapping[key] = self.build(value_node, (*path, key))
            self.lines[*path, key] = key_node.start_mark.line + 1
        merged = mapping.pop("<<", [])
        for defaults in merged if isinstance(merged, list) else [merged]:
            if not isinstance(defaults, dict):
                raise self.error(node, "'<<' must name a mapping")
            mapping |= {key: value for key, value in defaults.items() if key not in mapping}
        return mapping

    def count(self, node: yaml.Node) -> None:
        self.values += 1 + len(node.value) // CHARACTERS_PER_VALUE
        if self.values > MAX_FILE_VALUES:
            raise self.error(node, f"expands past the limit of {MAX_FILE_VALUES:,} values")

    def error(self, node: yaml.Node, cause: str) -> ConfigError:
        return ConfigError(f"{self.source}, line {node.start_mark.line + 1}: {cause}")


def _text(text: str) -> str:
    """An accented letter can be typed in two ways, and JSON escapes an emoji as two halves."""
    joined = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return unicodedata.normalize("NFC", joined)


def _plain_value(text: str) -> Any:
    if NULL.fullmatch(text):
        return None
    if BOOLEAN.fullmatch(text):
        return text.lower() == "true"
    if INTEGER.fullmatch(text):
        return int(text.replace("_", ""))
    return float(text) if DECIMAL.fullmatch(text) else _text(text)
