"""What a run is to do, and how far it has got."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from fiefdom.agents.policies.policy import Policy
from fiefdom.arena.games import MAX_GAMES, finite_rulebook
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import Scenarios, load_scenarios
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.base import Number, Settings, Whole, validate
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.state.seeds import SEED_RANGE, Purpose, check_seed, derive_seed
from fiefdom.envs.single_agent import team_size

from .settings import (
    Count,
    PPOSettings,
    PresetLike,
    load_settings,
    split_overrides,
    usual_preset,
)

DEFAULT_SCENARIO = "duel"
DEFAULT_MINUTES = 5

Tally = Annotated[Whole, Field(ge=0)]


class Counters(Settings):
    """Totals over all of a run's starts."""

    steps: Tally = 0
    episodes: Tally = 0
    updates: Tally = 0
    seconds: Annotated[Number, Field(ge=0)] = 0.0
    starts: Tally = 0

    def plus(self, **gains: float) -> Self:
        totals = {name: getattr(self, name) + gain for name, gain in gains.items()}
        return self.model_copy(update=totals)


class Budget(Settings):
    """How long the whole run is, counting what was done before any resume."""

    minutes: Annotated[Number, Field(gt=0)] | None = None
    steps: Count | None = None

    def spent(self, counters: Counters) -> float:
        """The share of the budget that is used up, from 0 to 1."""
        if self.minutes:
            return min(1.0, counters.seconds / 60 / self.minutes)
        return min(1.0, counters.steps / (self.steps or 1))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.minutes is None) == (self.steps is None):
            raise ValueError("give either minutes or steps, and not both")
        return self


class Plan(Settings):
    """All that is needed to start a run, or to go on with it."""

    scenario: Scenario
    further_scenarios: list[Scenario] = []  # each game is drawn from these and the first
    opponents: Annotated[list[str], Field(min_length=1)]  # agent specs
    usual_opponents: bool = False  # none was named, so each scenario is played against its own
    allies: list[str] = []  # without them, the learner plays its whole team
    self_play: bool = False
    init: str | None = None  # the spec of the policy that it started from
    imitate: str | None = None  # the teacher's spec
    seed: Annotated[Tally, Field(lt=SEED_RANGE)]
    budget: Budget
    ppo: PPOSettings
    device: str = "cpu"
    games: Annotated[Count, Field(le=MAX_GAMES)] = 400  # of the final evaluation

    @property
    def scenarios(self) -> list[Scenario]:
        return [self.scenario, *self.further_scenarios]

    def seed_of_start(self, start: int) -> int:
        """Each start of a run has its own seed, so that a resumed run plays new games."""
        return derive_seed(Purpose.PLAY, self.seed, start)


def make_plan(
    earlier: Plan | None,
    *,
    scenarios: list[Scenario],
    opponents: list[str],
    usual_opponents: bool,
    allies: list[str],
    self_play: bool | None,
    init: Policy | None,
    imitate: str | None,
    minutes: float | None,
    steps: int | None,
    seed: int | None,
    preset: PresetLike | None,
    overrides: Overrides | None,
    device: str | None,
    games: int | None,
) -> Plan:
    """What is None comes from the `earlier` plan of a run that resumes, or else is the default."""
    for_ppo = split_overrides(overrides)[1]
    base = earlier.ppo if earlier else usual_preset(scenarios[0])
    inherited = _inheritance(init) if init else None
    ppo = load_settings(base, preset, inherited, overrides=for_ppo)
    if inherited and ppo.network.model_dump() != inherited["network"]:
        raise InputError("the network comes from the --init policy; leave ppo.network out")
    fields: dict[str, Any] = dict(earlier) if earlier else {"seed": 0}
    fields |= {"scenario": scenarios[0], "further_scenarios": scenarios[1:]}
    fields |= {"opponents": opponents, "usual_opponents": usual_opponents, "allies": allies}
    fields["ppo"] = ppo if allies else _in_whole_teams(ppo, team_size(scenarios))
    options = {"device": device, "games": games, "self_play": self_play, "imitate": imitate}
    options |= {"init": init.name if init else None}
    fields |= {key: value for key, value in options.items() if value is not None}
    if seed is not None:
        fields["seed"] = check_seed(seed)
    if minutes is not None or steps is not None:
        fields["budget"] = validate(Budget, {"minutes": minutes, "steps": steps}, "training")
    plan = validate(Plan, {"budget": {"minutes": DEFAULT_MINUTES}} | fields, "training")
    if earlier:
        _refuse_changes(earlier, plan)
    return plan


def scenarios_of(
    earlier: Plan | None, scenarios: Scenarios | None, overrides: Overrides | None
) -> list[Scenario]:
    """Each is sure to end."""
    if scenarios is None:
        scenarios = earlier.scenarios if earlier else DEFAULT_SCENARIO
    loaded = load_scenarios(scenarios, split_overrides(overrides)[0])
    return [finite_rulebook(one, None).scenario for one in loaded]


def _in_whole_teams(ppo: PPOSettings, size: int) -> PPOSettings:
    return ppo.model_copy(update={"num_envs": max(size, ppo.num_envs - ppo.num_envs % size)})


def _inheritance(init: Policy) -> dict[str, Any]:
    """The settings that come with a policy's weights."""
    assert init.header
    return {"network": init.header.architecture.model_dump(), "forbid": init.header.forbid}


def _refuse_changes(earlier: Plan, plan: Plan) -> None:
    for (what, before), after in zip(_fixed(earlier).items(), _fixed(plan).values(), strict=True):
        if before != after:
            raise InputError(
                f"cannot resume with another {what}: the run has {before}, not {after}; "
                "leave it out to keep the run's"
            )


def _fixed(plan: Plan) -> dict[str, object]:
    """What a resume may not change."""
    return {
        "scenario": f"digest {', '.join(one.digest for one in plan.scenarios)}",
        "seed": plan.seed,
        "network": plan.ppo.network.model_dump(),
        "--self-play": plan.self_play,
        "--init": plan.init,
        "--imitate": plan.imitate,
    }
