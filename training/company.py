"""Who else is in the learner's games."""

from typing import NamedTuple

from fiefdom.agents.base import Agent
from fiefdom.agents.specs import AgentLike, usual_opponents
from fiefdom.arena.games import as_list, make_agents
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.envs.sides import SELF

from .plan import Plan


class Company(NamedTuple):
    opponents: list[Agent]
    usual: bool  # they are the scenarios' own
    allies: list[Agent]  # none if the learner plays its whole team


def company_of(
    opponents: AgentLike | None,
    allies: AgentLike | None,
    earlier: Plan | None,
    scenarios: list[Scenario],
) -> Company:
    """What is None is as in the `earlier` plan of a run that resumes, or else the default."""
    usual = opponents is None and (earlier is None or earlier.usual_opponents)
    if usual:
        opponents = list(dict.fromkeys(spec for one in scenarios for spec in usual_opponents(one)))
    elif earlier and opponents is None:
        opponents = earlier.opponents
    if allies is None:
        allies = (earlier and earlier.allies) or SELF
    friends = [] if as_list(allies) == [SELF] else make_agents(allies)
    return Company(make_agents(opponents), usual, friends)
