"""A network's forward pass in compiled code, which passes over the inputs that are zero.

Half or more of the features are, and of a ReLU's outputs. A row's sums have a fixed order, so its
outputs do not depend on the processor, nor on the other rows.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.jit.bitsets import each_bit, first_bits
from fiefdom.engine.jit.kernels import entry, inlined, unchecked
from fiefdom.engine.jit.vectors import (
    BLOCK,
    LINE,
    Vector,
    bits,
    load_block,
    load_line,
    store,
    where,
)

Singles = NDArray[np.float32]
Table = NDArray[np.int64]
TILE = 32  # rows that go through each layer together
AT, INPUTS, UNITS = range(3)  # of a layer: where its weights begin, and its sizes
SEEN, AIMED = range(2)  # of a slot: its first feature and its first action


class Affine(NamedTuple):
    weight: NDArray[Any]  # (unit, input)
    bias: NDArray[Any] | None


class CompiledStack:
    """Layers with a ReLU between each two, and perhaps the three of a `SlotScorer`."""

    def __init__(
        self,
        layers: Sequence[Affine],
        scorer: Sequence[Affine] = (),
        slots: Sequence[tuple[int, int]] = (),
    ) -> None:
        """`scorer` has the context's layer, the slots' and the scores'."""
        every, self.outputs = [*layers, *scorer], len(layers[-1].weight)
        packed = [_packed(layer) for layer in every]
        starts = np.cumsum([0, *map(len, packed)])
        table = [(at, *layer.weight.shape[::-1]) for at, layer in zip(starts, every, strict=False)]
        self._layers, self._scorer = np.split(np.array(table, np.int64), [len(layers)])
        self._weights, self._slots = (
            np.concatenate(packed, out=_aligned(starts[-1])),
            np.array(slots, np.int64).reshape(-1, 2),
        )
        self._width = _in_lines(max(max(layer.weight.shape) for layer in every)) + LINE + BLOCK

    def run(self, features: Singles, masks: NDArray[np.int8], rows: Table) -> NDArray[np.float64]:
        """The last layer's outputs for these rows. Slots with no legal attack are not scored."""
        if features.shape[1] != self._layers[0, INPUTS]:
            raise ValueError("the features do not fit the first layer")
        outputs = np.empty((len(rows), self.outputs))
        scratch = _aligned(6 * TILE * self._width).reshape(6, TILE, -1)
        network = self._weights, self._layers, self._scorer, self._slots
        _run(*network, features, masks, rows, scratch, outputs)
        return outputs


def _packed(layer: Affine) -> Singles:
    """For each line of units: their biases, and then their weights for each input in turn."""
    units, inputs = layer.weight.shape
    matrix = np.zeros((_in_lines(units), 1 + inputs), np.float32)
    matrix[:units, 0], matrix[:units, 1:] = 0 if layer.bias is None else layer.bias, layer.weight
    return matrix.reshape(-1, LINE, 1 + inputs).transpose(0, 2, 1).ravel()


def _aligned(size: int) -> Singles:
    """An empty array from the start of a cache line, or each load would touch two."""
    room = np.empty(size + BLOCK, np.float32)
    start = -room.ctypes.data // room.itemsize % BLOCK
    return room[start : start + size]


def _in_lines(count: int) -> int:
    return -(-count // LINE) * LINE


@entry
def _run(
    weights: Singles,
    layers: Table,
    scorer: Table,
    slots: Table,
    features: Singles,
    masks: NDArray[np.int8],
    rows: Table,
    scratch: Singles,
    outputs: NDArray[np.float64],
) -> None:
    seen, last = scratch[0], scratch[3]
    for first in range(0, len(rows), TILE):
        count, hidden = min(TILE, len(rows) - first), seen
        for row in range(count):
            _copy(features[rows[first + row]], seen[row])
        for depth in range(len(layers) - 1):
            _apply(weights, layers[depth], hidden, 0, scratch[1 + depth % 2], 0, count, True)
            hidden = scratch[1 + depth % 2]
        _apply(weights, layers[len(layers) - 1], hidden, 0, last, 0, count, False)
        if len(slots):
            _apply(weights, scorer[0], hidden, 0, scratch[4], 0, count, False)
        for row in range(count):
            _widen(last[row], outputs[first + row])
            mask = masks[rows[first + row]]
            for slot in range(len(slots)):
                _add_scores(weights, scorer, slots[slot], mask, scratch, row, outputs[first + row])


@inlined
def _add_scores(
    weights: Singles,
    scorer: Table,
    slot: Table,
    mask: NDArray[np.int8],
    scratch: Singles,
    row: int,
    logits: NDArray[np.float64],
) -> None:
    scores, context, units, legal = scratch[3], scratch[4], scratch[5], 0
    for attack in range(scorer[2, UNITS]):
        legal |= mask[slot[AIMED] + attack]
    if legal:
        _apply(weights, scorer[1], scratch[0], slot[SEEN], units, row, row + 1, False)
        for at in range(0, scorer[1, UNITS], LINE):
            store(
                units[row], at, _rectified(load_line(units[row], at) + load_line(context[row], at))
            )
        _apply(weights, scorer[2], units, 0, scores, row, row + 1, False)
        for attack in range(scorer[2, UNITS]):
            logits[slot[AIMED] + attack] += scores[row, attack]


@unchecked
def _apply(
    weights: Singles,
    layer: Table,
    source: Singles,
    start: int,
    out: Singles,
    first_row: int,
    stop_row: int,
    rectify: bool,
) -> None:
    """One layer, on the inputs from `start` on. `source` has room for a line past them.

    The weights from one line of inputs to one line of units serve all the rows before the next are
    fetched, since they fit the fastest cache. A row at a time takes twice as long.
    """
    at, inputs = layer[AT], layer[INPUTS]
    for unit in range(0, layer[UNITS], LINE):
        for first in range(0, inputs, LINE):
            is_last = inputs - first <= LINE
            wanted = first_bits(int(inputs - first)) if inputs - first < LINE else -1
            for row in range(first_row, stop_row):
                given, total = (
                    source[row],
                    load_line(out[row], unit) if first else load_line(weights, at),
                )
                for bit in each_bit(bits(load_line(given, start + first) != 0.0) & wanted):
                    column = load_line(weights, at + (1 + first + bit) * LINE)
                    total = total + column * given[start + first + bit]
                store(out[row], unit, _rectified(total) if rectify and is_last else total)
        at += (1 + inputs) * LINE


@inlined
def _rectified(sums: Vector) -> Vector:
    return where(sums > 0.0, sums, 0.0)


@unchecked
def _copy(source: Singles, out: Singles) -> None:
    whole = len(source) - len(source) % BLOCK
    for at in range(0, whole, BLOCK):
        store(out, at, load_block(source, at))
    for at in range(whole, len(source)):
        out[at] = source[at]


@unchecked
def _widen(source: Singles, out: NDArray[np.float64]) -> None:
    for at in range(len(out)):
        out[at] = source[at]
