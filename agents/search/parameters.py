"""The parameters that the search bots share."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from fiefdom.configs.schema.base import Settings, Whole
from fiefdom.configs.schema.scenario import Scenario

Script = Annotated[
    Literal["idle", "random", "rule", "rusher", "boomer", "turtle", "veteran"],
    BeforeValidator(lambda name: str(name).removesuffix("-v0")),
]
Steps = Annotated[Whole, Field(ge=1, le=10_000)]
Samples = Annotated[Whole, Field(ge=1, le=64)]
LONGEST_STRIDE = 16
FEWEST_STRIDES = 30  # in a game


class SearchParameters(Settings):
    budget: Annotated[Whole, Field(ge=1, le=10**7)] = 10_000  # forward steps for each search
    horizon: Steps = 100
    stride: Steps | None = None
    samples: Samples = 4
    script: Script = "rule"
    rivals: Script = "rule"

    def stride_in(self, scenario: Scenario) -> int:
        steps = scenario.ending.steps or LONGEST_STRIDE * FEWEST_STRIDES
        return self.stride or max(1, min(LONGEST_STRIDE, self.horizon, steps // FEWEST_STRIDES))
