"""Copying a user's agent for each seat, so that no game leaves a trace in another."""

import copy
import gc
import io
import sys
from types import FunctionType, ModuleType
from typing import Any

from fiefdom.configs.errors import InputError


def copy_agent(agent: Any) -> Any:
    """A deep copy, which shares the agent's Stable-Baselines3 models and open files.

    Playing does not change such a model, and it holds its environments, buffers and logs.
    """
    try:
        return copy.deepcopy(agent, _stand_ins(agent))
    except (TypeError, RuntimeError, copy.Error) as error:
        raise InputError(
            f"it cannot be copied for each seat ({error!s:.120}); give its class in its place, "
            "or a __deepcopy__ that shares that part"
        ) from error


def _stand_ins(agent: Any) -> dict[int, Any]:
    """By id: what takes the place of the parts that `deepcopy` would refuse, or need not copy."""
    algorithm = _loaded("stable_baselines3.common.base_class", "BaseAlgorithm")
    tensor, stand_ins, seen, parts = _loaded("torch", "Tensor"), {}, {id(agent)}, [agent]
    for part in parts:
        if isinstance(part, (*algorithm, io.TextIOWrapper, io.BufferedWriter)):
            stand_ins[id(part)] = part
        elif isinstance(part, tensor):
            if not part.is_leaf:  # left by a forward pass, with its graph
                stand_ins[id(part)] = part.detach().clone()
        elif not isinstance(part, type | ModuleType | FunctionType):
            inner = {id(one): one for one in gc.get_referents(part) if gc.is_tracked(one)}
            parts += [one for key, one in inner.items() if key not in seen]
            seen.update(inner)
    return stand_ins


def _loaded(module: str, name: str) -> tuple[Any, ...]:
    """A class, for `isinstance`. If its module was never imported, nothing is one."""
    return (getattr(sys.modules[module], name),) if module in sys.modules else ()
