"""The shipped networks. Each takes a row for each seat, and gives its logits and its value."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from fiefdom.engine.actions.dispatch import WAIT

from .architecture import NetworkNames, SlotGroup, slot_groups
from .compiled import CompiledModel
from .model import MASKED_LOGIT, Arrays

WAIT_ODDS = 4.0  # of waiting at first, against 1 for each other kind of action: saving takes many


class NetworkInputs(NamedTuple):
    """A row for each seat. What a network does not use has no width."""

    features: Tensor
    planes: Tensor  # (row, plane, y, x)
    memory: Tensor  # as its last turn left it, or zeros


class NetworkOutputs(NamedTuple):
    logits: Tensor
    values: Tensor | None
    memory: Tensor


class Network(nn.Module):
    features: int
    actions: int
    map_radius: int | None = None  # of the planes that it sees
    memory_size = 0

    def forward(self, inputs: NetworkInputs, valued: bool = True) -> NetworkOutputs:
        """It need not work out values unless `valued`, and has none if it has no critic."""
        raise NotImplementedError

    def clone(self) -> Self:
        return copy.deepcopy(self)

    def input_layers(self) -> list[nn.Linear]:
        """Those whose first inputs are the features, as they come."""
        return []

    def compiled(self) -> CompiledModel | None:
        """The same for its present weights, if compiled code can do that."""
        return None

    def arrays(self) -> Arrays:
        """A copy of its weights."""
        return {name: one.numpy(force=True).copy() for name, one in self.state_dict().items()}


class Perceptrons(Network):
    """An actor and a critic that share nothing. The actor's layers have numbers for names."""

    def __init__(self, actor: nn.Sequential, critic: nn.Sequential | None) -> None:
        super().__init__()
        for name, layer in actor.named_children():
            self.add_module(name, layer)
        self.critic, self.layers = critic, tuple(actor)
        weights = list(actor.parameters())
        self.features, self.actions = weights[0].shape[1], len(weights[-1])

    def forward(self, inputs: NetworkInputs, valued: bool = True) -> NetworkOutputs:
        logits = inputs.features
        for layer in self.layers:
            logits = layer(logits)
        values = self.critic(inputs.features)[:, 0] if valued and self.critic else None
        return NetworkOutputs(logits, values, inputs.memory)

    def input_layers(self) -> list[nn.Linear]:
        return _first_layers(self.layers, self.critic or ())

    def compiled(self) -> CompiledModel | None:
        return CompiledModel(self.arrays()) if _all_relu(self.layers[1::2]) else None


class SharedTrunk(Network):
    """One stack of layers serves the actor and the critic. Its three other parts are optional."""

    def __init__(
        self,
        names: NetworkNames,
        hidden: Sequence[int],
        activation: type[nn.Module],
        *,
        slot_units: int = 0,
        memory_units: int = 0,
        channels: int = 0,
        map_radius: int,
    ) -> None:
        super().__init__()
        self.features, self.actions = len(names.features), len(names.actions)
        self.map_radius, self.memory_size = map_radius if channels else None, memory_units
        self.map = MapEncoder(len(names.planes), channels, map_radius) if channels else None
        widths = [self.features + (self.map.width if self.map else 0), *hidden]
        self.trunk = stack(widths, activation)
        self.cell = nn.GRUCell(widths[-1], memory_units) if memory_units else None
        width, groups = widths[-1] + memory_units, slot_groups(names) if slot_units else []
        self.actor, self.critic = nn.Linear(width, self.actions), nn.Linear(width, 1)
        self.scorer = SlotScorer(groups, width, slot_units) if groups else None

    def forward(self, inputs: NetworkInputs, valued: bool = True) -> NetworkOutputs:
        features, planes, memory = inputs
        hidden = self.trunk(torch.cat([features, self.map(planes)], 1) if self.map else features)
        if self.cell:
            memory = self.cell(hidden, memory)
            hidden = torch.cat([hidden, memory.to(hidden.dtype)], 1)
        heads = nn.functional.linear(hidden, *self._heads())
        logits, values = torch.split(heads, [self.actions, 1], dim=1)
        if self.scorer:
            logits = self.scorer(features, hidden, logits)
        return NetworkOutputs(logits, values[:, 0] if valued else None, memory)

    def input_layers(self) -> list[nn.Linear]:
        return _first_layers(self.trunk)

    def compiled(self) -> CompiledModel | None:
        if self.map or self.cell or not _all_relu(list(self.trunk)[1::2]):
            return None
        return CompiledModel(self.arrays(), self.scorer.groups if self.scorer else ())

    def _heads(self) -> tuple[Tensor, Tensor]:
        """The actor and the critic as one layer, which saves a sixth of the time to learn."""
        actor, critic = self.actor, self.critic
        return torch.cat([actor.weight, critic.weight]), torch.cat([actor.bias, critic.bias])


class SlotScorer(nn.Module):
    """Adds to the logits of the attacks on each slot. What it learns of one, it knows of all."""

    def __init__(self, groups: Sequence[SlotGroup], context: int, units: int) -> None:
        super().__init__()
        self.groups, (slots, features, actions) = groups, groups[0]
        self.slot = nn.Linear(len(features) // slots, units)
        self.context = nn.Linear(context, units, bias=False)
        self.score = nn.Linear(units, len(actions) // slots, bias=False)

    def forward(self, features: Tensor, hidden: Tensor, logits: Tensor) -> Tensor:
        context = self.context(hidden)[:, None]
        for slots, seen, aimed in self.groups:
            by_slot = features[:, seen.start : seen.stop].reshape(
                len(features), slots, len(seen) // slots
            )
            by_slot = by_slot.contiguous()
            scores = self.score((self.slot(by_slot) + context).relu_()).flatten(1)
            logits = logits + nn.functional.pad(scores, (aimed.start, logits.shape[1] - aimed.stop))
        return logits


class MapEncoder(nn.Sequential):
    """Two convolutions, each of which halves the planes' side."""

    def __init__(self, planes: int, channels: int, radius: int) -> None:
        halving = (nn.Conv2d(before, channels, 3, 2, 1) for before in (planes, channels))
        super().__init__(next(halving), nn.ReLU(), next(halving), nn.ReLU(), nn.Flatten())
        self.width = channels * (radius // 2 + 1) ** 2


def stack(
    widths: Sequence[int], activation: type[nn.Module], *, head: bool = False
) -> nn.Sequential:
    """Linear layers from each width to the next, with an activation after each but a `head`."""
    pairs = ((nn.Linear(before, after), activation()) for before, after in pairwise(widths))
    layers = [layer for pair in pairs for layer in pair]
    return nn.Sequential(*layers[: -1 if head else None])


@torch.no_grad()
def initialise(network: Perceptrons | SharedTrunk, actions: Sequence[str]) -> None:
    """Orthogonal weights. Each kind of action is as likely as another, and waiting likelier."""
    if isinstance(network, Perceptrons):
        assert network.critic is not None
        actor, critic = network.layers[-1], network.critic[-1]
        gains = {actor: 0.01, critic: 0.1}
    else:
        actor, scorer = network.actor, network.scorer
        gains = {actor: 0.01, network.critic: 0.1}
        gains |= {scorer.score: 0.01, scorer.context: 1} if scorer else {}
    for layer in network.modules():
        if isinstance(layer, nn.Linear | nn.Conv2d):
            nn.init.orthogonal_(layer.weight, gains.get(layer, 2**0.5))
            if layer.bias is not None:
                layer.bias.zero_()
    verbs = [name.partition(":")[0] for name in actions]
    counts = Counter(verbs)
    odds = torch.tensor([1 / counts[verb] for verb in verbs])
    odds[WAIT] = WAIT_ODDS
    actor.get_parameter("bias").copy_(odds.log())


def masked_log_softmax(logits: Tensor, masks: Tensor) -> Tensor:
    """Log probabilities, by row and action, that give nothing to actions whose mask is 0."""
    return torch.where(masks.bool(), logits, MASKED_LOGIT).log_softmax(-1)


def _first_layers(*stacks: Iterable[nn.Module]) -> list[nn.Linear]:
    return [layer for one in stacks for layer in islice(one, 1) if isinstance(layer, nn.Linear)]


def _all_relu(activations: Sequence[nn.Module]) -> bool:
    return all(isinstance(one, nn.ReLU) for one in activations)
