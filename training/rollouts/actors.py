"""Networks as they choose actions, with their weights as they stood when the actor was made."""

from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from fiefdom.agents.policies.networks import Network, NetworkInputs
from fiefdom.agents.policies.sampling import Floats
from fiefdom.envs.rewards import Integers

from ..devices import Device, padded

SMALL_NETWORK = 500_000  # weights. It acts on the CPU, which spares each step a wait for the GPU


class Seen(Protocol):
    """By row of a batch."""

    features: NDArray[np.float32]
    masks: NDArray[np.int8]
    maps: NDArray[np.float32] | None


class Actor:
    """It runs in compiled code where the network can, since a small pass in PyTorch costs more."""

    def __init__(self, network: Network, device: Device, *, valued: bool) -> None:
        self._network, self._device, self._valued = network, device, valued
        small = sum(one.numel() for one in network.parameters()) <= SMALL_NETWORK
        self._compiled = network.compiled() if small or device.place.type == "cpu" else None

    @torch.no_grad()
    def run(
        self, seen: Seen, memory: torch.Tensor, rows: Integers, *, remember: bool
    ) -> tuple[Floats, Floats | float]:
        """The logits of these rows, and their values if it is `valued`."""
        count, device = len(rows), self._device
        if self._compiled:
            scores, worths = self._compiled.run_rows(seen.features, seen.masks, rows, self._valued)
            return scores, 0 if worths is None else worths
        inputs = inputs_of(seen, memory, np.resize(rows, padded(count)), device.dtype)
        with device.autocast():
            given = NetworkInputs._make(part.to(device.place) for part in inputs)
            logits, values, after = self._network(given, self._valued)
        if remember and memory.numel():
            memory[rows] = after[:count].to(memory)
        return _numbers(logits[:count]), _numbers(values[:count]) if self._valued else 0


def inputs_of(
    seen: Seen, memory: torch.Tensor, rows: Integers, dtype: torch.dtype
) -> NetworkInputs:
    features = torch.from_numpy(seen.features.take(rows, axis=0)).to(dtype)
    planes = torch.empty(len(rows), 0, 0, 0)
    if seen.maps is not None:
        planes = torch.from_numpy(seen.maps.take(rows, axis=0)).to(dtype)
    return NetworkInputs(
        features, planes, memory[rows] if memory.numel() else planes.new_empty(len(rows), 0)
    )


def _numbers(tensor: torch.Tensor) -> Floats:
    return tensor.to("cpu", torch.float64).numpy()
