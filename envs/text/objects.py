"""An order as JSON: finding the objects in a reply, in the shapes that models give them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.numerals import read_decimal

from .syntax import FIELDS
from .vocabulary import PLACE

_START = re.compile(r"""\{\s*(["']|\w+\s*:)""")
_VERB_KEYS = ("verb", "order", "action", "command", "type", "name")
_ARGUMENT_KEYS = ("arguments", "parameters", "args")  # of a tool call
_COMMENT_KEYS = ("reason", "reasoning", "thought", "thoughts", "explanation", "comment", "plan")
_OWN_KEYS = {"city", "until", "seconds", *_VERB_KEYS, *_ARGUMENT_KEYS, *_COMMENT_KEYS}
_OWN_KEYS |= {field.name for fields in FIELDS.values() for field in fields}


def split_objects(text: str) -> tuple[list[str], str]:
    """The outermost objects, and the text around them. One that never closes runs to the end."""
    objects, around, done = [], [], 0
    while start := _START.search(text, done):
        end = next(_ends(text, start.start()), len(text))
        around.append(text[done : start.start()])
        objects.append(text[start.start() : end])
        done = end
    return objects, "\n".join([*around, text[done:]])


def _ends(text: str, start: int) -> Iterator[int]:
    depth = 0
    for mark in re.compile(r'"(?:[^"\\\n]|\\.)*"?|[{}]').finditer(text, start):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if not depth:
            yield mark.end()


def read_object(text: str) -> dict[str, Any] | str:
    """An order's fields, with its verb under "verb"; or its text, if the object only wraps that."""
    fields = _load(text)
    while True:
        for key in _ARGUMENT_KEYS:
            if isinstance(fields.get(key), str):  # as OpenAI's API gives them
                fields[key] = _load(fields[key])
            if isinstance(fields.get(key), dict):
                fields = _without_repeats([*fields.pop(key).items(), *fields.items()])
        fields = {key: value for key, value in fields.items() if key not in _COMMENT_KEYS}
        key = next((key for key in _VERB_KEYS if key in fields), "")
        if not key:
            raise InputError('the JSON has no "verb"')
        verb = fields.pop(key)
        if fields or not isinstance(verb, str | dict):
            return {"verb": verb, **fields}
        if isinstance(verb, str):
            return verb
        fields = verb


def _load(text: str) -> dict[str, Any]:
    """Single quotes, places in round brackets and a comma at the end are forgiven."""
    text = text if '"' in text else text.replace("'", '"')
    text = re.sub(PLACE, lambda place: f"[{place[0][1:-1]}]", text)
    text = re.sub(r",(?=\s*[}\]])", "", text)
    try:
        return dict(json.loads(text, parse_float=read_decimal, object_pairs_hook=_without_repeats))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"that is not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An order's own keys are put in lower case. The names of units are matched later."""
    fields = {key.lower() if key.lower() in _OWN_KEYS else key: value for key, value in pairs}
    if len(fields) < len(pairs):
        raise InputError("a key is given twice")
    return fields
