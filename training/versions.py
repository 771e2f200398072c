"""The versions of the policy that a run keeps."""

from pathlib import Path

import torch

from fiefdom.agents.policies.networks import Network
from fiefdom.agents.policies.weights import Tensors, check_tensors, prefixed, under, weights_of

AVERAGE_SPAN = 10  # early on, the average looks back over one part in this many of the updates


class PolicyVersions:
    """`network` learns, and `average` follows it. `best` is an average that a check has kept.

    After `--init`, the starting policy is the first `best`, and the `anchor`. Self-play from
    nothing takes an early average as its `anchor`.
    """

    def __init__(self, network: Network, *, trained: bool) -> None:
        self.network, self.average = network, _frozen(network)
        self.best, self.anchor = (_frozen(network) if trained else None for _ in range(2))

    @torch.no_grad()
    def follow(self, least_rate: float, updates: int) -> None:
        """Move the average towards the network, which has had this many updates."""
        rate = max(least_rate, AVERAGE_SPAN / (updates + AVERAGE_SPAN - 1))
        for mean, weight in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(weight, rate)

    def keep_average(self) -> None:
        self.best = _frozen(self.average)

    def anchor_once(self) -> None:
        if self.anchor is None:
            self.anchor = _frozen(self.average)

    def state(self) -> Tensors:
        state: Tensors = {}
        for prefix, network in self._by_prefix().items():
            state |= prefixed(prefix, weights_of(network))
        return state

    def restore(self, state: Tensors, others: Tensors, source: Path) -> None:
        """`state` was read from `source`. It must also hold tensors like the `others`."""
        self.best = _frozen(self.network) if under("best.", state) else None
        self.anchor = _frozen(self.network) if under("anchor.", state) else None
        check_tensors(state, self.state() | others, source)
        for prefix, network in self._by_prefix().items():
            network.load_state_dict(under(prefix, state))

    def _by_prefix(self) -> dict[str, Network]:
        every = {"weights.": self.network, "average.": self.average}
        optional = {"best.": self.best, "anchor.": self.anchor}
        return every | {prefix: one for prefix, one in optional.items() if one is not None}


def _frozen(network: Network) -> Network:
    return network.clone().requires_grad_(False)
