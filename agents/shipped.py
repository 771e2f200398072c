"""The agents that come with Fiefdom, by name."""

import importlib

from fiefdom.configs.catalogue import champion_files, versioned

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
    "npc-v0": "fiefdom.agents.bots.npc.bot:NpcBot",
    "planner-v0": "fiefdom.agents.bots.planner.bot:PlannerBot",
    "diplomat-v0": "fiefdom.agents.bots.diplomat.bot:DiplomatBot",
    "osla-v0": "fiefdom.agents.search.osla:OslaBot",
    "mcts-v0": "fiefdom.agents.search.mcts:MctsBot",
    "rhea-v0": "fiefdom.agents.search.rhea:RheaBot",
}
CHAMPION = "champion-v0"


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
