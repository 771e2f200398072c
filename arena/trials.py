"""A few steps of play, to find out whether an agent works at all."""

from dataclasses import dataclass
from typing import Any

from fiefdom.agents.seating import Seating
from fiefdom.agents.specs import AgentLike, make_agent
from fiefdom.configs.loader import ScenarioLike, load_scenario
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.base import Settings
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.tables.rulebook import rulebook_of

TRIAL_STEPS = 50


@dataclass(frozen=True)
class Trial:
    agent: str
    label: str
    parameters: dict[str, Any]  # all of a shipped bot's, with the defaults filled in
    scenario: str
    steps: int
    illegal_actions: int


def try_out(
    spec: AgentLike, scenario: ScenarioLike = "duel", overrides: Overrides | None = None
) -> Trial:
    """Open one game with the agent in every seat. Raises `InputError` if it cannot play."""
    agent, loaded = make_agent(spec), load_scenario(scenario, overrides)
    worlds = Worlds(rulebook_of(loaded), 1)
    seating = Seating(worlds, [agent])
    seating.start([0], [0], 0)
    seating.play_out(TRIAL_STEPS * loaded.step_seconds)
    parameters = getattr(agent, "parameters", None)
    return Trial(
        agent=agent.name,
        label=agent.label,
        parameters=parameters.model_dump() if isinstance(parameters, Settings) else {},
        scenario=loaded.name,
        steps=World.within(worlds, 0).second // loaded.step_seconds,
        illegal_actions=int(worlds.table("seats")["illegal_actions"].sum()),
    )
