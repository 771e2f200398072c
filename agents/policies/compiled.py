"""The networks that play in compiled code: "mlp", "shared" and "slots", with ReLUs."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count, pairwise, takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .architecture import CRITIC, Architecture, NetworkNames, SlotGroup, slot_groups
from .files import check_shapes, not_finite
from .inference import Affine, CompiledStack, Singles, Table
from .model import Arrays, Model, Outputs, Rows, stack_content
from .sampling import Floats

SCORER = ("scorer.context", "scorer.slot", "scorer.score")


class CompiledModel(Model):
    """`groups` are the slots of its scorer, if it has one. The weights must fit each other."""

    has_exact = True

    def __init__(self, weights: Arrays, groups: Sequence[SlotGroup] = ()) -> None:
        self.weights, self._groups, self._shared = weights, groups, "actor.weight" in weights
        self._actor = self._layers("trunk." if self._shared else "")
        self._actor += [self._layer("actor")] if self._shared else []
        self.features, self.actions = self._actor[0].weight.shape[1], len(self._actor[-1].weight)
        self._slots = [  # the first feature and the first action of each
            (seen[len(seen) // slots * slot], aimed[len(aimed) // slots * slot])
            for slots, seen, aimed in groups
            for slot in range(slots)
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        return CompiledModel, (self.weights, self._groups)

    def run(self, rows: Rows, memory: Floats, *, valued: bool, exact: bool) -> Outputs:
        if exact or not np.isfinite(rows.features).all():  # compiled code passes over a NaN
            return Outputs(*self._run_exactly(rows.features.astype(np.float64)), memory)
        features = rows.features.astype(np.float32, copy=False)
        logits, values = self.run_rows(features, rows.masks, np.arange(len(features)), valued)
        return Outputs(np.ascontiguousarray(logits), values, memory)

    def run_rows(
        self, features: Singles, masks: NDArray[np.int8], rows: Table, valued: bool
    ) -> tuple[Floats, Floats | None]:
        """The logits and values of some rows."""
        outputs = self._first_stack.run(features, masks, rows)
        if self._shared or not valued:
            return outputs[:, : self.actions], outputs[:, -1] if valued else None
        return outputs, self._critic.run(features, masks, rows)[:, 0] if self._critic else None

    def content(self) -> tuple[object, list[Any]]:
        if self._shared:
            return "shared", sorted(self.weights.items())
        layers = (["Linear", "ReLU"] * len(self._actor))[:-1]
        return stack_content(
            layers, (one for both in self._actor for one in both if one is not None)
        )

    @np.errstate(all="ignore")  # the caller refuses what is not finite
    def _run_exactly(self, features: Floats) -> tuple[Floats, Floats | None]:
        """The same in double precision."""
        hidden = _through(self._actor[:-1], features)
        logits = _affine(self._actor[-1], hidden)
        for seen, aimed in self._slots:
            context, slot, score = map(self._layer, SCORER)
            units = _affine(slot, features[:, seen : seen + slot.weight.shape[1]])
            scores = _affine(score, np.maximum(units + _affine(context, hidden), 0))
            logits[:, aimed : aimed + scores.shape[1]] += scores
        if self._shared:
            return logits, _affine(self._layer(CRITIC), hidden)[:, 0]
        if not (critic := self._layers(f"{CRITIC}.")):
            return logits, None
        return logits, _affine(critic[-1], _through(critic[:-1], features))[:, 0]

    @cached_property
    def _first_stack(self) -> CompiledStack:
        """A shared trunk's has the value after the logits."""
        if not self._shared:
            return CompiledStack(self._actor)
        heads = (
            np.concatenate([self.weights[f"{head}.{part}"] for head in ("actor", CRITIC)])
            for part in Affine._fields
        )
        layers = [*self._actor[:-1], Affine(*heads)]
        return CompiledStack(
            layers, [*map(self._layer, SCORER if self._slots else ())], self._slots
        )

    @cached_property
    def _critic(self) -> CompiledStack | None:
        layers = self._layers(f"{CRITIC}.")
        return CompiledStack(layers) if layers else None

    def _layer(self, name: str) -> Affine:
        return Affine(self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))

    def _layers(self, prefix: str) -> list[Affine]:
        """A stack's linear layers have the even numbers."""
        names = (f"{prefix}{place}" for place in count(0, 2))
        return [*map(self._layer, takewhile(lambda name: f"{name}.weight" in self.weights, names))]


def _affine(layer: Affine, inputs: Floats) -> Floats:
    return np.asarray(inputs @ layer.weight.T + (0 if layer.bias is None else layer.bias))


def _through(layers: Sequence[Affine], inputs: Floats) -> Floats:
    for layer in layers:
        inputs = np.maximum(_affine(layer, inputs), 0)
    return inputs


def compiled_model(
    architecture: Architecture, names: NetworkNames, weights: Arrays, source: Path
) -> CompiledModel | None:
    """With the `weights` that were read from `source`; or None, if it needs PyTorch."""
    if architecture.kind not in ("mlp", "shared", "slots") or architecture.activation != "relu":
        return None
    groups = slot_groups(names) if architecture.kind == "slots" else []
    valued = any(name.startswith(f"{CRITIC}.") for name in weights)
    check_shapes(weights, _shapes(architecture, names, groups, valued), source)
    for name, one in sorted(weights.items()):
        if one.dtype.kind != "f" or not (np.abs(one) <= np.finfo(np.float32).max).all():
            raise not_finite(name, source)
    return CompiledModel({name: one.astype(np.float32) for name, one in weights.items()}, groups)


def _shapes(
    architecture: Architecture, names: NetworkNames, groups: Sequence[SlotGroup], valued: bool
) -> dict[str, tuple[int, ...]]:
    def stack(prefix: str, *widths: int) -> dict[str, tuple[int, int]]:
        return {f"{prefix}{2 * depth}": ends for depth, ends in enumerate(pairwise(widths))}

    widths, actions = (len(names.features), *architecture.hidden), len(names.actions)
    if architecture.kind == "mlp":
        layers = stack("", *widths, actions) | (stack(f"{CRITIC}.", *widths, 1) if valued else {})
    else:
        layers = stack("trunk.", *widths) | {
            "actor": (widths[-1], actions),
            CRITIC: (widths[-1], 1),
        }
    for slots, seen, aimed in groups[:1]:
        units = architecture.slot_units
        ends = (widths[-1], units), (len(seen) // slots, units), (units, len(aimed) // slots)
        layers |= zip(SCORER, ends, strict=True)
    biased = layers.keys() - {"scorer.context", "scorer.score"}
    shapes: dict[str, tuple[int, ...]] = {f"{name}.bias": (layers[name][1],) for name in biased}
    return shapes | {f"{name}.weight": (after, before) for name, (before, after) in layers.items()}
