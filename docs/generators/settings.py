"""Every key of a scenario, a game, a training preset and a built-in bot, from their schemas."""

import inspect
import json
import re
from importlib.resources import files
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

import fiefdom
from fiefdom.configs.schema.politics import SWITCH

from .commands import built_in
from .fields import classes_in, comments, docstring, fields, hint, is_schema
from .markdown import code, fenced, paragraphs, table

WORDS = {int: "integer", float: "number", str: "text", bool: "true or false", NoneType: "`null`"}
BOUNDS = {"ge": "from", "gt": "above", "le": "up to", "lt": "below"}
USUAL_MEANINGS = {
    "name": "what results call it; in a file, the file's name by default",
    "description": "a note for readers",
    "icon": "for the replay page, such as an emoji",
}


def constraints(metadata):
    """Bounds by name. Our own validators keep theirs in their closures."""
    found = {}
    for item in metadata:
        if isinstance(item, FieldInfo):
            found |= constraints(item.metadata)
        elif inspect.isfunction(getattr(item, "func", None)):
            found |= inspect.getclosurevars(item.func).nonlocals
        else:
            found |= {
                key: getattr(item, key) for key in (*BOUNDS, "max_length") if hasattr(item, key)
            }
    return found


def number(value):
    if value > 10**12:
        return f"{value / 10**12:.1f}e12"
    return re.sub(r"^1((?:,000){2,})$", lambda big: f"10^{big[1].count('0')}", f"{value:,}")


def _limits(limits):
    if "gt" in limits:  # it narrows a type that has a bound already
        limits = {key: value for key, value in limits.items() if key != "ge"}
    notes = [f"{word} {number(limits[key])}" for key, word in BOUNDS.items() if key in limits]
    counts = [
        f" ({limits[key]:,} entries at most)" for key in ("limit", "max_length") if key in limits
    ]
    return " ".join(["", *notes]) + "".join(counts)


def describe(annotation, links):
    """A type and its limits, in words. `links` has the text for each nested schema."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        if any(part is SWITCH for part in parts):
            return f"`true` for the defaults, {describe(parts[0], links)}"
        limits = constraints(parts[1:])
        if "words" in limits:
            return " or ".join([f"1 to {number(limits['most'])}", *map(code, limits["words"])])
        return describe(parts[0], links) + _limits(limits)
    if origin in (Union, UnionType):
        options = [describe(part, links) for part in parts]
        return " or ".join(
            "a list of them" if one == f"list: {options[0]}" else one for one in options
        )
    if origin is Literal:
        return " or ".join(map(code, parts))
    if origin is dict:
        return f"by {_key_of(annotation)}: {describe(parts[1], links)}"
    if origin is list:
        return f"list: {describe(parts[0], links)}"
    if origin is tuple:
        return "[x, y]"
    return links.get(annotation) or WORDS[annotation]


def schemas(root):
    """Each schema that `root` reaches, with the shortest dotted key that leads to it."""
    found = {root: ""}
    queue = [root]
    for schema in queue:
        for key, annotation in fields(schema).items():
            for nested in filter(is_schema, classes_in(annotation)):
                if nested not in found:
                    named = f".{_key_of(annotation).upper()}".rstrip(".")
                    found[nested] = f"{found[schema]}.{key}{named}".lstrip(".")
                    queue.append(nested)
    return dict(sorted(found.items(), key=lambda entry: (entry[1].startswith("game"), entry[1])))


def _key_of(annotation):
    """What the keys of a mapping are, or nothing for any other type."""
    if get_origin(annotation) is dict:
        return "seat" if get_args(annotation)[0] is int else "name"
    return max(map(_key_of, get_args(annotation)), default="")


def meanings(schema):
    """By key. One that holds a nested schema needs no comment, since that has its own table."""
    nested = {key: "see its keys" for key, kind in fields(schema).items() if any(classes_in(kind))}
    return nested | USUAL_MEANINGS | comments(schema)


def _value(value):
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return code(json.dumps(value, default=lambda nested: {}).replace('"', "") or '""')


def _default(field):
    return "required" if field.is_required() else _value(field.default)


def _sections(root, prefix="", *, defaults=True):
    paths = schemas(root)
    anchors = {schema: re.sub(r"\W", "", prefix + path).lower() for schema, path in paths.items()}
    links = {schema: f"[keys](#{anchor})" for schema, anchor in anchors.items()}
    for schema, path in paths.items():
        if path:
            yield f"### `{prefix}{path}`"
        said = meanings(schema) if defaults else {}
        rows = [
            (
                code(key),
                said.get(key, ""),
                _default(schema.model_fields[key]) if defaults else "",
                describe(annotation, links),
            )
            for key, annotation in fields(schema, limits=True).items()
        ]
        yield docstring(schema) if defaults else ""
        yield table(("Key", "Meaning", "Default", "Type and limits"), rows)


def _presets():
    (schema,) = classes_in(hint(fiefdom.train, "preset"))
    base = files("fiefdom.configs") / "presets" / "duel-v0.yaml"
    yield "Every preset starts from these values. Change one with `--set ppo.KEY=VALUE`."
    yield fenced(base.read_text("utf-8"), "yaml")
    yield from _sections(schema, "ppo.", defaults=False)
    yield table(("Preset", "Use"), [(code(k), v) for k, v in built_in()["presets"].items()])


def _bots():
    yield "[Built-in bots](../guides/built-in-bots.md) explains these parameters."
    for name, description in built_in()["agents"].items():
        parameters = getattr(fiefdom.make_agent(name), "parameters", None)
        if is_schema(type(parameters)) and (kinds := fields(type(parameters), limits=True)):
            rows = [(code(k), _value(v), describe(kinds[k], {})) for k, v in parameters]
            yield from (f"### `{name}`", description)
            yield table(("Parameter", "Default", "Type and limits"), rows)


def page():
    return paragraphs(
        [
            "## Scenarios and games",
            *_sections(fiefdom.Scenario),
            "## Training presets",
            *_presets(),
            "## Bots",
            *_bots(),
        ]
    )
