"""What every environment says about itself, and refusing the settings that it would ignore."""

from collections.abc import Mapping
from typing import Any, NoReturn

from fiefdom.agents.task import Task
from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.verb import ActionTarget
from fiefdom.engine.game.counters import COUNTER_NAMES
from fiefdom.engine.jit.feature_writer import FeatureGroup

from ..options import EnvOptions

KEYWORDS = frozenset(
    {*EnvOptions.__annotations__, "scenario", "opponents", "allies", "seat", "bots", "mask_in_obs"}
)
_PLAYERS = ("opponents", "allies", "bots")


class EnvAttributes:
    """It also has an attribute for each of `KEYWORDS`, which cannot be set.

    Gymnasium's `set_attr` and `set_wrapper_attr` reach only the attributes that can be read.
    """

    _keywords: dict[str, Any] = {}
    task: Task
    scenarios: tuple[Scenario, ...]  # `scenario_index` is a place in this

    @property
    def scenario(self) -> Scenario:
        """The first that it was given. That of a game is its `world.scenario`."""
        return self.task.scenario

    @scenario.setter
    def scenario(self, scenario: Scenario) -> None:
        refuse_change("scenario")

    @property
    def opponents(self) -> Any:
        """All that it has been given, in order. `info["opponent"]` is a place in this list."""
        return vars(self)["opponents"] if "opponents" in vars(self) else self._opponent_specs()

    @opponents.setter
    def opponents(self, value: Any) -> None:
        _write(self, "opponents", value)

    def _opponent_specs(self) -> list[Any]:
        raise NotImplementedError

    @property
    def counter_names(self) -> tuple[str, ...]:
        """Of `counters()`."""
        return COUNTER_NAMES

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
        return self.task.plane_names

    @property
    def action_names(self) -> tuple[str, ...]:
        return self.task.action_names

    @property
    def action_targets(self) -> tuple[ActionTarget | None, ...]:
        """For each action, the group and slot that it aims at, if any."""
        return self.task.action_targets


def refuse_change(name: str) -> NoReturn:
    advice = "; set_opponents() and hand_over() change who plays" * (name in _PLAYERS)
    raise InputError(f"{name} is fixed once an environment is made: make a new one{advice}")


def _write(env: EnvAttributes, name: str, value: Any) -> None:
    if type(env).__module__.startswith("fiefdom."):
        refuse_change(name)
    vars(env)[name] = value  # a user's subclass may have its own use for the name


def _fixed(name: str) -> property:
    return property(
        lambda env: vars(env).get(name, env._keywords.get(name)),
        lambda env, value: _write(env, name, value),
    )


for _name in KEYWORDS - {"scenario", "opponents"}:
    setattr(EnvAttributes, _name, _fixed(_name))


def start_of(options: Mapping[str, Any] | None, *, only_ours: bool = False) -> Any:
    """The position that the options of a `reset` give, if any. Other options are refused.

    PettingZoo's API wants options that mean nothing here to pass, and so asks `only_ours`.
    """
    for key in options or ():
        if key == "reset_mask":
            raise InputError("reset_mask is for the environments of gymnasium.make_vec")
        if key == "seed":
            raise InputError("the seed is no option: call reset(seed=...)")
        if key in KEYWORDS:
            raise InputError(f"reset() cannot change {key}: give it when you make the environment")
        if key != "world" and not only_ours:
            raise InputError(f"reset() takes no option {key!r:.60}; 'world' gives a position")
    return (options or {}).get("world")
