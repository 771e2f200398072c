"""Agent specs, `[label=]source[:Class][:key=value,...]`, and the agents that they stand for."""

import importlib
import os
import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from fiefdom.configs.catalogue import champion_files, versioned
from fiefdom.configs.errors import (
    ConfigError,
    InputError,
    KeyPath,
    fault_line,
    needs_extra,
    unknown,
)
from fiefdom.configs.parsing.documents import parse_assignments
from fiefdom.configs.schema.base import validate
from fiefdom.configs.schema.scenario import Scenario

from .base import Agent
from .bots.scripted import ScriptedBot
from .users.agent import UserAgent
from .users.modules import ImportedAgent, is_importable

AgentLike = Any  # a spec, a path, an `Agent`, or a user's class or instance

# Each is imported only when it is named, since importing a bot prepares its compilation.
SHIPPED = {
    "idle-v0": "fiefdom.agents.bots.simple:IdleBot",
    "random-v0": "fiefdom.agents.bots.simple:RandomBot",
    "rule-v0": "fiefdom.agents.bots.rule.bot:RuleBot",
    "rusher-v0": "fiefdom.agents.bots.rule.bot:Rusher",
    "boomer-v0": "fiefdom.agents.bots.rule.bot:Boomer",
    "turtle-v0": "fiefdom.agents.bots.rule.bot:Turtle",
    "veteran-v0": "fiefdom.agents.bots.veteran.bot:VeteranBot",
    "npc-v0": "fiefdom.agents.bots.npc.bot:NpcBot",
    "planner-v0": "fiefdom.agents.bots.planner.bot:PlannerBot",
    "osla-v0": "fiefdom.agents.search.osla:OslaBot",
    "mcts-v0": "fiefdom.agents.search.mcts:MctsBot",
    "rhea-v0": "fiefdom.agents.search.rhea:RheaBot",
}
CHAMPION = "champion-v0"
_SPEC = re.compile(
    r"""
    (?: (?P<label> [^=:/\\]+? ) \s* = \s* )?
    (?P<source> (?: [A-Za-z] : (?=[\\/]) )? .+? )  # it may begin with a drive letter
    (?: : (?P<class_name> [^\W\d]\w* ) )?
    (?: : (?P<options> \s* [^\W\d]\w* \s* = .* ) )?
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Spec:
    """The parts of an agent spec."""

    source: str
    label: str | None = None
    class_name: str | None = None
    options: str = ""

    @property
    def path(self) -> Path:
        """Stable-Baselines3 saves and loads "model" as "model.zip"."""
        path = os.path.expanduser(self.source)
        zipped = not os.path.exists(path) and os.path.isfile(f"{path}.zip")
        return Path(f"{path}.zip" if zipped and not is_importable(self.source) else path)

    def python_file(self) -> Path | None:
        """The file to run, if the source is a Python file or a folder with an `agent.py`."""
        file = self.path / "agent.py" if os.path.isfile(self.path / "agent.py") else self.path
        return file.resolve() if os.path.isfile(file) and file.suffix == ".py" else None

    def is_policy(self) -> bool:
        """Whether the source is a path that holds no code."""
        is_code = self.python_file() or os.path.isfile(self.path / "__init__.py")
        return os.path.exists(self.path) and not is_code

    def describe(self, source: str) -> str:
        return ":".join(part for part in (source, self.class_name, self.options) if part)

    def parsed_options(self) -> dict[str, Any]:
        """Values are read as YAML: numbers, true and false, or text."""
        is_bot = versioned(self.source) in SHIPPED
        return parse_assignments(self.options, self.source, has_schema=is_bot)


def parse_spec(text: str) -> Spec:
    """Paths and parameters have `=` too, so a label holds `/`, `:` or `=` only before an agent."""
    simple = _parse_simply(text)
    for equals in re.finditer("=", text):
        label, rest = text[: equals.start()].strip(), text[equals.end() :].strip()
        if label == simple.label or not (label and rest) or (agent := _parse_simply(rest)).label:
            continue
        if _names_an_agent(agent) and not _is_meant(simple):
            return replace(agent, label=label)
    return simple


def _names_an_agent(spec: Spec) -> bool:
    """A module is known by its top package, since looking further would run that."""
    is_module = all(map(str.isidentifier, parts := spec.source.split(".")))
    return (
        versioned(spec.source) in (*SHIPPED, CHAMPION)
        or os.path.exists(spec.path)
        or (is_module and is_importable(parts[0]))
    )


def _is_meant(spec: Spec) -> bool:
    """Whether this reading names an agent, or is a slip that must not pass for a label."""
    key = spec.options.partition("=")[0].strip()
    for bot in get_close_matches(versioned(spec.source), SHIPPED, cutoff=0.8):
        if get_close_matches(key, shipped_bot(bot).Parameters.model_fields, cutoff=0.85):
            return True
    if key and (spec.label or (spec.class_name or "")[:1].isupper()):
        return True
    if versioned(spec.source) in SHIPPED:
        return not key
    is_file_name = "=" not in spec.source and spec.path.suffix in (".py", ".zip", ".safetensors")
    return is_file_name or _names_an_agent(spec)


def _parse_simply(text: str) -> Spec:
    if "=" in text and os.path.exists(text):
        return Spec(text)
    match = _SPEC.fullmatch(text.strip())
    if match is None:
        raise InputError(
            f"{text!r:.80} is no agent spec: expected [label=]source[:Class][:key=value]"
        )
    return Spec(match["source"], match["label"], match["class_name"], match["options"] or "")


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
    make = _make_champion if versioned(parts.source) == CHAMPION else _make_bot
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
        if not shipped or versioned(parts.source) == CHAMPION:
            bots = [name.removesuffix("-v0") for name in SHIPPED]
            raise InputError(unknown("shipped bot", parts.source, bots))
        return make_agent(spec)
    except InputError as error:
        raise ConfigError(fault_line(scenario.name, key, str(error))) from None


def read_spec(spec: str | Path) -> tuple[Spec, bool]:
    """The parts of a spec or a path, and whether it names a shipped agent."""
    parts = Spec(str(spec)) if isinstance(spec, Path) else parse_spec(spec)
    return parts, isinstance(spec, str) and versioned(parts.source) in (*SHIPPED, CHAMPION)


def shipped_names() -> list[str]:
    """The bots, and the champion if its policies are installed."""
    return [*SHIPPED, CHAMPION] if champion_files() else [*SHIPPED]


def describe_shipped(name: str) -> str:
    if name != CHAMPION:
        return shipped_bot(name).__doc__ or ""
    scenarios = " and ".join(file.stem for file in champion_files())
    return f"A trained policy for {scenarios}. It needs the train extra."


def shipped_bot(name: str) -> type[ScriptedBot]:
    module, _, class_name = SHIPPED[versioned(name)].partition(":")
    return getattr(importlib.import_module(module), class_name)  # type: ignore[no-any-return]


def _make_champion(spec: Spec) -> Agent:
    if not champion_files():
        raise InputError(f"{spec.source}: this copy of Fiefdom has no policy in configs/champions")
    with needs_extra("train", spec.source):
        from .policies.champion import Champion
    return Champion(champion_files(), spec.parsed_options())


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
        with needs_extra("train", "a trained policy"):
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
