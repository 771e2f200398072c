"""Reading an agent spec, `[label=]source[:Class][:key=value,...]`, into its parts."""

import os
import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from fiefdom.configs.catalogue import versioned
from fiefdom.configs.errors import (
    InputError,
)
from fiefdom.configs.parsing.documents import parse_assignments

from .shipped import SHIPPED, shipped_bot, shipped_names
from .users.modules import is_importable

_SPEC = re.compile(
    r"""
    (?: (?P<label> [^=:/\\]+? ) \s* = \s* )?
    (?P<source> (?: [A-Za-z] : (?=[\\/]) )? .+? )  # it may begin with a drive letter
    (?: : (?P<class_name> [^\W\d]\w* ) )?
    (?: : (?P<options> \s* [^\W\d]\w* \s* = .* ) )?
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Spec:
    """The parts of an agent spec."""

    source: str
    label: str | None = None
    class_name: str | None = None
    options: str = ""

    @property
    def path(self) -> Path:
        """Stable-Baselines3 saves and loads "model" as "model.zip"."""
        path = os.path.expanduser(self.source)
        zipped = not os.path.exists(path) and os.path.isfile(f"{path}.zip")
        return Path(f"{path}.zip" if zipped and not is_importable(self.source) else path)

    def python_file(self) -> Path | None:
        """The file to run, if the source is a Python file or a folder with an `agent.py`."""
        file = self.path / "agent.py" if os.path.isfile(self.path / "agent.py") else self.path
        return file.resolve() if os.path.isfile(file) and file.suffix == ".py" else None

    def is_policy(self) -> bool:
        """Whether the source is a path that holds no code."""
        is_code = self.python_file() or os.path.isfile(self.path / "__init__.py")
        return os.path.exists(self.path) and not is_code

    def describe(self, source: str) -> str:
        return ":".join(part for part in (source, self.class_name, self.options) if part)

    def parsed_options(self) -> dict[str, Any]:
        """Values are read as YAML: numbers, true and false, or text."""
        is_bot = versioned(self.source) in SHIPPED
        return parse_assignments(self.options, self.source, has_schema=is_bot)


def parse_spec(text: str) -> Spec:
    """Paths and parameters have `=` too, so a label holds `/`, `:` or `=` only before an agent."""
    simple = _parse_simply(text)
    for equals in re.finditer("=", text):
        label, rest = text[: equals.start()].strip(), text[equals.end() :].strip()
        if label == simple.label or not (label and rest) or (agent := _parse_simply(rest)).label:
            continue
        if _names_an_agent(agent) and not _is_meant(simple):
            return replace(agent, label=label)
    return simple


def _names_an_agent(spec: Spec) -> bool:
    """A module is known by its top package, since looking further would run that."""
    is_module = all(map(str.isidentifier, parts := spec.source.split(".")))
    return (
        versioned(spec.source) in shipped_names()
        or os.path.exists(spec.path)
        or (is_module and is_importable(parts[0]))
    )


def _is_meant(spec: Spec) -> bool:
    """Whether this reading names an agent, or is a slip that must not pass for a label."""
    key = spec.options.partition("=")[0].strip()
    for bot in get_close_matches(versioned(spec.source), SHIPPED, cutoff=0.8):
        if get_close_matches(key, shipped_bot(bot).Parameters.model_fields, cutoff=0.85):
            return True
    if key and (spec.label or (spec.class_name or "")[:1].isupper()):
        return True
    if versioned(spec.source) in SHIPPED:
        return not key
    is_file_name = "=" not in spec.source and spec.path.suffix in (".py", ".zip", ".safetensors")
    return is_file_name or _names_an_agent(spec)


def _parse_simply(text: str) -> Spec:
    if "=" in text and os.path.exists(text):
        return Spec(text)
    match = _SPEC.fullmatch(text.strip())
    if match is None:
        raise InputError(
            f"{text!r:.80} is no agent spec: expected [label=]source[:Class][:key=value]"
        )
    return Spec(match["source"], match["label"], match["class_name"], match["options"] or "")


def read_spec(spec: str | Path) -> tuple[Spec, bool]:
    """The parts of a spec or a path, and whether it names a shipped agent."""
    parts = Spec(str(spec)) if isinstance(spec, Path) else parse_spec(spec)
    return parts, isinstance(spec, str) and versioned(parts.source) in shipped_names()
