"""What the public calls share: checking their arguments, and giving their results as JSON."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.configs.version import VERSION
from fiefdom.engine.tables.rulebook import Rulebook

MAX_GAMES = 10**6

Progress = Callable[[int, int], object]  # is told how many games are done, and how many there are


class JsonResult:
    """A dataclass that a command returns."""

    def to_json(self) -> dict[str, Any]:
        """What the command prints with --json."""
        return dict(jsonable(self))


def jsonable(value: object) -> Any:
    """As JSON gives it back. A dataclass keeps the fields of its repr, and a path is text."""

    def encode(one: Any) -> Any:
        if not is_dataclass(one):
            return str(one)
        return {own.name: getattr(one, own.name) for own in fields(one) if own.repr}

    return json.loads(json.dumps(value, default=encode))


def as_list(specs: Any) -> list[Any]:
    """A list of what was given as one thing, or as a list or tuple of them."""
    return list(specs) if isinstance(specs, list | tuple) else [specs]


def provenance(book: Rulebook) -> dict[str, Any]:
    """What every result records of the rules that it was played under."""
    scenario = book.scenario
    return {"scenario": scenario.name, "scenario_digest": scenario.digest, "version": VERSION}


def check_count(what: str, count: object, most: int) -> int:
    if isinstance(count, int | np.integer) and count is not True and 1 <= count <= most:
        return int(count)
    raise InputError(f"{what} is a whole number from 1 to {most:,}, not {count!r:.60}")
