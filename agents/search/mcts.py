"""Monte Carlo tree search, over plans and not states, so that one tree serves every imagined world.

A node is a plan. Its first visits try it in each imagined world in turn, and later ones go to a
child, by upper confidence bound. The bot picks every move of a plan itself, so a node is worth as
much as the best plan at or below it that has been tried in all the worlds.
"""

import math
from dataclasses import dataclass, field, replace
from random import Random
from typing import Annotated

from pydantic import Field

from fiefdom.configs.schema.base import Number

from .bot import SearchBot
from .model import ForwardModel
from .moves import SCRIPT, Plan
from .parameters import SearchParameters


class MctsParameters(SearchParameters):
    exploration: Annotated[Number, Field(ge=0, le=100)] = 1.0


class MctsBot(SearchBot):
    """Monte Carlo tree search over moves, in imagined worlds, with scripted rollouts."""

    Parameters = MctsParameters

    def search(self, model: ForwardModel, rest: Plan, rng: Random) -> Plan:
        tree = Tree(model, self.parameters.exploration)
        while model.steps_left > 0 and not tree.root.exhausted:
            tree.visit(tree.root)
        return max(tree.root.children, key=tree.promise, default=tree.root).plan


@dataclass
class PlanNode:
    plan: Plan
    visits: int = 0
    value: float = 0.0  # a mean gain over the script
    exhausted: bool = False  # nothing is left to try at or below it
    children: list["PlanNode"] = field(default_factory=list)


class Tree:
    def __init__(self, model: ForwardModel, exploration: float) -> None:
        self.model, self.exploration = model, exploration
        self.root = PlanNode((), visits=model.samples)
        self.rollouts, self.spread = 0, 0.0  # the mean size of a gain, which scales the bound

    def visit(self, node: PlanNode) -> None:
        if node.visits < self.model.samples:
            self._roll_out(node)
        else:
            self._descend(node)
        node.visits += 1

    def promise(self, node: PlanNode) -> float:
        """Its value, with no gain counted for the worlds in which it is yet to be tried."""
        return node.value * min(1, node.visits / self.model.samples)

    def _roll_out(self, node: PlanNode) -> None:
        gain = self.model.gain(node.plan, node.visits)
        self.rollouts += 1
        self.spread += (abs(gain) - self.spread) / self.rollouts
        node.value += (gain - node.value) / (node.visits + 1)
        last = node.visits + 1 == self.model.samples
        node.exhausted = last and len(node.plan) == self.model.depth

    def _descend(self, node: PlanNode) -> None:
        node.children = node.children or self._expand(node)
        if unfinished := [child for child in node.children if not child.exhausted]:
            doubt = self.exploration * self.spread * math.sqrt(math.log(node.visits))
            child = max(unfinished, key=lambda child: _bound(child, doubt))
            self.visit(child)
            if child.visits >= self.model.samples:
                node.value = max(node.value, child.value)
        node.exhausted = not unfinished

    def _expand(self, node: PlanNode) -> list[PlanNode]:
        """To leave the next stride to the script is the node's own plan, which has been tried."""
        deepest = len(node.plan) + 1 == self.model.depth
        same = replace(node, plan=(*node.plan, SCRIPT), exhausted=deepest, children=[])
        return [same, *(PlanNode(node.plan + sequel) for sequel in self.model.sequels(node.plan))]


def _bound(node: PlanNode, doubt: float) -> float:
    return node.value + doubt / math.sqrt(node.visits) if node.visits else math.inf
