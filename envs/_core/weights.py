"""Lists that games draw from by weight: of opponents, or of starting positions."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError

from ..rewards import is_within

Weights = NDArray[np.float64]


def listed(what: str, given: Any) -> list[Any]:
    """One thing, or a list of them."""
    items = list(given) if isinstance(given, list | tuple) else [given]
    if not items:
        raise InputError(f"{what}: name at least one")
    return items


def weighed(what: str, given: Any, weights: Any) -> tuple[list[Any], Weights | None]:
    """The items, and their weights if they have any."""
    items = listed(what, given)
    if weights is None:
        return items, None
    values = weights.tolist() if isinstance(weights, np.ndarray) else weights
    if not isinstance(values, list | tuple) or len(values) != len(items):
        raise InputError(f"weights: expected a list of {len(items)}, not {weights!r:.60}")
    for item, value in zip(items, values, strict=True):
        if not is_within(value, 0, sys.float_info.max):
            raise InputError(f"weights: that of {item!r:.60} must be 0 or more, not {value!r:.40}")
    if not any(values):
        raise InputError("weights: at least one must be above 0")
    return items, np.array(values, np.float64) / max(values)


def draw(weights: Weights, seed: int | list[int], count: int) -> list[int]:
    """The places of so many items, drawn one by one."""
    draws = np.random.default_rng(seed).random(count)
    places: list[int] = np.searchsorted(weights.cumsum() / weights.sum(), draws).tolist()
    return places
