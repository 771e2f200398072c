"""What a policy asks of its network, whether compiled code or PyTorch runs it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base import Parameter
from .sampling import Floats

MASKED_LOGIT = -1e9  # finite, so that a masked action's term in the entropy is 0 and not NaN
TRIAL_ROWS = 3  # unlike 1, it cannot be broadcast

Arrays = dict[str, NDArray[Any]]  # weights, by their names in a `state_dict`


class Rows(NamedTuple):
    """What a policy is given, for each seat or turn."""

    features: NDArray[Any]
    planes: NDArray[Any]
    masks: NDArray[np.int8]  # of the actions that it may draw

    def of(self, rows: Any) -> "Rows":
        return Rows._make(part[rows] for part in self)


class Outputs(NamedTuple):
    logits: Floats
    values: Floats | None  # if they were asked for, and it has a critic
    memory: Floats


class Model(ABC):
    features: int
    actions: int
    map_radius: int | None = None  # of the planes that it sees
    memory_size = 0
    has_exact = False  # whether `exact` runs it in double precision

    @abstractmethod
    def run(self, rows: Rows, memory: Floats, *, valued: bool, exact: bool) -> Outputs: ...

    @abstractmethod
    def content(self) -> tuple[object, list[Any]]:
        """Its layers and its weights, by which a tournament knows it."""


def stack_content(layers: list[str], weights: Iterable[NDArray[Any]]) -> tuple[object, list[Any]]:
    """The `content` of an "mlp". Stored tournaments know it by its actor alone."""
    return layers, [Parameter(one.astype(np.float64)) for one in weights]
