"""The settings that say which network a policy has, and building it from them."""

from pathlib import Path
from typing import Annotated, Literal, Self

import torch
from pydantic import AfterValidator, Field, model_validator
from torch import nn

from fiefdom.configs.errors import InputError, WrongKeyError, unknown
from fiefdom.configs.limits import MAX_PLANE_RADIUS
from fiefdom.configs.schema.base import Settings, Whole
from fiefdom.engine.features.planes import RADIUS

from ..spec_syntax import parse_spec
from .networks import CRITIC, Network, NetworkNames, Perceptrons, SharedTrunk, initialise, stack
from .user_network import UserNetwork
from .weights import Tensors, check_tensors, under

MAX_LAYERS = 8
MAX_WIDTH = 4096
ACTIVATIONS: dict[str, type[nn.Module]] = {
    kind.__name__.lower(): kind
    for kind in (nn.ReLU, nn.Tanh, nn.ELU, nn.GELU, nn.LeakyReLU, nn.SiLU, nn.Sigmoid)
}

Kind = Literal["mlp", "shared", "slots", "memory", "conv", "module"]
Width = Annotated[Whole, Field(ge=1, le=MAX_WIDTH)]


def _known_activation(name: str) -> str:
    if name not in ACTIVATIONS:
        raise ValueError(unknown("activation", name, ACTIVATIONS))
    return name


class Architecture(Settings):
    """The shape of a network, apart from its inputs and outputs."""

    kind: Kind = "mlp"
    hidden: Annotated[list[Width], Field(max_length=MAX_LAYERS)]
    activation: Annotated[str, AfterValidator(_known_activation)]
    slot_units: Width = 32
    memory_units: Width = 64
    channels: Annotated[Whole, Field(ge=1, le=256)] = 16
    map_radius: Annotated[Whole, Field(ge=1, le=MAX_PLANE_RADIUS)] = RADIUS
    module: str = ""  # the spec of the user's class

    def build(self, names: NetworkNames) -> Network:
        """A network with new weights. With a `module`, this runs the user's code."""
        if self.kind == "module":
            return UserNetwork(parse_spec(self.module), names)
        network = self._shipped(names)
        initialise(network, names.actions)
        return network

    def rebuild(
        self, names: NetworkNames, weights: Tensors, source: Path, code: str | None = None
    ) -> Network:
        """A network with the `weights` that were read from `source`.

        No file may choose code to run, so a `module` comes from `code`, which the user names.
        """
        network: Network
        if self.kind == "module":
            network = UserNetwork.as_stored(self.module, code, names, source)
        elif code is not None:
            raise InputError(
                f"{source}: its network is the shipped {self.kind}; leave network= out"
            )
        else:
            with torch.device("meta"):  # allocates nothing, and draws no random numbers
                network = self._shipped(names)
            if isinstance(network, Perceptrons) and not under(f"{CRITIC}.", weights):
                network.critic = None
        check_tensors(weights, network.state_dict(), source)
        network.load_state_dict(weights, assign=self.kind != "module")
        return network

    def _shipped(self, names: NetworkNames) -> Perceptrons | SharedTrunk:
        activation, kind = ACTIVATIONS[self.activation], self.kind
        if kind == "mlp":
            widths = len(names.features), *self.hidden
            heads = len(names.actions), 1
            return Perceptrons(*(stack([*widths, one], activation, head=True) for one in heads))
        return SharedTrunk(
            names,
            self.hidden,
            activation,
            slot_units=self.slot_units * (kind != "shared"),
            memory_units=self.memory_units * (kind == "memory"),
            channels=self.channels * (kind == "conv"),
            map_radius=self.map_radius,
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.kind == "module") != bool(self.module):
            raise WrongKeyError(("kind",), "name a class of your own with --network FILE:CLASS")
        return self
