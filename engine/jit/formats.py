"""Laying records out: from a class's annotations to a NumPy dtype, and on to Numba's type.

A record may leave things open, for `Sizes` to settle: a length that is given by name, and whether
a `Fixed` field is a constant. It then has a dtype for each, and kernels are compiled for each.
"""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin

import numpy as np
from numba import from_dtype, types

Value = TypeVar("Value")
_FIXED = object()
Fixed = Annotated[Value, _FIXED]  # a field that no kernel writes, and that may be compiled in
Constants = frozenset[tuple[str, str, Any]]  # the names of a record and its field, and the value


class Sizes(Protocol):
    """It also has an attribute for each length that a record names."""

    @property
    def constants(self) -> Constants: ...
    @property
    def lengths(self) -> tuple[int, ...]: ...
    def __hash__(self) -> int: ...


class SizesNeededError(TypeError):
    pass


class RecordScalar(np.void):  # type: ignore[misc]
    """A row whose fields Python reads as attributes, three times as fast as an `np.record`'s."""

    __setattr__ = np.void.__setitem__

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except ValueError:
            raise AttributeError(f"the record has no field {name!r}") from None


_sizes: dict[np.dtype[Any], Any] = {}
_constants: dict[np.dtype[Any], dict[str, Any]] = {}


def format_of(hint: Any, sizes: Sizes | None) -> np.dtype[Any]:
    """The dtype of a record's class, or of the annotation of a field or a table."""
    if get_origin(hint) is Annotated:
        own, *notes = get_args(hint)
        if sizes is None and any(note is _FIXED or isinstance(note, str) for note in notes):
            raise SizesNeededError(f"{hint} has no dtype without its sizes")
        item, *shape = [note for note in notes if note is not _FIXED] or [own]
        lengths = (getattr(sizes, one) if isinstance(one, str) else one for one in shape)
        return np.dtype((format_of(item, sizes), tuple(lengths)))
    if get_origin(hint):  # a table, whose length is not fixed
        return format_of(get_args(hint)[0], sizes)
    if not hasattr(hint, "tables"):
        return np.dtype(np.int64 if hint is int else hint)
    return vars(hint).get("dtype") or _record_format(hint, sizes)


@cache
def _record_format(record: Any, sizes: Sizes | None) -> np.dtype[Any]:
    formats = {name: format_of(hint, sizes) for name, hint in record.__annotations__.items()}
    given = sizes.constants if sizes else ()
    constants = {name: value for owner, name, value in given if owner == record.__name__}
    if sizes and constants:  # a field that sets its type apart from that in any other sizes
        digest = hashlib.sha256(repr((sizes.lengths, sorted(given))).encode()).hexdigest()
        formats[f"constants_{digest[:16]}"] = np.dtype(np.int8)
    dtype = _laid_out(formats)
    _sizes[dtype], _constants[dtype] = sizes, constants
    return dtype


def _laid_out(formats: Mapping[str, np.dtype[Any]]) -> np.dtype[Any]:
    """Aligned by hand, as C would: NumPy's `align` does not see into nested records."""
    offsets, end = [], 0
    for form in formats.values():
        offsets.append(end + -end % _alignment(form))
        end = offsets[-1] + form.itemsize
    end += -end % max(map(_alignment, formats.values()))
    fields = {"names": [*formats], "formats": [*formats.values()], "offsets": offsets}
    return np.dtype((RecordScalar, np.dtype(cast(Any, fields | {"itemsize": end}))))


@cache
def _alignment(form: np.dtype[Any]) -> int:
    item = form.base
    return max(_alignment(item[name]) for name in item.names) if item.names else item.itemsize


def fixed_values(record: Any, row: Any) -> Iterator[tuple[str, str, Any]]:
    """What the `Fixed` fields hold in a row of `record` and in its inner records."""
    for name, hint in record.__annotations__.items():
        if _FIXED in get_args(hint):
            value = row[name].tolist()
            yield record.__name__, name, tuple(value) if isinstance(value, list) else value
        elif not get_origin(hint) and hasattr(hint, "tables"):
            yield from fixed_values(hint, row[name])


def sizes_of(example: Any) -> Any:
    """Those of a record, or of its type in Numba. No other sizes may give it the same dtype."""
    return _sizes[_dtype_of(example) if isinstance(example, types.Record) else example.dtype]


numba_record = cache(from_dtype)


@cache
def _dtype_of(kind: Any) -> Any:
    alike = (dtype for dtype in list(_sizes) if set(dtype.names or ()) == kind.fields.keys())
    return next((dtype for dtype in alike if numba_record(dtype) == kind), None)


def constants_of(kind: Any) -> Mapping[str, Any]:
    """By name, the fields of a record's type in Numba that are constants."""
    return _constants.get(_dtype_of(kind), {})
