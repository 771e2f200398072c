"""The default network with some of its features held at zero. Its masks stay whole."""

import re

import torch
from torch import nn

from fiefdom.agents.policies.building import build_network
from fiefdom.agents.policies.networks import NetworkInputs
from fiefdom.training.run.settings import load_settings

FROM_REPORTS = r"attack_won|intel_recent|stock|defence\..+|odds|wall|attack"
HIDDEN = {
    "reports": rf"empire\.raid_attack\..+|(rival|event|hostile)\d+\.({FROM_REPORTS})",
    "all-but-clock": r"(?!clock\.time_left).+",
}


class Ablated(nn.Module):
    def __init__(self, names, hidden: str) -> None:
        super().__init__()
        shown = [not re.fullmatch(HIDDEN[hidden], name) for name in names.features]
        self.register_buffer("shown", torch.tensor(shown, dtype=torch.float32))
        self.network = build_network(load_settings().network, names)

    def forward(self, features):
        nothing = features[:, :0]
        return self.network(NetworkInputs(features * self.shown, nothing, nothing))[:2]
