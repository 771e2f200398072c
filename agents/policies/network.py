"""The networks behind policies, the device that they run on, and the files that hold weights."""

import json
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

import safetensors
import safetensors.torch
import torch
from pydantic import AfterValidator, Field
from torch import Tensor, nn

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.files import FileKind, atomic_write, check_format
from fiefdom.configs.schema.base import Settings, Whole
from fiefdom.configs.version import VERSION

MAX_LAYERS = 8
MAX_WIDTH = 4096
MAX_WEIGHTS_BYTES = 2**32  # of one file; a checkpoint at the two limits above fits
MASKED_LOGIT = -1e9  # finite, so that a masked action's term in the entropy is 0 and not NaN
ACTIVATIONS: dict[str, type[nn.Module]] = {
    kind.__name__.lower(): kind
    for kind in (nn.ReLU, nn.Tanh, nn.ELU, nn.GELU, nn.LeakyReLU, nn.SiLU, nn.Sigmoid)
}

Tensors = dict[str, Tensor]


def _known_activation(name: str) -> str:
    if name not in ACTIVATIONS:
        raise ValueError(unknown("activation", name, ACTIVATIONS))
    return name


class Architecture(Settings):
    """The shape of a network, apart from its inputs and outputs."""

    kind: Literal["mlp"] = "mlp"
    hidden: Annotated[
        list[Annotated[Whole, Field(ge=1, le=MAX_WIDTH)]], Field(max_length=MAX_LAYERS)
    ]
    activation: Annotated[str, AfterValidator(_known_activation)]

    def build(self, inputs: int, outputs: int) -> nn.Sequential:
        """A network with new weights."""
        layers: list[nn.Module] = []
        for before, after in pairwise([inputs, *self.hidden, outputs]):
            layers += [nn.Linear(before, after), ACTIVATIONS[self.activation]()]
        return nn.Sequential(*layers[:-1])

    def rebuild(self, inputs: int, outputs: int, weights: Tensors, source: Path) -> nn.Sequential:
        """A network with the `weights` that were read from `source`."""
        with torch.device("meta"):  # allocates nothing, and draws no random numbers
            network = self.build(inputs, outputs)
        check_tensors(weights, network.state_dict(), source)
        network.load_state_dict(weights, assign=True)
        _check_reach(network, inputs, source)
        return network


def _check_reach(network: nn.Sequential, inputs: int, source: Path) -> None:
    """Refuse weights that can overflow on features from -1 to 1, and so give no probabilities."""
    most = torch.ones(inputs, dtype=torch.float64)
    for name, layer in network.named_children():
        if isinstance(layer, nn.Linear):  # no activation adds more than 1 to a magnitude
            weight, bias = (one.detach().cpu().double().abs() for one in layer.parameters())
            most = weight @ most + bias + 1
            if most.max() > torch.finfo(torch.float32).max:
                raise InputError(
                    f"{source}: damaged: layer {name}'s weights are large enough to overflow"
                )


def under(prefix: str, tensors: Tensors) -> Tensors:
    """The tensors whose names begin with `prefix`, by the rest of their names."""
    return {name[len(prefix) :]: one for name, one in tensors.items() if name.startswith(prefix)}


def masked_log_softmax(logits: Tensor, masks: Tensor) -> Tensor:
    """Log probabilities, by row and action, that give nothing to actions whose mask is 0."""
    return logits.masked_fill(masks == 0, MASKED_LOGIT).log_softmax(-1)


def check_device(name: str) -> torch.device:
    """The device of this name, if a tensor can make the trip there and back."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"device {name!r:.40} cannot be used ({cause:.90}); "
            "name cpu, cuda, cuda:N or mps, or auto for CUDA where there is one"
        ) from None
    return device


def check_tensors(given: Tensors, expected: Tensors, source: Path) -> None:
    """Refuse tensors that differ from those expected in name or shape, or that are not numbers."""
    for name in sorted(given.keys() | expected.keys()):
        if name not in given or name not in expected or given[name].shape != expected[name].shape:
            raise InputError(f"{source}: damaged: tensor {name!r} does not fit the architecture")
        if not given[name].is_floating_point() or not given[name].float().isfinite().all():
            raise InputError(f"{source}: damaged: tensor {name!r} is not all finite real numbers")


def write_tensors(
    path: Path, kind: str, version: int, header: Mapping[str, Any], tensors: Tensors
) -> None:
    """Write a safetensors file whose metadata has `header`, as JSON, under the key "fiefdom"."""
    stamp = {"format": f"fiefdom-{kind}", "version": version, "fiefdom": VERSION}
    stored = {name: tensor.to("cpu", torch.float32) for name, tensor in tensors.items()}
    with atomic_write(path, FileKind.stamped(kind)) as file:
        file.write(safetensors.torch.save(stored, {"fiefdom": json.dumps({**stamp, **header})}))


def read_tensors(path: Path, kind: str, newest: int) -> tuple[dict[str, Any], Tensors]:
    """The header and tensors of a file of this kind and of a version up to `newest`."""
    try:
        if path.stat().st_size > MAX_WEIGHTS_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_WEIGHTS_BYTES:,} bytes")
        with safetensors.safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {}).get("fiefdom", "null"))
            check_format(path, header, kind, newest)
            # Copies, since Windows cannot replace a file that is still mapped.
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except (safetensors.SafetensorError, ValueError, RuntimeError) as error:
        raise InputError(f"{path}: cut off, damaged or not a Fiefdom {kind} ({error})") from None
    own = header.keys() - {"format", "version", "fiefdom"}
    return {key: header[key] for key in own}, tensors
