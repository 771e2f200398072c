"""What every environment says about itself."""

from fiefdom.agents.task import Task
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.verb import ActionTarget
from fiefdom.engine.features.planes import plane_names
from fiefdom.engine.jit.feature_writer import FeatureGroup

from .fixed import FixedKeywords, refuse_change


class Described(FixedKeywords):
    task: Task
    scenarios: tuple[Scenario, ...]  # `scenario_index` is a place in this

    @property
    def scenario(self) -> Scenario:
        """The first of `scenarios`. That of a game is its `world.scenario`."""
        return self.task.scenario

    @scenario.setter
    def scenario(self, scenario: Scenario) -> None:
        refuse_change("scenario")

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.task.feature_names

    @property
    def feature_groups(self) -> dict[str, FeatureGroup]:
        """The slice, slots and width of each group. A slot's first feature is `present`."""
        return self.task.feature_groups

    @property
    def plane_names(self) -> tuple[str, ...]:
        """Of the map that `observation="map"` adds."""
        return plane_names(self.scenario)

    @property
    def action_names(self) -> tuple[str, ...]:
        return self.task.action_names

    @property
    def action_targets(self) -> tuple[ActionTarget | None, ...]:
        """For each action, the group and slot that it aims at, if any."""
        return self.task.action_targets
