"""The public names with their docstrings, and the types that they return."""

import inspect
import re
from enum import Enum
from functools import cached_property

import fiefdom

from .fields import classes_in, comments, docstring, fields, hint, is_record
from .markdown import code, fenced, listing, paragraphs, table
from .settings import schemas


def is_stable(member):
    return "Not a stable interface" not in (getattr(member, "__doc__", None) or "")


def _methods(kind):
    """Public methods and properties, as plain functions."""
    for name, member in vars(kind).items():
        function = member.func if isinstance(member, cached_property) else member
        function = function.fget if isinstance(member, property) else function
        if inspect.isfunction(function) and not name.startswith("_") and is_stable(function):
            yield name, function


def _returned(public):
    """The classes that users meet in results, without being exported."""
    queue, names = list(public), _exports(fiefdom)
    known = {*public, *schemas(fiefdom.Scenario)}
    for item in queue:
        functions = dict(_methods(item)).values() if inspect.isclass(item) else [item]
        annotations = [hint(function, "return", names) for function in functions]
        annotations += fields(item).values() if is_record(item) else ()
        for annotation in annotations:
            for kind in classes_in(annotation):
                if kind not in known:
                    known.add(kind)
                    queue.append(kind)
    return sorted(queue[len(public) :], key=lambda kind: kind.__name__)


def _type_name(annotation):
    text = re.sub(r"\b(\w+\.)+(?=\w)", "", inspect.formatannotation(annotation))
    return re.sub(r"ndarray\[.*", "ndarray", re.sub(r"Optional\[(.*)\]", r"\1 | None", text))


def _purpose(kind):
    """An order is described by the first sentence of its verb's module."""
    if ".verbs." not in kind.__module__:
        return ""
    return " ".join(re.split(r"(?<=\.)\s", inspect.getmodule(kind).__doc__)[0].split())


def _record(kind):
    said = comments(kind)
    rows = [(code(k), code(_type_name(v)), said.get(k, "")) for k, v in fields(kind).items()]
    yield docstring(kind) or _purpose(kind)
    yield table(("Field", "Type", "Meaning"), rows)
    for name, function in _methods(kind):
        arguments = ", ".join(list(inspect.signature(function).parameters)[1:])
        call = f"{name}({arguments})" if inspect.isfunction(vars(kind)[name]) else name
        yield f"- {code(call)} {' '.join((inspect.getdoc(function) or '').split())}"


def _entry(module, item, name=None):
    name = name or item.__name__
    yield f"### `{name}`"
    if item is fiefdom.Scenario:
        yield f"{docstring(item)} [Settings](settings.md) lists its fields."
    elif is_record(item):
        yield from _record(item)
    elif inspect.isclass(item) and issubclass(item, Enum):
        yield from (docstring(item), listing(item.__members__))
    elif inspect.isclass(item):
        yield fenced(
            f".. autoclass:: {module}.{name}\n   :members:\n   :undoc-members:", "{eval-rst}"
        )
    else:
        yield fenced(f".. autofunction:: {module}.{name}", "{eval-rst}")


def _exports(module):
    names = getattr(module, "__all__", None) or dir(module)
    found = {name: getattr(module, name) for name in sorted(names) if not name.startswith("_")}
    return {k: v for k, v in found.items() if inspect.isclass(v) or inspect.isfunction(v)}


def page():
    public, orders = _exports(fiefdom), _exports(fiefdom.orders)
    parts = ["## Classes"]
    for name, item in public.items():  # capitals sort first
        if name.islower() and "## Functions" not in parts:
            parts.append("## Functions")
        parts += _entry("fiefdom", item, name)
    parts += ["## Orders", "These are in `fiefdom.orders`. A `city` or `target` is an (x, y)."]
    for name, item in orders.items():
        parts += _entry("fiefdom.orders", item, name)
    parts += ["## Returned types", "Results hold these. They need no import."]
    for kind in _returned([*public.values(), *orders.values()]):
        parts += _entry(kind.__module__, kind)
    return paragraphs(parts)
