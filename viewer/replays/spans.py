"""Span tables. A row holds in the states from its `step` to just before its `until`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .tables import Rows


def holding(rows: Rows, step: int) -> Rows:
    return pick(rows, (rows["step"] <= step) & (step < rows["until"]))


def merge(rows: Rows, key: Sequence[str]) -> Rows:
    """Sort by `key` and step, and join each run of rows that say the same."""
    rows = pick(rows, np.lexsort([rows[name] for name in ("step", *reversed(key))]))
    values = [name for name in rows.dtype.names or () if name not in ("step", "until")]
    starts = np.ones(len(rows), bool)
    starts[1:] = (rows["step"][1:] != rows["until"][:-1]) | ~like_previous(rows, values)
    merged = pick(rows, starts)
    merged["until"] = rows["until"][np.roll(starts, -1)]
    return merged


def like_previous(rows: Rows, columns: Sequence[str]) -> NDArray[np.bool_]:
    """For each row after the first: whether it equals the one before, in these columns."""
    alike = np.ones(len(rows[1:]), bool)
    for name in columns:
        equal = rows[name][1:] == rows[name][:-1]
        alike &= equal.all(axis=1) if equal.ndim == 2 else equal
    return alike


def pick(rows: Rows, which: Rows) -> Rows:
    """`rows[which]`. NumPy copies records a field at a time, and plain bytes far faster."""
    return rows.view(f"V{rows.itemsize}")[which].view(rows.dtype)


def join(parts: Sequence[Rows]) -> Rows:
    """`np.concatenate`, as plain bytes again."""
    return np.concatenate([part.view(f"V{part.itemsize}") for part in parts]).view(parts[0].dtype)
