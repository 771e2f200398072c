"""Reading the networks out of a Stable-Baselines3 zip, without running anything that is in it.

The zip's "data" is JSON in which each pickled object is also described in plain text. Only those
descriptions are read, and "policy.pth" goes through PyTorch's loader for bare weights.
"""

import io
import json
import pickle
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

import torch
from torch import nn

from fiefdom.agents.network import ACTIVATIONS, MAX_WEIGHTS_BYTES, Architecture, Tensors
from fiefdom.configs.errors import InputError
from fiefdom.configs.schema import validate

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


def read_sb3_zip(path: Path) -> tuple[nn.Sequential, nn.Sequential, bool]:
    """The actor and critic of a stock `MlpPolicy`, and whether it learnt with masks."""
    try:
        data, weights = _unpack(path)
        if fault := _departure_from_stock(data, weights):
            raise InputError(
                f"{path}: {fault}; only a stock MlpPolicy of MaskablePPO, PPO or A2C loads from a "
                "zip, so load this one yourself in a class with an `act` method"
            )
        actor = _network(weights, "policy_net", "action_net", _activation(data), path)
        critic = _network(weights, "value_net", "value_net", _activation(data), path)
        return actor, critic, _STOCK_MODULES[data["policy_class"]["__module__"]]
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
    if data.get("_last_original_obs") is not None:
        return "it learnt under VecNormalize, whose statistics are not in the zip"
    if not _activation(data):
        return f"its activation is {options['activation_fn']}"
    strays = [name for name in weights if not _STOCK_WEIGHT.fullmatch(name)]
    return f"it has the extra weights {strays[0]!r}" if strays else None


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
