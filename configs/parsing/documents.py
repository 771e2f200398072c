"""Reading one YAML file safely, remembering the line of each key for error messages."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from ..errors import ConfigError, KeyPath, fault_line
from ..limits import MAX_FILE_BYTES, MAX_FILE_DEPTH, MAX_FILE_VALUES
from ..schema.numerals import check_quantity, comma_fault, read_decimal, split_number

# YAML 1.2's plain scalars. PyYAML's own follow 1.1, where 010 is 8, 1:30 is 90 and `no` is false.
NULL = re.compile(r"|~|null|Null|NULL")
BOOLEAN = re.compile(r"true|True|TRUE|false|False|FALSE")
INTEGER = re.compile(r"[-+]?[0-9][0-9_]{0,99}(?<!_)")
DECIMAL = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
CHARACTERS_PER_VALUE = 100  # a long text counts as several values
COLOUR = re.compile(r"[ \t]+(#[0-9a-fA-F]{6})\b")  # without quotes, it is a comment
OTHER_SYNTAX = re.compile(r"^[ \t]*(// |/\*|```)", re.MULTILINE)
TAB_INDENT = re.compile(r"(?<![^\r\n\ufeff]) *+(\t)[ \t]*+[^\s#\0]")


@dataclass(frozen=True)
class Document:
    """Settings from one source, and where in it each key stands."""

    source: str
    data: Any
    lines: dict[KeyPath, int] = field(default_factory=dict)
    blanks: tuple[KeyPath, ...] = ()  # the keys that have nothing after them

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
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ConfigError(f"{source}{line}: not valid YAML: {_syntax_fault(error)}") from None
    except yaml.reader.ReaderError as error:
        raise ConfigError(f"{source}: {error.reason}; save it as UTF-8 text") from None
    except RecursionError:
        raise ConfigError(f"{source}: nested deeper than {MAX_FILE_DEPTH} levels") from None
    builder = _Builder(source)
    data = root and builder.build(root, ())
    return Document(source, data, builder.lines, tuple(builder.blanks))


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """Turn the command line's `dotted.key=value` words into overrides. Values are YAML."""
    overrides: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise ConfigError(f"--set {assignment}: expected dotted.key=value")
        if not value.partition("#")[0].strip():
            raise ConfigError(f"--set {assignment}: has no value; write null, or text in quotes")
        overrides.pop(key.strip(), None)  # so that it applies after those given before it
        overrides[key.strip()] = parse_document(value, f"--set {key}").data
    return overrides


def parse_assignments(text: str, source: str, *, has_schema: bool = True) -> dict[str, Any]:
    """Read `key=value,key=value`. Values are YAML, and hold no comma.

    Where no schema will say whether a number is a count, one such as 1.000 is refused here.
    """
    values: dict[str, Any] = {}
    last = ""
    for assignment in filter(str.strip, text.split(",")):
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals and key[0].isdigit() and last[-1:].isdigit():
            raise ConfigError(f"{source}: {comma_fault(f'{last},{assignment}')}")
        if not equals or not key:
            raise ConfigError(f"{source}: expected key=value, not {assignment!r:.60}")
        if (key := _text(key)) in values:
            raise ConfigError(f"{source}: {key!r:.60} is given twice")
        values[key], last = parse_document(value, f"{source}: {key}").data, assignment.strip()
        if not has_schema and isinstance(values[key], float):
            try:
                values[key] = check_quantity(values[key])
            except ValueError as error:
                raise ConfigError(f"{source}: {key}: {error}") from None
    return values


@lru_cache(maxsize=32)
def _compose(content: bytes | str) -> Any:
    """Parsing is most of what a short game costs. Nothing changes the nodes, so they are shared."""
    return yaml.compose(content, _YamlLoader)


class _YamlLoader(yaml.BaseLoader):
    """PyYAML refuses every tab, where YAML and JSON refuse only one that indents a block.

    Its scanner decides by `peek` and takes text by `prefix`, so a text keeps its tabs. A no-break
    space, which is what a copy from a web page has, counts as a space too.
    """

    def __init__(self, content: bytes | str) -> None:
        super().__init__(content)
        self.indenting_tabs = {found.start(1) for found in TAB_INDENT.finditer(self.buffer)}

    def peek(self, index: int = 0) -> str:
        letter: str = super().peek(index)
        if letter not in "\t\N{NO-BREAK SPACE}":
            return letter
        return " " if self.flow_level or self.index + index not in self.indenting_tabs else letter


class _Builder:
    """Turns YAML nodes into plain values."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines: dict[KeyPath, int] = {}
        self.blanks: list[KeyPath] = []
        self.values = 0

    def build(self, node: yaml.Node, path: KeyPath) -> Any:
        self.count(node)
        if len(path) > MAX_FILE_DEPTH:
            raise self.error(node, f"nested deeper than {MAX_FILE_DEPTH} levels")
        if isinstance(node, yaml.ScalarNode):
            return self.build_plain(node, path) if node.style is None else _text(node.value)
        if isinstance(node, yaml.SequenceNode):
            self.check_list_commas(node.value, path)
            return [self.build(item, (*path, index)) for index, item in enumerate(node.value)]
        return self.build_mapping(node, path)

    def build_plain(self, node: yaml.Node, path: KeyPath) -> Any:
        text, end = node.value, node.end_mark
        if not text:
            if colour := COLOUR.match(end.buffer or "", end.pointer or 0):
                raise self.error(node, f'# starts a comment; write "{colour[1]}", in quotes', path)
            self.blanks.append(path)
        if NULL.fullmatch(text):
            return None
        if BOOLEAN.fullmatch(text):
            return text.lower() == "true"
        if INTEGER.fullmatch(text):
            return int(text.replace("_", ""))
        if DECIMAL.fullmatch(text):
            return read_decimal(text, from_json=self.source.lower().endswith(".json"))
        return _text(text)

    def check_list_commas(self, items: list[yaml.Node], path: KeyPath) -> None:
        """YAML reads `[500, 1,000]` as three numbers."""
        runs = [[item] for item in items[:1]]
        for before, item in pairwise(items):
            if _joined_by_comma(before, item):
                runs[-1].append(item)
            else:
                runs.append([item])
        texts = [",".join(item.value for item in run) if len(run) > 1 else "" for run in runs]
        spaced = any(_gap(before, after) > 1 for before, after in pairwise(items))
        if number := split_number(texts, spaced=spaced):
            cause = f"{comma_fault(number)}, and put a space after each comma between numbers"
            raise self.error(runs[texts.index(number)][0], cause, path)

    def build_mapping(self, node: yaml.Node, path: KeyPath) -> dict[str, Any]:
        for (key_node, before), (after, value) in pairwise(node.value):
            if _joined_by_comma(before, after) and not value.value:  # as in {gold: 1,000}
                cause = comma_fault(f"{before.value},{after.value}")
                raise self.error(before, cause, (*path, key_node.value))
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

    def error(self, node: yaml.Node, cause: str, path: KeyPath = ()) -> ConfigError:
        place = f"{self.source}, line {node.start_mark.line + 1}"
        return ConfigError(fault_line(place, path, cause))


def _syntax_fault(error: yaml.MarkedYAMLError) -> str:
    mark, start = error.problem_mark, error.context_mark
    if mark and mark.buffer and mark.buffer.startswith("\t", mark.pointer):
        return "the line is indented with a tab; indent with spaces"
    if mark and (other := OTHER_SYNTAX.search(mark.buffer or "")):
        return f"{error.problem} (a line begins with {other[1]!r}, and a comment with '#')"
    if error.problem == "mapping values are not allowed here":
        return (
            "this line is indented too far, the key above lacks its ': ', "
            "or a text that holds ': ' needs quotes"
        )
    if mark and start and start.line != mark.line:
        return f"{error.context} from line {start.line + 1}, {error.problem}"
    return str(error.problem)


def _gap(before: yaml.Node, after: yaml.Node) -> int:
    return int(after.start_mark.index - before.end_mark.index)


def _joined_by_comma(before: yaml.Node, after: yaml.Node) -> bool:
    """Whether these are numbers with a comma between them, and nothing else."""
    return _gap(before, after) == 1 and all(
        isinstance(node, yaml.ScalarNode) and node.style is None and DECIMAL.fullmatch(node.value)
        for node in (before, after)
    )


def _text(text: str) -> str:
    """An accented letter can be typed in two ways, and JSON escapes an emoji as two halves."""
    joined = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return unicodedata.normalize("NFC", joined)
