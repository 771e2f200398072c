"""Making the PyTorch network of an architecture, with new weights or with stored ones."""

from pathlib import Path

import torch
from torch import nn

from ..spec_syntax import parse_spec
from .architecture import CRITIC, Architecture, NetworkNames
from .networks import Network, Perceptrons, SharedTrunk, initialise, stack
from .user_network import UserNetwork
from .weights import Tensors, check_tensors, under

LAYERS: dict[str, type[nn.Module]] = {  # by activation
    kind.__name__.lower(): kind
    for kind in (nn.ReLU, nn.Tanh, nn.ELU, nn.GELU, nn.LeakyReLU, nn.SiLU, nn.Sigmoid)
}


def build_network(architecture: Architecture, names: NetworkNames) -> Network:
    """A network with new weights. With a `module`, this runs the user's code."""
    if architecture.kind == "module":
        return UserNetwork(parse_spec(architecture.module), names)
    network = _shipped(architecture, names)
    initialise(network, names.actions)
    return network


def rebuild_network(
    architecture: Architecture,
    names: NetworkNames,
    weights: Tensors,
    source: Path,
    code: str | None = None,
) -> Network:
    """A network with the `weights` that were read from `source`.

    No file may choose code to run, so a `module` comes from `code`, which the user names.
    """
    network: Network
    if architecture.kind == "module":
        network = UserNetwork.as_stored(architecture.module, code, names, source)
    else:
        with torch.device("meta"):  # allocates nothing, and draws no random numbers
            network = _shipped(architecture, names)
        if isinstance(network, Perceptrons) and not under(f"{CRITIC}.", weights):
            network.critic = None
    check_tensors(weights, network.state_dict(), source)
    network.load_state_dict(weights, assign=architecture.kind != "module")
    return network


def architecture_of(network: Network, stored: Architecture) -> Architecture:
    """`stored`, with any class of the user's where it was really found."""
    found = network.spec.describe(network.spec.source) if isinstance(network, UserNetwork) else ""
    return stored.model_copy(update={"module": found})


def _shipped(architecture: Architecture, names: NetworkNames) -> Perceptrons | SharedTrunk:
    activation, kind = LAYERS[architecture.activation], architecture.kind
    if kind == "mlp":
        widths = len(names.features), *architecture.hidden
        heads = len(names.actions), 1
        return Perceptrons(*(stack([*widths, one], activation, head=True) for one in heads))
    return SharedTrunk(
        names,
        architecture.hidden,
        activation,
        slot_units=architecture.slot_units * (kind != "shared"),
        memory_units=architecture.memory_units * (kind == "memory"),
        channels=architecture.channels * (kind == "conv"),
        map_radius=architecture.map_radius,
    )
