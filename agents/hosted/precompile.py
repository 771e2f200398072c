"""Compiling what a user's planning agent calls, so that none of it counts against a timed move."""

from functools import cache

from fiefdom.engine.game.world import World
from fiefdom.orders import Upgrade

from ..rollouts import roll_out
from ..task import Task


def warm_up(form: str, task: Task) -> None:
    """A referee does this first, with no limit. The agent's own process then finds it cached."""
    if form == "act_knowledge":
        task.book.link_hooks()
        _plan_once()


@cache
def _plan_once() -> None:
    world = World("duel", 0).knowledge(0).imagine(0)
    world.order(0, Upgrade(city=world.view(0).city.place, building="mine"))
    world.advance(1)
    world.step()
    roll_out(world, steps=1)
