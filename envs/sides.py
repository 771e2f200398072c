"""Who sits where around one central agent. A side is a team or, without teams, one seat."""

from collections.abc import Sequence

import numpy as np

from fiefdom.agents.seating import assign_around
from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.scenario import Scenario

SELF = "self"  # as `allies`: the central agent plays its whole team


def by_seat(scenario: Scenario, by_side: Sequence[int]) -> list[int]:
    """The assignment of seats in which each of `by_side` plays a whole side."""
    return np.repeat(by_side, scenario.teams or 1).tolist()  # type: ignore[no-any-return]


def count_sides(scenario: Scenario) -> int:
    return len(scenario.teams) if scenario.teams else scenario.players


def team_of(scenario: Scenario, seat: int) -> range:
    """The seats of the side that `seat` is on."""
    if not scenario.teams:
        return range(seat, seat + 1)
    return next(side for side in scenario.sides if seat in side)


def check_allies(scenario: Scenario, allies: object) -> None:
    if allies is not None and not scenario.teams:
        raise InputError(f"allies: {scenario.name} has no teams, so there is no seat for an ally")


def assign_by_side(
    scenario: Scenario,
    seat: int,
    central: int,
    opponents: Sequence[int],
    turn: int,
    allies: Sequence[int] = (),
) -> list[int]:
    """`central` has `seat`, and without `allies` its whole team.

    The sides after its own take `opponents` in a cycle, from `turn`, and its teammates `allies`.
    """
    if not scenario.teams:
        return assign_around(scenario.players, seat, central, opponents, turn)
    sides, team = scenario.sides, team_of(scenario, seat)
    assignment = by_seat(
        scenario, assign_around(len(sides), sides.index(team), central, opponents, turn)
    )
    if allies:
        assignment[team.start : team.stop] = assign_around(
            len(team), team.index(seat), central, allies, turn
        )
    return assignment


def scheduled_seats(scenario: Scenario) -> int:
    """How many seats get a turn, if the game runs its course and nobody calls `add_player`."""
    joining, steps = scenario.joining, scenario.ending.steps
    if joining is None or joining.every_steps is None:
        return scenario.players_at_start
    arrivals = scenario.players if steps is None else (steps - 1) // joining.every_steps
    return min(scenario.players, joining.at_start + arrivals * joining.at_once)
