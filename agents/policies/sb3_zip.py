"""Reading the networks out of a Stable-Baselines3 zip, without running anything that is in it.

The zip's "data" is JSON in which each pickled object is also described in plain text. Only those
descriptions are read, and "policy.pth" goes through PyTorch's loader for bare weights. The bytes of
the last observations are cut out of their pickle by a disassembler, which builds no object.
"""

import base64
import io
import json
import pickle
import pickletools
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.base import validate

from ..task import Task
from .network import ACTIVATIONS, MAX_WEIGHTS_BYTES, Architecture, Tensors

# The modules of the stock policy classes, and whether each applies action masks.
_STOCK_MODULES = {
    "stable_baselines3.common.policies": False,
    "sb3_contrib.common.maskable.policies": True,
}
_STOCK_WEIGHT = re.compile(
    r"(mlp_extractor\.(policy|value)_net\.\d+|action_net|value_net)\.(weight|bias)"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, pickle.UnpicklingError, EOFError, RuntimeError)
_WRONG_CONTENT = (ValueError, KeyError, TypeError, AttributeError, IndexError)


_WRAP_IT = (
    "so load the model yourself, in a class whose `act(observation, action_mask)` changes the "
    "observation as in training and then calls `predict`"
)


class StockModel(NamedTuple):
    actor: nn.Sequential
    critic: nn.Sequential
    masked: bool  # it learnt with action masks
    last_seen: NDArray[np.float32]  # the last observations of its training, if the zip has them


def is_zip(path: Path) -> bool:
    """By its first bytes: Stable-Baselines3 adds no suffix to a name with a dot in it."""
    try:
        with path.open("rb") as file:
            return file.read(4) == b"PK\x03\x04" or path.suffix.lower() == ".zip"
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def check_last_seen(name: str, last_seen: NDArray[np.float32], task: Task) -> None:
    """Refuse a model that was last shown what no environment gives.

    `VecNormalize`, among other wrappers, changes observations and leaves their space as it was.
    """
    features = task.book.features  # without any rule features, which come last
    seen = last_seen[:, : len(features.names)]
    flags = seen[:, [feature.endswith(".present") for feature in features.names]]
    inside = (seen >= features.lows) & (seen <= 1)
    if not inside.all() or not np.isin(flags, (0, 1)).all():
        raise InputError(
            f"{name}: it learnt from observations that a wrapper such as VecNormalize had changed, "
            f"and the zip does not say how; {_WRAP_IT}"
        )


def read_sb3_zip(path: Path) -> StockModel:
    """The networks of a stock `MlpPolicy`."""
    try:
        data, weights = _unpack(path)
        if fault := _departure_from_stock(data, weights):
            raise InputError(
                f"{path}: {fault}; only a stock MlpPolicy of MaskablePPO, PPO or A2C loads from a "
                f"zip, {_WRAP_IT}"
            )
        actor = _network(weights, "policy_net", "action_net", _activation(data), path)
        critic = _network(weights, "value_net", "value_net", _activation(data), path)
        masked = _STOCK_MODULES[data["policy_class"]["__module__"]]
        last_seen = _last_observations(data).reshape(-1, actor.get_parameter("0.weight").shape[1])
        return StockModel(actor, critic, masked, last_seen)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except _DAMAGE + _WRONG_CONTENT as error:
        cause = "it holds more than weights" if isinstance(error, pickle.PickleError) else error
        raise InputError(
            f"{path}: cut off, damaged or not a Stable-Baselines3 zip ({cause!s:.100})"
        ) from None


def _unpack(path: Path) -> tuple[dict[str, Any], Tensors]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WEIGHTS_BYTES:
            raise InputError(f"{path}: unpacks past the limit of {MAX_WEIGHTS_BYTES:,} bytes")
        data, packed = json.loads(archive.read("data")), io.BytesIO(archive.read("policy.pth"))
    return data, torch.load(packed, map_location="cpu", weights_only=True)


def _departure_from_stock(data: dict[str, Any], weights: Tensors) -> str | None:
    """Why a plain stack of these weights would not act as the saved model does."""
    options = data["policy_kwargs"]
    if data["policy_class"]["__module__"] not in _STOCK_MODULES:
        return f"its policy class comes from {data['policy_class']['__module__']}"
    if not data["observation_space"][":type:"].endswith(".Box'>"):
        return "its observations are not a Box"
    if not data["action_space"][":type:"].endswith(".Discrete'>"):
        return "its actions are not Discrete"
    if "FlattenExtractor'" not in options.get("features_extractor_class", "FlattenExtractor'"):
        return "it has a features extractor of its own"
    if not _is_our_box(data["observation_space"]):
        return (
            "its observation space is not Fiefdom's, as after a wrapper such as "
            "NormalizeObservation, whose settings and statistics are not in the zip"
        )
    if str(data["action_space"].get("start", 0)) != "0":
        return "its actions do not count from 0"
    if data.get("_last_original_obs") is not None and not len(_last_observations(data)):
        return "it learnt under VecNormalize, and the zip does not show what that changed"
    if not _activation(data):
        return f"its activation is {options['activation_fn']}"
    strays = [name for name in weights if not _STOCK_WEIGHT.fullmatch(name)]
    return f"it has the extra weights {strays[0]!r}" if strays else None


def _is_our_box(space: dict[str, Any]) -> bool:
    """Whether it runs from 0, or for some features from -1, up to 1."""
    lows, highs = (
        {float(word) for word in space[side].strip("[]").split() if word != "..."}
        for side in ("low", "high")
    )
    return space["dtype"] == "float32" and highs == {1} and {0} <= lows <= {0, -1}


def _last_observations(data: dict[str, Any]) -> NDArray[np.float32]:
    """An array's numbers are the longest run of bytes in its pickle."""
    stored = data.get("_last_obs")
    steps = pickletools.genops(base64.b64decode(stored[":serialized:"])) if stored else ()
    runs = [argument for _, argument, _ in steps if isinstance(argument, bytes | bytearray)]
    return np.frombuffer(max(runs, key=len, default=b""), np.float32)


def _activation(data: dict[str, Any]) -> str:
    """The activation's name, or "" if it is none that Fiefdom has."""
    described = data["policy_kwargs"].get("activation_fn", str(nn.Tanh))
    return next((name for name, kind in ACTIVATIONS.items() if str(kind) == described), "")


def _network(weights: Tensors, body: str, head: str, activation: str, path: Path) -> nn.Sequential:
    depth = sum(name.startswith(f"mlp_extractor.{body}.") for name in weights) // 2
    layers = [*(f"mlp_extractor.{body}.{2 * index}" for index in range(depth)), head]
    renamed = {
        f"{2 * index}.{part}": weights[f"{layer}.{part}"]
        for index, layer in enumerate(layers)
        for part in ("weight", "bias")
    }
    *hidden, outputs = (len(weights[f"{layer}.bias"]) for layer in layers)
    architecture = validate(Architecture, {"hidden": hidden, "activation": activation}, str(path))
    return architecture.rebuild(renamed["0.weight"].shape[1], outputs, renamed, path)
