"""Writing numbers into a feature vector, so that one line gives a feature's name, bounds and value.

Compiled code writes only the raw quantities, in order, on a row of zeros. To learn their names
and scales, the same code runs once as Python, on a `Labels`. A feature's scale may therefore depend
on nothing but the rules.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from math import sqrt
from typing import Annotated, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from .compiler import compiled_as
from .kernels import inlined, unchecked
from .records import Array
from .vectors import BLOCK, Vector, bits, load_block, magnitudes, roots, store, vector, where

FeatureWriter = Annotated[Array[float], np.float32]  # no shorter than a block
ROOTED, INVERSE, SLOPE, OFFSET = range(4)  # the rows of `Labels.curves`


class Curve(IntEnum):
    """How a quantity x with scale s becomes a feature."""

    SHARE = 0  # x / s
    SIZE = 1  # sqrt(x) / (sqrt(x) + sqrt(s)): the roots keep a wide range readable
    SIGNED = 2  # x / (|x| + s)
    CLOSENESS = 3  # s / (x + s), from a raw x + 1, so that a raw 0 can stand for no x at all


class FeatureGroup(NamedTuple):
    """Where a group lies: `observation[group.slice].reshape(group.slots, group.width)`."""

    slice: slice
    slots: int
    width: int


class Labels:
    """A writer that keeps names, scales and lower bounds in place of values. Each upper bound is 1.

    A name such as "stock.{resource}" takes the next of `choices["resource"]` each time it is used.
    """

    def __init__(self, choices: Mapping[str, Sequence[str]]) -> None:
        self.names: list[str] = []
        self.lows: list[float] = []
        self._curves: list[tuple[float, ...]] = []
        self._choices = choices
        self._starts: dict[str, list[int]] = {}
        self._uses: Counter[str] = Counter()
        self._prefix = ""

    def __setitem__(self, index: int, value: float) -> None:
        pass

    def __len__(self) -> int:
        return 0

    def begin(self, group: str) -> None:
        starts = self._starts.setdefault(group.removesuffix("{slot}"), [])
        self._prefix = group.format(slot=len(starts))
        starts.append(len(self.names))
        self._uses.clear()

    def add(self, name: str, curve: Curve, scale: float) -> None:
        stem, _, kind = name.removesuffix("}").partition("{")
        choice = self._choices[kind][self._uses[name]] if kind else ""
        self._uses[name] += 1
        self.names.append(f"{self._prefix}.{stem}{choice}")
        self.lows.append(-1.0 if curve == Curve.SIGNED else 0.0)
        rooted, inverse = curve == Curve.SIZE, curve == Curve.CLOSENESS
        offset = sqrt(scale) if rooted else scale - inverse
        self._curves.append((rooted, inverse * scale, curve != Curve.SHARE, offset))

    @cached_property
    def curves(self) -> NDArray[np.float32]:
        """What `squash` needs, for a row that is as long as the names, or as a block."""
        padding = [(0, 0, 0, 1)] * (BLOCK - len(self._curves))
        return np.array(self._curves + padding, np.float32).T.copy()

    @property
    def groups(self) -> dict[str, FeatureGroup]:
        ends = [*(starts[0] for starts in self._starts.values()), len(self.names)][1:]
        return {
            name: FeatureGroup(slice(starts[0], end), len(starts), (end - starts[0]) // len(starts))
            for (name, starts), end in zip(self._starts.items(), ends, strict=True)
        }


@compiled_as(types.none, lambda *_: None)
def begin(out: FeatureWriter, group: str) -> None:
    """Start a group, or the next slot of one whose name ends in "{slot}"."""
    if isinstance(out, Labels):
        out.begin(group)


@compiled_as(types.none, lambda *_: None)
def _label(out: FeatureWriter, name: str, curve: Curve, scale: float) -> None:
    if isinstance(out, Labels):
        out.add(name, curve, scale)


@unchecked
def put(out: FeatureWriter, at: int, name: str, part: float, whole: float) -> int:
    """Write a share of a whole at `at`, and return the next place."""
    _label(out, name, Curve.SHARE, whole)
    out[at] = part
    return at + 1


@unchecked
def put_flag(out: FeatureWriter, at: int, name: str, flag: bool) -> int:
    return put(out, at, name, 1.0 if flag else 0.0, 1.0)


@unchecked
def put_size(out: FeatureWriter, at: int, name: str, quantity: float, typical: float) -> int:
    """Write a quantity that has no upper bound. A negative one counts as 0."""
    _label(out, name, Curve.SIZE, typical)
    out[at] = quantity
    return at + 1


@unchecked
def put_signed(out: FeatureWriter, at: int, name: str, quantity: float, typical: float) -> int:
    """Write a quantity that has no bound on either side."""
    _label(out, name, Curve.SIGNED, typical)
    out[at] = quantity
    return at + 1


@unchecked
def put_closeness(
    out: FeatureWriter, at: int, name: str, gap: int, known: bool, typical: float
) -> int:
    """Write 1 for a gap of nothing, falling towards the 0 of one that is not `known`."""
    _label(out, name, Curve.CLOSENESS, typical)
    out[at] = (gap + 1) * known
    return at + 1


@inlined
def put_choice(out: FeatureWriter, at: int, name: str, choice: int, count: int) -> int:
    """Write `count` flags, of which that of `choice` is set."""
    for _ in range(count):
        _label(out, name, Curve.SHARE, 1.0)
    out[at + choice] = 1
    return at + count


@inlined
def put_close_choice(
    out: FeatureWriter, at: int, name: str, choice: int, count: int, gap: int, typical: float
) -> int:
    """`put_closeness` for each of `count` things, of which only `choice` is known, if not -1."""
    for _ in range(count):
        _label(out, name, Curve.CLOSENESS, typical)
    if choice >= 0:
        out[at + choice] = gap + 1
    return at + count


@inlined
def put_sizes(
    out: FeatureWriter, at: int, name: str, quantities: Array[float], count: int, typical: float
) -> int:
    """`put_size` for the first `count` of an array of quantities, whose others are zero."""
    for _ in range(count):
        _label(out, name, Curve.SIZE, typical)
    if at + len(quantities) <= len(out):
        store(out, at, vector(quantities))
    else:
        for index in range(count):
            out[at + index] = quantities[index]
    return at + count


@unchecked
def squash(out: FeatureWriter, curves: NDArray[np.float32]) -> None:
    """Bring each raw quantity within its bounds. Every curve leaves zero as it is."""
    last = len(out) - BLOCK  # this block may overlap the one before, so it is read first
    ending = _squashed(load_block(out, last), curves, last)
    for at in range(0, last, BLOCK):
        raw = load_block(out, at)
        if bits(raw != 0):
            store(out, at, _squashed(raw, curves, at))
    store(out, last, ending)


@inlined
def _squashed(raw: Vector, curves: NDArray[np.float32], at: int) -> Vector:
    rooted, inverse = load_block(curves[ROOTED], at), load_block(curves[INVERSE], at)
    slope, offset = load_block(curves[SLOPE], at), load_block(curves[OFFSET], at)
    value = where(rooted > 0, roots(where(raw > 0, raw, 0)), raw)
    top = where(inverse > 0, where(raw > 0, inverse, 0), value)
    squashed: Vector = top / (slope * magnitudes(value) + offset)
    return squashed
