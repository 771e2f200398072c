"""Named tensors, the files that hold them, and the device that they go to."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, atomic_write
from fiefdom.configs.version import VERSION

from .files import FORMAT_VERSION, PolicyHeader, check_shapes, not_finite, read_arrays
from .model import Arrays

Tensors = dict[str, Tensor]


def weights_of(network: nn.Module) -> Tensors:
    """A copy, on the CPU."""
    return {name: one.to("cpu", copy=True) for name, one in network.state_dict().items()}


def prefixed(prefix: str, tensors: Tensors) -> Tensors:
    return {prefix + name: one for name, one in tensors.items()}


def under(prefix: str, tensors: Tensors) -> Tensors:
    """The tensors whose names begin with `prefix`, by the rest of their names."""
    return {name[len(prefix) :]: one for name, one in tensors.items() if name.startswith(prefix)}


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
    check_shapes(given, {name: one.shape for name, one in expected.items()}, source)
    for name in sorted(given):
        found, known = given[name].float(), expected[name]
        # A user's network may be built with infinities, as in a mask for attention.
        sound = found.isfinite() if known.is_meta else found.isfinite() | (found == known.cpu())
        if not given[name].is_floating_point() or not sound.all():
            raise not_finite(name, source)


def write_tensors(
    path: Path, kind: str, version: int, header: Mapping[str, Any], tensors: Tensors
) -> None:
    """Write a safetensors file whose metadata has `header`, as JSON, under the key "fiefdom"."""
    stamp = {"format": f"fiefdom-{kind}", "version": version, "fiefdom": VERSION}
    stored = {  # copies, since safetensors refuses tensors that share their memory
        name: tensor.to("cpu", torch.float32, copy=True).contiguous()
        for name, tensor in tensors.items()
    }
    with atomic_write(path, FileKind.stamped(kind)) as file:
        file.write(safetensors.torch.save(stored, {"fiefdom": json.dumps({**stamp, **header})}))


def read_tensors(path: Path, kind: str, newest: int) -> tuple[dict[str, Any], Tensors]:
    """The header and tensors of a file of this kind and of a version up to `newest`."""
    header, arrays = read_arrays(path, kind, newest)
    return header, tensors_of(arrays)


def tensors_of(arrays: Arrays) -> Tensors:
    return {name: torch.from_numpy(one.copy()) for name, one in arrays.items()}


def save_policy(path: Path, header: PolicyHeader, weights: Tensors) -> None:
    """`weights` is the `state_dict` of a network of the header's architecture."""
    write_tensors(path, "policy", FORMAT_VERSION, header.model_dump(mode="json"), weights)
