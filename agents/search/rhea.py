"""Rolling-horizon evolution: a few whole plans are bred, and the best one's first move is made."""

from random import Random
from typing import Annotated

from pydantic import Field

from fiefdom.configs.schema.base import Whole

from .bot import SearchBot
from .model import ForwardModel
from .moves import SCRIPT, Plan
from .parameters import Samples, SearchParameters

LATER = 0.4  # the chance that a mutation falls one more move into the plan


class RheaParameters(SearchParameters):
    samples: Samples = 2
    population: Annotated[Whole, Field(ge=1, le=1000)] = 6


class RheaBot(SearchBot):
    """Rolling-horizon evolution: breeds plans of several moves in imagined worlds."""

    Parameters = RheaParameters

    def search(self, model: ForwardModel, rest: Plan, rng: Random) -> Plan:
        """It starts from the script's own play, and from what is left of the last search's best."""
        scripted, genes = (SCRIPT,) * model.depth, [(SCRIPT,), *model.sequels(())]
        fitness, child = {scripted: 0.0}, (rest + scripted)[: model.depth]
        while True:
            if child in fitness:
                model.steps_left -= 1  # in case nothing new can be bred
            else:
                fitness[child] = sum(model.gain(child, sample) for sample in range(model.samples))
            elite = sorted(fitness, key=lambda plan: -fitness[plan])[: self.parameters.population]
            if model.steps_left <= 0:
                return elite[0]
            child = _breed(elite, genes, rng)


def _breed(elite: list[Plan], genes: list[Plan], rng: Random) -> Plan:
    """Cross the winners of two tournaments, and write a gene over the child, most often early."""
    first, second = (elite[min(rng.choices(range(len(elite)), k=2))] for _ in range(2))
    cut, place = rng.randrange(len(first)), 0
    while place + 1 < len(first) and rng.random() < LATER:
        place += 1
    child, gene = first[:cut] + second[cut:], rng.choice(genes)
    return (child[:place] + gene + child[place + len(gene) :])[: len(first)]
