"""Where networks run in training, and in which precision."""

import os
from contextlib import AbstractContextManager
from typing import Any

import torch

from fiefdom.agents.policies.weights import check_device

from .run.settings import PPOSettings

ROW_MULTIPLE = 32  # PyTorch generates code for each new shape of a bfloat16 product


class Device:
    """Weights are always float32. Products and stored observations may be bfloat16."""

    def __init__(self, name: str, ppo: PPOSettings) -> None:
        self.place = check_device(name)
        if self.place.type == "cuda" and self.place.index is None:
            own = int(os.environ.get("LOCAL_RANK", "0")) % torch.cuda.device_count()
            self.place = torch.device("cuda", own)
        # A user's own code may not allow for it.
        quick = ppo.network.kind != "module" and _has_bfloat16(self.place)
        halved = quick if ppo.precision == "auto" else ppo.precision == "bfloat16"
        self.dtype = torch.bfloat16 if halved else torch.float32

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.place.type, torch.bfloat16, self.dtype == torch.bfloat16)


def padded(rows: int) -> int:
    return -(-rows // ROW_MULTIPLE) * ROW_MULTIPLE


def _has_bfloat16(device: torch.device) -> bool:
    """A processor that only emulates it is several times slower with it."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features: Any = getattr(torch.cpu, "get_capabilities", dict)()  # older PyTorch does not say
    return device.type == "cpu" and bool(features.get("avx512_bf16"))
