"""Reading an NPC's goals, and choosing a town's strategy for it, as in Engel's admin tool."""

from dataclasses import dataclass
from typing import Any, Literal

from fiefdom.engine.game.values import Place, place
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rules import NEVER

from .state import TOWNS, Stage, Strategy

ChosenStrategy = Literal["offensive", "defensive", "blitz"]


@dataclass(frozen=True)
class TownPlan:
    strategy: str = "undecided"
    stage: str = "idle"  # or "mustering", "scouting" or "attacking"
    goal: Place | None = None  # the city that those are for


def plan_of(memory: Any, tile: int) -> TownPlan:
    """`memory` is the bot's record for the seat."""
    if (town := _town_at(memory, tile)) is None:
        return TownPlan()
    strategy, stage = Strategy(town["strategy"]), Stage(town["stage"])
    goal = None if stage == Stage.IDLE else place(town["goal"])
    return TownPlan(strategy.name.lower(), stage.name.lower(), goal)


def impose(memory: Any, tile: int, strategy: ChosenStrategy | None, second: int) -> None:
    """Fix a town's strategy or, with None, leave it to the bot again."""
    town = _town_at(memory, tile)
    if town is None and strategy and memory["town_count"] < TOWNS:
        town = memory["towns"][memory["town_count"]]
        town["tile"], town["turn_second"], town["attacker"] = tile, second, NONE
        memory["town_count"] += 1
    if town is None:
        return
    town["review_second"] = NEVER if strategy else 0
    if strategy and town["strategy"] != Strategy[strategy.upper()]:
        town["strategy"], town["stage"] = Strategy[strategy.upper()], Stage.IDLE


def _town_at(memory: Any, tile: int) -> Any:
    towns = memory["towns"][: memory["town_count"]]
    return next((town for town in towns if town["tile"] == tile), None)
