"""Learning from rule features as if they were centred and spread out.

Over a run's variants, each is nearly constant and far from zero. Taken as they are, they act as one
large bias, which drowns their differences. A layer that reads `x` through weights `W` and bias `b`
is the same as one that reads `gain * (x - centre)` through `W / gain` and `b + W @ centre`. So the
optimiser steps in those terms, and the stored network still reads plain features.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from fiefdom.agents.policies.networks import Network
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.tables.rulebook import rulebooks_for
from fiefdom.engine.tables.rulebook_set import RulebookSet

SPREAD = 0.1  # the standard deviation that a gain aims for, which is about that of other features
MOST_GAIN = 5  # one run in duel-v1 with 15 learnt far more slowly


class RuleScaling:
    """For the shipped layers of `network` that read features. A user's own are left as they are."""

    def __init__(self, network: Network, scenarios: Sequence[Scenario]) -> None:
        self._layers: list[nn.Linear] = []
        if not scenarios[0].rule_features:
            return
        parts = (part for part in network.modules() if isinstance(part, Network))
        self._layers = [layer for part in parts for layer in part.input_layers()]
        books = RulebookSet(rulebooks_for(scenarios, worlds=1))
        values = next(network.parameters()).new_tensor(books.rule_values)
        self._columns = slice(network.features - values.shape[1], network.features)
        self._centre = values.mean(0)
        self._gain = (SPREAD / values.std(0, correction=0)).clamp(1, MOST_GAIN)

    @torch.no_grad()
    def initialise(self) -> None:
        """Take newly drawn weights to be those of the scaled features."""
        for layer in self._layers:
            self._unscale(layer, torch.zeros_like(layer.weight[:, self._columns]))

    @contextmanager
    def scaled_step(self) -> Iterator[None]:
        """Within it, the gradients are those of the scaled features, as is any step taken."""
        started = []
        for layer in self._layers:
            if layer.weight.grad is not None and layer.bias.grad is not None:
                gradient = layer.weight.grad[:, self._columns]
                gradient.sub_(layer.bias.grad.outer(self._centre)).mul_(self._gain)
                started.append((layer, layer.weight.detach()[:, self._columns].clone()))
        yield
        for layer, before in started:
            self._unscale(layer, before)

    @torch.no_grad()
    def _unscale(self, layer: nn.Linear, before: Tensor) -> None:
        change = (layer.weight[:, self._columns] - before) * self._gain
        layer.weight[:, self._columns] = before + change
        layer.bias.sub_(change @ self._centre)
