"""Writing numbers into a feature vector, so that one line gives a feature's name, bounds and value.

Compiled code drops the names. To learn them, the same code runs once as Python on a `Labels`.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from numba import types

from fiefdom.engine.kernels import kernel
from fiefdom.engine.records import Array, compiled_as

Sheet = Array[float]


class FeatureGroup(NamedTuple):
    """Where a group lies: `observation[group.slice].reshape(group.slots, group.width)`."""

    slice: slice
    slots: int
    width: int


class Labels:
    """A sheet that keeps names and lower bounds in place of values. Each upper bound is 1.

    A name such as "stock.{resource}" takes the next of `choices["resource"]` each time it is used.
    """

    def __init__(self, choices: Mapping[str, Sequence[str]]) -> None:
        self.names: list[str] = []
        self.lows: list[float] = []
        self._choices = choices
        self._starts: dict[str, list[int]] = {}
        self._uses: Counter[str] = Counter()
        self._prefix = ""

    def __setitem__(self, index: int, value: float) -> None:
        pass

    def begin(self, group: str) -> None:
        starts = self._starts.setdefault(group.removesuffix("{slot}"), [])
        self._prefix = group.format(slot=len(starts))
        starts.append(len(self.names))
        self._uses.clear()

    def add(self, name: str, low: float) -> None:
        stem, _, kind = name.removesuffix("}").partition("{")
        choice = self._choices[kind][self._uses[name]] if kind else ""
        self._uses[name] += 1
        self.names.append(f"{self._prefix}.{stem}{choice}")
        self.lows.append(low)

    @property
    def groups(self) -> dict[str, FeatureGroup]:
        ends = [starts[0] for starts in self._starts.values()][1:] + [len(self.names)]
        return {
            name: FeatureGroup(slice(starts[0], end), len(starts), (end - starts[0]) // len(starts))
            for (name, starts), end in zip(self._starts.items(), ends, strict=True)
        }


def _skip_group(_: Any, sheet: Any, name: Any) -> Any:
    return types.none(sheet, name), _emit_nothing


def _skip_label(_: Any, sheet: Any, name: Any, low: Any) -> Any:
    return types.none(sheet, name, low), _emit_nothing


def _emit_nothing(context: Any, *_: Any) -> Any:
    return context.get_dummy_value()


@compiled_as(_skip_group)
def begin(sheet: Sheet, group: str) -> None:
    """Start a group, or the next slot of one whose name ends in "{slot}"."""
    if isinstance(sheet, Labels):
        sheet.begin(group)


@compiled_as(_skip_label)
def _label(sheet: Sheet, name: str, low: float) -> None:
    if isinstance(sheet, Labels):
        sheet.add(name, low)


@kernel
def squash(ratio: float) -> float:
    """Map [0, inf) onto [0, 1), with 1 at the middle. The root keeps a wide range readable."""
    root = math.sqrt(ratio)
    return root / (1 + root)


@kernel
def put(sheet: Sheet, at: int, name: str, fraction: float) -> int:
    """Write a value in [0, 1] at `at`, and return the next place."""
    _label(sheet, name, 0.0)
    sheet[at] = fraction
    return at + 1


@kernel
def put_size(sheet: Sheet, at: int, name: str, quantity: float, typical: float) -> int:
    """Write a quantity that has no upper bound."""
    return put(sheet, at, name, squash(quantity / typical) if quantity > 0 else 0.0)


@kernel
def put_signed(sheet: Sheet, at: int, name: str, quantity: float, typical: float) -> int:
    """Write a quantity that has no bound on either side."""
    _label(sheet, name, -1.0)
    sheet[at] = quantity / (abs(quantity) + typical)
    return at + 1
