"""Which network a policy has, and what its inputs and outputs stand for. It needs no PyTorch."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from fiefdom.configs.errors import InputError, WrongKeyError, unknown
from fiefdom.configs.limits import MAX_PLANE_RADIUS
from fiefdom.configs.schema.base import Settings, Whole
from fiefdom.engine.features.planes import RADIUS

MAX_LAYERS = 8
MAX_WIDTH = 4096
ACTIVATIONS = ("relu", "tanh", "elu", "gelu", "leakyrelu", "silu", "sigmoid")
SCORED_GROUPS = ("rival", "hostile")  # their slots have the same features and the same actions
CRITIC = "critic"  # what a network calls the part that serves only its values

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

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.kind == "module") != bool(self.module):
            raise WrongKeyError(("kind",), "name a class of your own with --network FILE:CLASS")
        return self


class NetworkNames(NamedTuple):
    """What a network's inputs and outputs stand for."""

    features: Sequence[str]
    actions: Sequence[str]
    planes: Sequence[str]


class SlotGroup(NamedTuple):
    """Where the features of some slots lie, and the actions that aim at them."""

    slots: int
    features: range
    actions: range


def slot_groups(names: NetworkNames) -> list[SlotGroup]:
    """They are found by name, since a policy is loaded before it is told of any scenario."""
    groups = []
    for group in SCORED_GROUPS:
        seen = [at for at, name in enumerate(names.features) if name.startswith(group)]
        aimed = [at for at, name in enumerate(names.actions) if name.startswith(f"attack:{group}")]
        if seen and aimed:
            slots = len({names.features[at].partition(".")[0] for at in seen})
            spans = range(seen[0], seen[-1] + 1), range(aimed[0], aimed[-1] + 1)
            groups.append(SlotGroup(slots, *spans))
    sizes = {(len(seen) / slots, len(aimed) / slots) for slots, seen, aimed in groups}
    if len(sizes) > 1 or not all(size.is_integer() for pair in sizes for size in pair):
        raise InputError("damaged: the slots do not all have the same features and actions")
    return groups
