"""The agent that a spec stands for."""

from pathlib import Path
from typing import Any

from fiefdom.configs.catalogue import shipped_policies, versioned
from fiefdom.configs.errors import (
    ConfigError,
    InputError,
    KeyPath,
    fault_line,
    unknown,
)
from fiefdom.configs.schema.base import validate
from fiefdom.configs.schema.scenario import Scenario

from .base import Agent
from .shipped import SHIPPED, shipped_bot, shipped_names
from .spec_syntax import Spec, read_spec
from .users.agent import UserAgent
from .users.modules import ImportedAgent, is_importable

AgentLike = Any  # a spec, a path, an `Agent`, or a user's class or instance


def make_agent(spec: AgentLike) -> Agent:
    """The agent that a spec names. An agent, or a user's class or instance, is accepted too.

    The source is a shipped bot, a run folder, a policy file, a Stable-Baselines3 zip, a Python
    file, a folder with an `agent.py`, or an importable module.
    """
    if isinstance(spec, Agent):
        return spec
    if not isinstance(spec, str | Path):
        return UserAgent(spec, {})
    parts, shipped = read_spec(spec)
    if shipped:
        _refuse_class(parts)
    make = _make_bot if versioned(parts.source) in SHIPPED else _make_shipped_policy
    agent = make(parts) if shipped else _make_from_files(parts)
    agent.name = parts.describe(versioned(parts.source) if shipped else parts.source)
    agent.label = parts.label or parts.describe(parts.source)
    return agent


def usual_opponents(scenario: Scenario) -> list[str]:
    """Those of `learner.opponents`."""
    for index, spec in enumerate(scenario.learner.opponents):
        _bot_in_scenario(spec, scenario, ("learner", "opponents", index))
    return list(scenario.learner.opponents)


def caretaker_of(scenario: Scenario) -> Agent | None:
    """The bot that takes over from inactive players."""
    spec = scenario.inactivity.caretaker if scenario.inactivity else None
    return None if spec is None else _bot_in_scenario(spec, scenario, ("inactivity", "caretaker"))


def _bot_in_scenario(spec: str, scenario: Scenario, key: KeyPath) -> Agent:
    """A scenario names only shipped bots, so that opening a file runs no code."""
    try:
        parts, shipped = read_spec(spec)
        if not shipped or versioned(parts.source) not in SHIPPED:
            bots = [name.removesuffix("-v0") for name in SHIPPED]
            raise InputError(unknown("shipped bot", parts.source, bots))
        return make_agent(spec)
    except InputError as error:
        raise ConfigError(fault_line(scenario.name, key, str(error))) from None


def _make_shipped_policy(spec: Spec) -> Agent:
    from .policies.shipped import ShippedPolicy

    files = shipped_policies()[versioned(spec.source)]
    return ShippedPolicy(spec.source, files, spec.parsed_options())


def _make_bot(spec: Spec) -> Agent:
    bot, options = shipped_bot(spec.source), spec.parsed_options()
    if unused := options.keys() - bot.Parameters.model_fields.keys():
        valid = ", ".join(bot.Parameters.model_fields)
        fault = unknown("parameter", min(unused), bot.Parameters.model_fields)
        raise InputError(f"{spec.source}: {fault}" + (f" ({valid})" if fault.endswith("?") else ""))
    return bot(validate(bot.Parameters, options, spec.source))


def _make_from_files(spec: Spec) -> Agent:
    path, options = spec.path, spec.parsed_options()
    if file := spec.python_file():
        return ImportedAgent(file, spec.class_name, options)
    if spec.is_policy():
        _refuse_class(spec)
        from .policies.policy import load_policy

        return load_policy(path, options)
    if is_importable(spec.source):
        return ImportedAgent(spec.source, spec.class_name, options)
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{spec.source}: no such file, folder or module")
    names = [name.removesuffix("-v0") for name in shipped_names()]
    raise InputError(unknown("agent", spec.source, names))


def _refuse_class(spec: Spec) -> None:
    if spec.class_name:
        raise InputError(
            f"{spec.source} has no class to name; for a parameter, write {spec.class_name}=VALUE"
        )
