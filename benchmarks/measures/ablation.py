"""The default network with some of `duel-v1`'s features held still. Its masks stay whole."""

import re

import torch
from torch import nn

import fiefdom
from fiefdom.agents.policies.building import build_network
from fiefdom.agents.policies.networks import NetworkInputs
from fiefdom.engine.tables.rulebook import rulebooks_for
from fiefdom.engine.tables.rulebook_set import RulebookSet
from fiefdom.training.run.settings import load_settings

FROM_REPORTS = r"attack_won|intel_recent|stock|defence\..+|odds|wall|attack"
HIDDEN = {
    "nothing": "",
    "rules": r"rules\..+",
    "reports": rf"empire\.raid_attack\..+|(rival|event|hostile)\d+\.({FROM_REPORTS})",
    "all-but-clock": r"(?!clock\.time_left).+",
}


class Ablated(nn.Module):
    def __init__(self, names, hidden: str) -> None:
        super().__init__()
        shown = [not re.fullmatch(HIDDEN[hidden], name) for name in names.features]
        self.register_buffer("shown", torch.tensor(shown))
        # The trainer centres rule features, so their mean is what says nothing.
        books = RulebookSet(rulebooks_for([fiefdom.load_scenario("duel-v1")], worlds=1))
        means = torch.tensor(books.rule_values).float().mean(0)
        self.register_buffer("usual", nn.functional.pad(means, (len(shown) - len(means), 0)))
        self.network = build_network(load_settings().network, names)

    def forward(self, features):
        seen, nothing = features.where(self.shown, self.usual.to(features)), features[:, :0]
        return self.network(NetworkInputs(seen, nothing, nothing))[:2]
