"""The settings that every environment takes."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypedDict

from numpy.typing import ArrayLike
from pydantic import Field

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.limits import MAX_PLANE_RADIUS
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.base import Number, Settings, Whole

from .steps import Transition

MAX_WORLDS = 2**20
MAX_THREADS = 256
MAX_CYCLES = 2**62
Reward = Literal["shaped", "outcome"]
RewardLike = Reward | Mapping[str, float] | Callable[[Transition], ArrayLike]
OnIllegal = Literal["wait", "raise"]
Observation = Literal["vector", "map"]
Specs = AgentLike | list[AgentLike] | None


class EnvOptions(TypedDict, total=False):
    """The keywords that adapters pass on to `BatchEnv`, where each is described."""

    overrides: Overrides | None
    observation: Observation
    map_radius: int
    rule_features: bool | None
    reward: RewardLike
    shaping_gamma: float | None
    on_illegal: OnIllegal
    max_cycles: int | None
    threads: int
    journal: bool
    record: str | Path | None
    record_worlds: Sequence[int]


class AdapterOptions(EnvOptions, total=False):
    """Those, and the keywords of the adapters themselves."""

    mask_in_obs: bool
    render_mode: str | None


class SingleAgentOptions(AdapterOptions, total=False):
    """Those, and the keywords that are passed on to `SingleAgentBatch`."""

    allies: Specs
    seat: int | None


class BatchSettings(Settings):
    num_worlds: Annotated[Whole, Field(ge=1, le=MAX_WORLDS)]
    threads: Annotated[Whole, Field(ge=1, le=MAX_THREADS)]
    shaping_gamma: Annotated[Number, Field(gt=0, le=1)] | None
    on_illegal: OnIllegal
    max_cycles: Annotated[Whole, Field(ge=1, le=MAX_CYCLES)] | None
    rule_features: bool | None
    observation: Observation
    map_radius: Annotated[Whole, Field(ge=1, le=MAX_PLANE_RADIUS)]
