"""Reading files of weights, and what a policy's says of them. It needs no PyTorch."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import safetensors
from pydantic import Field

from fiefdom.configs.errors import InputError
from fiefdom.configs.files import check_format
from fiefdom.configs.schema.base import Settings

from ..task import Task
from .architecture import Architecture, NetworkNames
from .model import Arrays

POLICY_FILE = "policy.safetensors"  # in a run folder
FORMAT_VERSION = 2  # version 1 is the same, with only the kind "mlp" and no planes
MAX_WEIGHTS_BYTES = 2**32  # of one file; a checkpoint of the largest shipped network fits


class Experience(Settings):
    """Whom a policy met in training, and under what rules, counting those that it came from."""

    agents: list[str] = []  # by name: its opponents, allies, teachers and starting policies
    games: list[str] = []  # the digest of each game's numbers
    complete: bool = True  # or some of its training is not on record

    def joined(self, other: Self) -> Self:
        agents, games = sorted({*self.agents, *other.agents}), sorted({*self.games, *other.games})
        return type(self)(agents=agents, games=games, complete=self.complete and other.complete)


UNRECORDED = Experience(complete=False)


class PolicyHeader(Settings):
    """What a policy file says about its weights."""

    scenario: dict[str, Any]  # a record only, so that the file outlasts changes to the schema
    feature_names: Annotated[list[str], Field(min_length=1)]
    action_names: Annotated[list[str], Field(min_length=1)]
    plane_names: list[str] = []
    architecture: Architecture
    forbid: list[str] = []  # patterns of the actions that it never takes
    training: dict[str, Any] = {}  # how it was made; a record only
    experience: Experience = UNRECORDED

    @property
    def names(self) -> NetworkNames:
        return NetworkNames(self.feature_names, self.action_names, self.plane_names)


def header_for(
    task: Task,
    architecture: Architecture,
    forbid: Sequence[str] = (),
    training: dict[str, Any] | None = None,
    experience: Experience = UNRECORDED,
) -> PolicyHeader:
    return PolicyHeader(
        scenario=task.scenario.model_dump(mode="json"),
        feature_names=list(task.feature_names),
        action_names=list(task.action_names),
        plane_names=list(task.plane_names),
        architecture=architecture,
        forbid=list(forbid),
        training=training or {},
        experience=experience,
    )


def is_zip(path: Path) -> bool:
    """By its first bytes: Stable-Baselines3 adds no suffix to a name with a dot in it."""
    try:
        with path.open("rb") as file:
            start = file.read(10)
        is_weights = start[8:] == b'{"'  # its callbacks name even our policy files "*.zip"
        return start[:4] == b"PK\x03\x04" or (path.suffix.lower() == ".zip" and not is_weights)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def read_arrays(path: Path, kind: str, newest: int) -> tuple[dict[str, Any], Arrays]:
    """The header and weights of a file of this kind and of a version up to `newest`."""
    try:
        if path.stat().st_size > MAX_WEIGHTS_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_WEIGHTS_BYTES:,} bytes")
        with safetensors.safe_open(path, "np") as file:
            header = json.loads((file.metadata() or {}).get("fiefdom", "null"))
            check_format(path, header, kind, newest)
            # Copies, since Windows cannot replace a file that is still mapped.
            tensors = {name: file.get_tensor(name).copy() for name in file.keys()}  # noqa: SIM118
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except (
        safetensors.SafetensorError,
        ValueError,
        TypeError,
        AttributeError,
        RecursionError,
    ) as error:
        raise InputError(f"{path}: cut off, damaged or not a Fiefdom {kind} ({error})") from None
    own = header.keys() - {"format", "version", "fiefdom"}
    return {key: header[key] for key in own}, tensors


def check_shapes(
    given: Mapping[str, Any], shapes: Mapping[str, Sequence[int]], source: Path
) -> None:
    """Refuse arrays or tensors that differ in name or shape from those expected."""
    for name in sorted(given.keys() | shapes.keys()):
        if (
            name not in given
            or name not in shapes
            or tuple(given[name].shape) != tuple(shapes[name])
        ):
            raise InputError(f"{source}: damaged: tensor {name!r} does not fit the architecture")


def not_finite(name: str, source: Path) -> InputError:
    return InputError(f"{source}: damaged: tensor {name!r} is not all finite real numbers")
