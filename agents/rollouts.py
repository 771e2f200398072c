"""Letting agents play a world on: the scripted rollout of a user's own planner."""

from collections.abc import Sequence

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.configs.limits import MAX_SECONDS
from fiefdom.engine.game.world import World

from .seating import STRETCH_STEPS, Seating
from .specs import AgentLike, make_agent


def roll_out(
    world: World, agents: AgentLike | Sequence[AgentLike] = "rule", steps: int | None = None
) -> None:
    """Move `world` on by `steps`, or to its end, with one agent in every seat or one for each.

    The agents sit down with no memory.
    """
    scenario, (worlds, index) = world.scenario, world.location
    until = world.second + _check_steps(world, steps) * scenario.step_seconds
    listed = agents if isinstance(agents, list | tuple) else [agents]
    if len(listed) not in (1, scenario.players):
        raise InputError(
            f"name one agent, or one for each of the {scenario.players} seats, not {len(listed)}"
        )
    seating = Seating(worlds, [make_agent(agent) for agent in listed])
    seating.fill(index, [seat % len(listed) for seat in range(scenario.players)])
    while world.second < until and not world.over and seating.running()[index]:
        seating.play_out(min(until, world.second + STRETCH_STEPS * scenario.step_seconds))


def _check_steps(world: World, steps: int | None) -> int:
    if steps is None:
        if world.scenario.ending.steps is None:
            raise InputError(f"{world.scenario.name} has no step limit, so say how many steps")
        return world.scenario.ending.steps
    if isinstance(steps, bool) or not isinstance(steps, int | np.integer):
        raise InputError(f"steps are a whole number, not {steps!r:.60}")
    if not 0 <= steps <= MAX_SECONDS:
        raise InputError(f"steps are a whole number from 0 to {MAX_SECONDS:,}, not {steps}")
    return int(steps)
