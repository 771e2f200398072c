"""What a run is to do, and how far it has got."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from fiefdom.agents.policies.files import UNRECORDED, Experience, PolicyHeader, header_for
from fiefdom.agents.spec_syntax import parse_spec
from fiefdom.agents.task import Task
from fiefdom.arena.calls import MAX_GAMES
from fiefdom.arena.games import finite_rulebook
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import Scenarios, load_scenarios
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.base import Number, Settings, Whole, validate
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.state.seeds import SEED_RANGE, check_seed

from .settings import Count, PPOSettings, split_overrides

DEFAULT_SCENARIO = "duel"
DEFAULT_MINUTES = 5
DEFAULT_GAMES = 400  # of the final evaluation
EVALUATED_SEATS = 51_200  # in all those games, which are fewer in a larger world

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
    opponents: list[str]  # agent specs. Self-play needs none
    usual_opponents: bool = False  # none was named, so each scenario has its own
    allies: list[str] = []  # without them, the learner plays its whole team
    self_play: bool = False
    init: str | None = None  # the spec of the policy that it started from
    imitate: str | list[str] | None = None  # the spec of its teacher, or those of several
    experience: Experience = UNRECORDED  # over all its starts
    seed: Annotated[NonNegative, Field(lt=SEED_RANGE)]
    budget: Budget
    ppo: PPOSettings
    device: str = "cpu"
    games: Annotated[Count, Field(le=MAX_GAMES)] = DEFAULT_GAMES  # of the final evaluation

    @property
    def scenarios(self) -> list[Scenario]:
        return [self.scenario, *self.further_scenarios]


def make_plan(
    earlier: RunPlan | None,
    scenarios: list[Scenario],
    ppo: PPOSettings,
    **given: Any,
) -> RunPlan:
    """`given` has the plan's other fields, and the budget's.

    What is None comes from the `earlier` plan of a run that resumes, or else is the default.
    """
    given = {key: value for key, value in given.items() if value is not None}
    if "seed" in given:
        given["seed"] = check_seed(given["seed"])
    if budget := {key: given.pop(key) for key in Budget.model_fields if key in given}:
        given["budget"] = validate(Budget, budget, "training")
    given |= {"scenario": scenarios[0], "further_scenarios": scenarios[1:], "ppo": ppo}
    games = min(DEFAULT_GAMES, EVALUATED_SEATS // scenarios[0].players)
    defaults = {"seed": 0, "budget": {"minutes": DEFAULT_MINUTES}, "games": max(1, games)}
    plan = validate(RunPlan, dict(earlier or defaults) | given, "training")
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


def policy_header(plan: RunPlan, task: Task, steps: int) -> PolicyHeader:
    """That of the policy which a run has after so many steps."""
    training = plan.model_dump(mode="json", exclude={"scenario", "experience"})  # in the header
    training |= {"steps": steps, "further_scenarios": [one.name for one in plan.further_scenarios]}
    return header_for(task, plan.ppo.network, plan.ppo.forbid, training, plan.experience)


def _fixed(plan: RunPlan) -> dict[str, object]:
    """What a resume may not change. The file of a user's network may move."""
    network = plan.ppo.network.model_dump()
    network["module"] = network["module"] and parse_spec(network["module"]).options
    return {
        "scenario": f"digest {', '.join(one.digest for one in plan.scenarios)}",
        "seed": plan.seed,
        **{f"network's {key}": value for key, value in network.items()},
        "--self-play": plan.self_play,
        "--init": plan.init,
        "--imitate": plan.imitate,
    }
