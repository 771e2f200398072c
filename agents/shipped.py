"""The agents that come with Fiefdom, by name."""

import importlib

from fiefdom.configs.catalogue import shipped_policies, versioned

from .bots.scripted import ScriptedBot

# Each is imported only when it is named, since importing a bot prepares its compilation.
SHIPPED = {
    "idle-v0": "fiefdom.agents.bots.simple:IdleBot",
    "random-v0": "fiefdom.agents.bots.simple:RandomBot",
    "rule-v0": "fiefdom.agents.bots.rule.bot:RuleBot",
    "rusher-v0": "fiefdom.agents.bots.rule.bot:Rusher",
    "boomer-v0": "fiefdom.agents.bots.rule.bot:Boomer",
    "turtle-v0": "fiefdom.agents.bots.rule.bot:Turtle",
    "veteran-v0": "fiefdom.agents.bots.veteran.bot:VeteranBot",
    "veteran-v1": "fiefdom.agents.bots.veteran.bot:VeteranV1",
    "npc-v0": "fiefdom.agents.bots.npc.bot:NpcBot",
    "planner-v0": "fiefdom.agents.bots.planner.bot:PlannerBot",
    "diplomat-v0": "fiefdom.agents.bots.diplomat.bot:DiplomatBot",
    "osla-v0": "fiefdom.agents.search.osla:OslaBot",
    "mcts-v0": "fiefdom.agents.search.mcts:MctsBot",
    "rhea-v0": "fiefdom.agents.search.rhea:RheaBot",
}


def shipped_names() -> list[str]:
    """The bots, and then the trained policies."""
    return [*SHIPPED, *shipped_policies()]


def describe_shipped(name: str) -> str:
    if name in SHIPPED:
        return shipped_bot(name).__doc__ or ""
    return f"A trained policy for {', '.join(file.stem for file in shipped_policies()[name])}."


def shipped_bot(name: str) -> type[ScriptedBot]:
    module, _, class_name = SHIPPED[versioned(name)].partition(":")
    return getattr(importlib.import_module(module), class_name)  # type: ignore[no-any-return]
