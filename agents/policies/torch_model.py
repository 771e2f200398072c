"""The networks that play in PyTorch."""

from pathlib import Path
from typing import Any

import torch

from .building import rebuild_network
from .files import PolicyHeader
from .model import Arrays, Model, Outputs, Rows, stack_content
from .networks import Network, NetworkInputs, Perceptrons
from .sampling import Floats
from .user_network import UserNetwork
from .weights import check_device, tensors_of


class TorchModel(Model):
    """It has its own copy of `network`, and another in double precision."""

    def __init__(self, network: Network, device: torch.device) -> None:
        self.features, self.actions, self._device = network.features, network.actions, device
        self.map_radius, self.memory_size = network.map_radius, network.memory_size
        self.network = self._exact = self._own(network, torch.float32)
        # Apple's GPUs have no double precision, and a user's code may not allow for it.
        if device.type != "mps" and not isinstance(network, UserNetwork):
            self._exact, self.has_exact = self._own(network, torch.float64), True

    def run(self, rows: Rows, memory: Floats, *, valued: bool, exact: bool) -> Outputs:
        network = self._exact if exact else self.network
        dtype = torch.float32 if network is self.network else torch.float64
        given = rows.features, rows.planes, memory
        tensors = (torch.as_tensor(one, dtype=dtype, device=self._device) for one in given)
        outputs = network(NetworkInputs(*tensors), valued)
        return Outputs._make(None if one is None else one.cpu().double().numpy() for one in outputs)

    def content(self) -> tuple[object, list[Any]]:
        network = self.network
        if isinstance(network, Perceptrons):
            weights = (
                one.numpy(force=True) for layer in network.layers for one in layer.parameters()
            )
            return stack_content([type(layer).__name__ for layer in network.layers], weights)
        options = network.options if isinstance(network, UserNetwork) else {}
        kinds = [type(layer) for layer in network.modules()]
        ours = [one.__name__ if one.__module__.startswith("fiefdom.") else one for one in kinds]
        return (ours, options, self.map_radius), list(network.state_dict().values())

    def _own(self, network: Network, dtype: torch.dtype) -> Network:
        return network.clone().to(self._device, dtype).requires_grad_(False)


def model_of(network: Network, device: str = "cpu") -> Model:
    """A copy of the network, in compiled code if that can be."""
    place = check_device(device)
    return (place.type == "cpu" and network.compiled()) or TorchModel(network, place)


def stored_network(
    header: PolicyHeader, weights: Arrays, source: Path, code: str | None = None
) -> Network:
    return rebuild_network(header.architecture, header.names, tensors_of(weights), source, code)
