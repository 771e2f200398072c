"""The fields of a schema, dataclass or named tuple, and the comments that describe them."""

import ast
import inspect
import re
import textwrap
from dataclasses import is_dataclass
from types import SimpleNamespace
from typing import get_args, get_type_hints

from pydantic import BaseModel


def is_schema(kind):
    return inspect.isclass(kind) and issubclass(kind, BaseModel)


def is_record(kind):
    return is_schema(kind) or is_dataclass(kind) or hasattr(kind, "_fields")


def fields(record, *, limits=False):
    """Each public field's annotation."""
    hints = get_type_hints(record, include_extras=limits)
    names = record.model_fields if is_schema(record) else hints
    return {name: hints[name] for name in names if not name.startswith("_")}


def hint(function, key, names=None):
    """One of its annotations. The others may name another library's types, which do not resolve."""
    alone = SimpleNamespace(__annotations__={key: inspect.get_annotations(function).get(key)})
    return get_type_hints(alone, getattr(inspect.unwrap(function), "__globals__", {}), names)[key]


def classes_in(annotation):
    """Fiefdom's own classes in an annotation, at any depth."""
    if inspect.isclass(annotation) and annotation.__module__.startswith("fiefdom"):
        yield annotation
    for part in get_args(annotation):
        yield from classes_in(part)


def _own_classes(record):
    for kind in reversed(record.__mro__):
        if kind.__module__.startswith("fiefdom"):
            source = textwrap.dedent(inspect.getsource(kind))
            yield ast.parse(source).body[0], source.splitlines()


def docstring(record):
    """As written: Python invents one for a dataclass, and inherits a base's."""
    *_, (tree, _) = _own_classes(record)
    return ast.get_docstring(tree) or ""


def comments(record):
    """By field, the comment at the end of one of its lines, or else on the line above."""
    found = {}
    for tree, lines in _own_classes(record):
        for node in tree.body:
            if isinstance(node, ast.AnnAssign):
                beside = re.search(r"  # (.*)", "\n".join(lines[node.lineno - 1 : node.end_lineno]))
                if comment := beside or re.match(r"\s*# (.*)", lines[node.lineno - 2]):
                    found[node.target.id] = comment[1]
    return found
