"""PPO's settings, and where they come from: a preset, then `ppo.key` overrides."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from fiefdom.agents.policies.architecture import Architecture
from fiefdom.configs.catalogue import shipped
from fiefdom.configs.errors import ConfigError
from fiefdom.configs.loader import MODIFIED, layers_of
from fiefdom.configs.parsing.layers import Overrides, override_layers, resolve
from fiefdom.configs.schema.base import Description, Fraction, Number, Settings, Whole, count_or
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.envs.options import MAX_THREADS, MAX_WORLDS, Reward
from fiefdom.envs.sides import count_sides

BASE_PRESET = "duel"
CROWD, CROWD_PRESET = 6, "skirmish"  # the fewest sides that it serves
MAX_STEPS = 2**20  # of each seat, between updates
MAX_POOL = 200

Count = Annotated[Whole, Field(ge=1)]
Rate = Annotated[Number, Field(gt=0, le=1)]
Weight = Annotated[Number, Field(ge=0)]


class PoolSettings(Settings):
    share: Fraction
    majority_share: Fraction
    size: Annotated[Count, Field(le=MAX_POOL)]
    live: Count
    snapshot_steps: Count
    exploiter_share: Fraction
    exploiter_steps: Count


class InitSettings(Settings):
    schedule_start: Fraction
    warm_up_steps: Annotated[Whole, Field(ge=0)]


class AnchorSettings(Settings):
    weight: Weight
    after_steps: Count | None


class ImitationSettings(Settings):
    cloning_steps: Annotated[Whole, Field(ge=0)]
    learning_rate: Rate
    tether: Weight
    tether_steps: Annotated[Whole, Field(ge=0)]
    budget_share: Rate | None
    schedule_end: Fraction

    def steps_at(self, steps: int, spent: float) -> int:
        """How far the imitation has got, which is further than the run if it must be hurried."""
        whole = self.cloning_steps + self.tether_steps
        return max(steps, int(whole * spent / self.budget_share)) if self.budget_share else steps

    def share_done(self, steps: int) -> float:
        whole = self.cloning_steps + self.tether_steps
        return steps / whole if steps < whole else 1

    def guided_share(self, steps: int) -> float:
        """Of the games, those that the teacher plays. None is left halfway through the cloning."""
        return max(0.0, 1 - 2 * steps / self.cloning_steps) if self.cloning_steps else 0.0

    def tether_at(self, steps: int) -> float:
        return self.tether * (1 - max(0, steps - self.cloning_steps) / max(1, self.tether_steps))


class PPOSettings(Settings):
    """`configs/presets/duel-v0.yaml` gives each of these a value, and says what it does."""

    name: str = "custom"
    description: Description = ""
    network: Architecture
    num_envs: Annotated[int | str, count_or("auto", most=MAX_WORLDS)]
    learner_seats: Annotated[int | str, count_or("auto", most=MAX_WORLDS)]
    n_steps: Annotated[Whole, Field(ge=2, le=MAX_STEPS)]
    batch_size: Annotated[Whole, Field(ge=2)]
    n_epochs: Count
    advantage_share: Rate
    sequence_steps: Annotated[Count, Field(le=1024)]
    precision: Literal["auto", "float32", "bfloat16"]
    optimizer: Literal["muon", "adam"]
    learning_rate: Rate
    final_learning_share: Fraction
    gamma: Rate
    gae_lambda: Fraction
    clip_range: Rate
    ent_coef: Weight
    final_entropy_share: Fraction
    vf_coef: Weight
    max_grad_norm: Annotated[Number, Field(gt=0)]
    reward: Reward
    growth_weight: Weight
    final_growth_share: Fraction
    aggression: Weight
    team_spirit: Weight
    forbid: list[str]
    average_rate: Rate
    checks: Annotated[Whole, Field(ge=0)]
    pool: PoolSettings
    init: InitSettings
    anchor: AnchorSettings
    imitation: ImitationSettings
    threads: Annotated[Count, Field(le=MAX_THREADS)]
    checkpoint_seconds: Weight


PresetLike = str | Path | Mapping[str, Any] | PPOSettings


def usual_preset(scenario: Scenario) -> str:
    """The shipped preset that has the scenario's name, or else one for its number of sides."""
    name = scenario.name.removesuffix(MODIFIED)
    if name in shipped("preset"):
        return name
    return CROWD_PRESET if count_sides(scenario) >= CROWD else BASE_PRESET


def load_settings(*presets: PresetLike | None, overrides: Overrides | None = None) -> PPOSettings:
    """The base preset, changed by each of `presets` in turn and then by `overrides`."""
    given = [preset for preset in (BASE_PRESET, *presets) if preset is not None]
    layers = [layer for preset in given for layer in layers_of("preset", preset)]
    return resolve(PPOSettings, layers + override_layers("preset", overrides))


def split_overrides(overrides: Overrides | None) -> tuple[Overrides, Overrides]:
    """Those for the scenario; and those for PPO, without their "ppo."."""
    given = dict(overrides or {})
    if "ppo" in given:
        raise ConfigError("override: ppo: name one setting, as in ppo.gamma=0.99")
    keys = [key for key in given if str(key).startswith("ppo.")]
    for_ppo = {key.removeprefix("ppo."): given.pop(key) for key in keys}
    return given, for_ppo
