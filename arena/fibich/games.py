"""Playing the experiment's games, on whichever machine they are sent to."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.base import Agent
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.state.seeds import Purpose, derive_seed
from fiefdom.engine.tables.rulebook import rulebook_of

from ..games import LineUp, make_agents, play_to_end
from .design import PLAYERS, Variant, specs

# What is kept of each player, after its rank and outcome: the counts of Fibich's section 4.4.
COUNTS = (
    *("points", "cities_owned", "cities_captured", "cities_lost", "cities_founded"),
    *("attacks_sent", "attacks_received"),
    *("killed_attacking", "killed_defending", "lost_attacking", "lost_defending"),
    *("attackers_trained", "defenders_trained", "conquerors_trained", "upgrades", "downgrades"),
    *("resources_produced", "resources_looted", "resources_lost_to_raids"),
)
RESULT = np.dtype([("rank", "i8"), ("outcome", "f8"), *((name, "i8") for name in COUNTS)])


class ExperimentGame(NamedTuple):
    variant: Variant
    repeat: int
    seed: int
    ending: str
    end_second: int
    players: NDArray[Any]  # a `RESULT` for each player number


class Simulator:
    """A pool's worker. Each player sits in the seat of its number, and seats are placed by lot."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def __call__(self, job: tuple[Variant, Scenario, Sequence[int]]) -> list[ExperimentGame]:
        variant, scenario, repeats = job
        worlds = Worlds(rulebook_of(scenario), 1)  # one at a time, so it stays in the cache
        return [self._play(worlds, variant, repeat) for repeat in repeats]

    def close(self) -> None:
        vars(self).pop("_agents", None)

    @cached_property
    def _agents(self) -> list[Agent]:
        return make_agents(specs())

    def _play(self, worlds: Worlds, variant: Variant, repeat: int) -> ExperimentGame:
        seed = derive_seed(Purpose.EXPERIMENT, self.seed, *variant, repeat)
        play_to_end(worlds, self._agents, [LineUp(seed, range(PLAYERS))])
        world, results = World.within(worlds, 0), np.zeros(PLAYERS, RESULT)
        rows, counters = worlds.table("players")[0, :PLAYERS], world.all_counters()
        results["rank"], results["outcome"] = rows["rank"], rows["outcome"]
        for name in COUNTS:
            results[name] = [counted[name] for counted in counters]
        return ExperimentGame(variant, repeat, seed, str(world.ending), world.second, results)
