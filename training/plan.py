"""What a run is to do, and how far it has got."""

from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from fiefdom.agents.base import Agent
from fiefdom.agents.policies.policy import Policy
from fiefdom.agents.specs import AgentLike, usual_opponents
from fiefdom.arena.calls import MAX_GAMES, as_list
from fiefdom.arena.games import finite_rulebook, make_agents
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import Scenarios, load_scenarios
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.base import Number, Settings, Whole, validate
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.state.seeds import SEED_RANGE, check_seed
from fiefdom.envs.sides import SELF
from fiefdom.envs.single_agent import team_size

from .settings import Count, PPOSettings, PresetLike, load_settings, split_overrides, usual_preset

DEFAULT_SCENARIO = "duel"
DEFAULT_MINUTES = 5

NonNegative = Annotated[Whole, Field(ge=0)]


class RunTotals(Settings):
    """Totals over all of a run's starts."""

    steps: NonNegative = 0
    episodes: NonNegative = 0
    updates: NonNegative = 0
    seconds: Annotated[Number, Field(ge=0)] = 0.0
    starts: NonNegative = 0

    def plus(self, **gains: float) -> Self:
        totals = {name: getattr(self, name) + gain for name, gain in gains.items()}
        return self.model_copy(update=totals)


class Budget(Settings):
    """How long the whole run is, counting what was done before any resume."""

    minutes: Annotated[Number, Field(gt=0)] | None = None
    steps: Count | None = None

    def spent(self, counters: RunTotals) -> float:
        """The share of the budget that is used up, from 0 to 1."""
        if self.minutes:
            return min(1.0, counters.seconds / 60 / self.minutes)
        return min(1.0, counters.steps / (self.steps or 1))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.minutes is None) == (self.steps is None):
            raise ValueError("give either minutes or steps, and not both")
        return self


class RunPlan(Settings):
    """All that is needed to start a run, or to go on with it."""

    scenario: Scenario
    further_scenarios: list[Scenario] = []  # each game is drawn from these and the first
    opponents: Annotated[list[str], Field(min_length=1)]  # agent specs
    usual_opponents: bool = False  # none was named, so each scenario is played against its own
    allies: list[str] = []  # without them, the learner plays its whole team
    self_play: bool = False
    init: str | None = None  # the spec of the policy that it started from
    imitate: str | None = None  # the teacher's spec
    seed: Annotated[NonNegative, Field(lt=SEED_RANGE)]
    budget: Budget
    ppo: PPOSettings
    device: str = "cpu"
    games: Annotated[Count, Field(le=MAX_GAMES)] = 400  # of the final evaluation

    @property
    def scenarios(self) -> list[Scenario]:
        return [self.scenario, *self.further_scenarios]


class Others(NamedTuple):
    """Who else is in the learner's games."""

    opponents: list[Agent]
    usual: bool  # they are the scenarios' own
    allies: list[Agent]  # none if the learner plays its whole team


def other_agents(
    opponents: AgentLike | None,
    allies: AgentLike | None,
    earlier: RunPlan | None,
    scenarios: list[Scenario],
) -> Others:
    """What is None is as in the `earlier` plan of a run that resumes, or else the default."""
    usual = opponents is None and (earlier is None or earlier.usual_opponents)
    if usual:
        opponents = list(dict.fromkeys(spec for one in scenarios for spec in usual_opponents(one)))
    elif earlier and opponents is None:
        opponents = earlier.opponents
    if allies is None:
        allies = (earlier and earlier.allies) or SELF
    friends = [] if as_list(allies) == [SELF] else make_agents(allies)
    return Others(make_agents(opponents), usual, friends)


def make_plan(
    earlier: RunPlan | None,
    scenarios: list[Scenario],
    others: Others,
    init: Policy | None,
    preset: PresetLike | None,
    overrides: Overrides | None,
    **given: Any,
) -> RunPlan:
    """`given` has the plan's other fields, and the budget's.

    What is None comes from the `earlier` plan of a run that resumes, or else is the default.
    """
    for_ppo = split_overrides(overrides)[1]
    base = earlier.ppo if earlier else usual_preset(scenarios[0])
    inherited = None
    if init and init.header:  # some settings come with a policy's weights
        inherited = {"network": init.header.architecture.model_dump(), "forbid": init.header.forbid}
    ppo = load_settings(base, preset, inherited, overrides=for_ppo)
    if inherited and ppo.network.model_dump() != inherited["network"]:
        raise InputError("the network comes from the --init policy; leave ppo.network out")
    given = {key: value for key, value in given.items() if value is not None}
    if "seed" in given:
        given["seed"] = check_seed(given["seed"])
    if budget := {key: given.pop(key) for key in Budget.model_fields if key in given}:
        given["budget"] = validate(Budget, budget, "training")
    given |= {"init": init.name} if init else {}
    given |= {"scenario": scenarios[0], "further_scenarios": scenarios[1:]}
    given["opponents"] = [agent.name for agent in others.opponents]
    given |= {"usual_opponents": others.usual, "allies": [agent.name for agent in others.allies]}
    given["ppo"] = ppo if others.allies else _in_whole_teams(ppo, team_size(scenarios))
    defaults = dict(earlier) if earlier else {"seed": 0, "budget": {"minutes": DEFAULT_MINUTES}}
    plan = validate(RunPlan, defaults | given, "training")
    for what, before in _fixed(earlier).items() if earlier else ():
        if before != (after := _fixed(plan)[what]):
            raise InputError(
                f"cannot resume with another {what}: the run has {before}, not {after}; "
                "leave it out to keep the run's"
            )
    return plan


def scenarios_of(
    earlier: RunPlan | None, scenarios: Scenarios | None, overrides: Overrides | None
) -> list[Scenario]:
    """Each is sure to end."""
    if scenarios is None:
        scenarios = earlier.scenarios if earlier else DEFAULT_SCENARIO
    loaded = load_scenarios(scenarios, split_overrides(overrides)[0])
    return [finite_rulebook(one, None).scenario for one in loaded]


def _in_whole_teams(ppo: PPOSettings, size: int) -> PPOSettings:
    return ppo.model_copy(update={"num_envs": max(size, ppo.num_envs - ppo.num_envs % size)})


def _fixed(plan: RunPlan) -> dict[str, object]:
    """What a resume may not change."""
    return {
        "scenario": f"digest {', '.join(one.digest for one in plan.scenarios)}",
        "seed": plan.seed,
        "network": plan.ppo.network.model_dump(),
        "--self-play": plan.self_play,
        "--init": plan.init,
        "--imitate": plan.imitate,
    }
