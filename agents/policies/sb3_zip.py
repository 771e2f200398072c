"""Reading the networks out of a Stable-Baselines3 zip, without running anything that is in it.

The zip's "data" is JSON in which each pickled object is also described in plain text. Only those
descriptions are read, and the ".pth" files go through PyTorch's loader for bare weights. The bytes
of arrays are cut out of their pickles by a disassembler, which builds no object.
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
from .architecture import Architecture
from .building import LAYERS
from .files import MAX_WEIGHTS_BYTES
from .networks import Perceptrons, stack
from .weights import Tensors, check_tensors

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


class TrainingInputs(NamedTuple):
    """What a zip shows of the observations that its model learnt from."""

    lows: NDArray[Any]  # of their space
    last: NDArray[Any]  # a row for each environment, or none

    def check(self, name: str, task: Task) -> None:
        """Refuse a model that was shown what no environment of `task` gives.

        `VecNormalize`, among other wrappers, changes observations and leaves their space as it was.
        """
        features = task.book.features  # without any rule features, which come last and start at 0
        lows = np.pad(features.lows, (0, len(self.lows) - len(features.lows)))
        seen = self.last[:, : len(features.names)]
        flags = seen[:, [feature.endswith(".present") for feature in features.names]]
        inside = (seen >= features.lows) & (seen <= 1)
        if (self.lows != lows).any() or not inside.all() or not np.isin(flags, (0, 1)).all():
            raise InputError(
                f"{name}: it learnt from observations that a wrapper such as VecNormalize or "
                f"RescaleObservation had changed, and the zip does not say how; {_WRAP_IT}"
            )


class StockModel(NamedTuple):
    network: Perceptrons
    architecture: Architecture
    masked: bool  # it learnt with action masks
    trained_on: TrainingInputs


def read_sb3_zip(path: Path) -> StockModel:
    """The networks of a stock `MlpPolicy`."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WEIGHTS_BYTES:
                raise InputError(f"{path}: unpacks past the limit of {MAX_WEIGHTS_BYTES:,} bytes")
            data, weights = json.loads(archive.read("data")), _tensors(archive, "policy.pth")
            fault = _departure_from_stock(archive, data, weights)
        if fault:
            raise InputError(
                f"{path}: {fault}; only a stock MlpPolicy of MaskablePPO, PPO or A2C loads from a "
                f"zip, {_WRAP_IT}"
            )
        actor = _network(weights, "policy_net", "action_net", _activation(data), path)
        critic = _network(weights, "value_net", "value_net", _activation(data), path)
        masked = _STOCK_MODULES[data["policy_class"]["__module__"]]
        features = actor.get_parameter("0.weight").shape[1]
        lows = _arrays(data["observation_space"])[0].reshape(features)
        last = _arrays(data.get("_last_obs"))[0].reshape(-1, features)
        hidden = [len(layer.get_parameter("bias")) for layer in list(actor)[:-1:2]]
        shape = Architecture(hidden=hidden, activation=_activation(data) if hidden else "relu")
        return StockModel(Perceptrons(actor, critic), shape, masked, TrainingInputs(lows, last))
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except _DAMAGE + _WRONG_CONTENT as error:
        cause = "it holds more than weights" if isinstance(error, pickle.PickleError) else error
        raise InputError(
            f"{path}: cut off, damaged or not a Stable-Baselines3 zip ({cause!s:.100})"
        ) from None


def _tensors(archive: zipfile.ZipFile, name: str) -> Any:
    return torch.load(io.BytesIO(archive.read(name)), map_location="cpu", weights_only=True)


def _departure_from_stock(
    archive: zipfile.ZipFile, data: dict[str, Any], weights: Tensors
) -> str | None:
    """Why a bare stack of these weights would not act as the saved model does."""
    options = data["policy_kwargs"]
    if data["policy_class"]["__module__"] not in _STOCK_MODULES:
        return f"its policy class comes from {data['policy_class']['__module__']}"
    if not data["observation_space"][":type:"].endswith(".Box'>"):
        return "its observations are not a Box"
    if not data["action_space"][":type:"].endswith(".Discrete'>"):
        return "its actions are not Discrete"
    if "FlattenExtractor'" not in options.get("features_extractor_class", "FlattenExtractor'"):
        return "it has a features extractor of its own"
    lows, *highs = _arrays(data["observation_space"])
    if not highs or (highs[0] != 1).any() or not {0} <= set(lows.tolist()) <= {0, -1}:
        return (
            "its observation space is not Fiefdom's, as after a wrapper such as "
            "NormalizeObservation, whose settings and statistics are not in the zip"
        )
    if str(data["action_space"].get("start", 0)) != "0":
        return "its actions do not count from 0"
    if data.get("_last_original_obs") and not data["_last_obs"] and not _saw_a_constant(archive):
        return "it learnt under VecNormalize, and the zip does not show what that changed"
    if not _activation(data):
        return f"its activation is {options['activation_fn']}"
    strays = [name for name in weights if not _STOCK_WEIGHT.fullmatch(name)]
    return f"it has the extra weights {strays[0]!r}" if strays else None


def _arrays(stored: dict[str, Any] | None) -> list[NDArray[Any]]:
    """The longest runs of bytes in a pickle, as floats: an array, or a Box's lows and highs.

    If it has no floats, there is one array, which is empty.
    """
    steps = pickletools.genops(base64.b64decode(stored[":serialized:"])) if stored else ()
    arguments = [argument for _, argument, _ in steps]
    kinds = [one for one in arguments if one in ("f2", "f4", "f8")]
    runs = [one for one in arguments if isinstance(one, bytes | bytearray)]
    if not kinds:
        return [np.empty(0)]
    longest = max(map(len, runs))
    return [np.frombuffer(run, kinds[0]) for run in runs if len(run) == longest]


def _saw_a_constant(archive: zipfile.ZipFile) -> bool:
    """Whether some feature was always 1 in training, which normalising would have made 0.

    `load(env=...)` drops the last observations, but keeps the optimiser's running means of the
    gradients. In the first layer, those of such a feature's weights equal those of the biases.
    """
    state = _tensors(archive, "policy.optimizer.pth")["state"]
    return any(
        biases.any() and biases[:, None].isclose(state[0][name], 1e-3, 0).all(0).any()
        for name, biases in state.get(1, {}).items()
        if name in ("exp_avg_sq", "square_avg")  # of Adam, and of RMSprop
    )


def _activation(data: dict[str, Any]) -> str:
    """The activation's name, or "" if it is none that Fiefdom has."""
    described = data["policy_kwargs"].get("activation_fn", str(nn.Tanh))
    return next((name for name, kind in LAYERS.items() if str(kind) == described), "")


def _network(weights: Tensors, body: str, head: str, activation: str, path: Path) -> nn.Sequential:
    depth = sum(name.startswith(f"mlp_extractor.{body}.") for name in weights) // 2
    layers = [*(f"mlp_extractor.{body}.{2 * index}" for index in range(depth)), head]
    renamed = {
        f"{2 * index}.{part}": weights[f"{layer}.{part}"]
        for index, layer in enumerate(layers)
        for part in ("weight", "bias")
    }
    *hidden, outputs = (len(weights[f"{layer}.bias"]) for layer in layers)
    validate(Architecture, {"hidden": hidden, "activation": activation}, str(path))
    with torch.device("meta"):
        widths = renamed["0.weight"].shape[1], *hidden, outputs
        network = stack(widths, LAYERS[activation], head=True)
    check_tensors(renamed, network.state_dict(), path)
    network.load_state_dict(renamed, assign=True)
    return network
