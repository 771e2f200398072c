"""A batch with one learner in each world, and bots in the other seats."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fiefdom.agents.seating import LEARNER
from fiefdom.agents.specs import AgentLike, usual_opponents
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import Scenarios, load_scenarios
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.game.positions import Position
from fiefdom.engine.state.rules import NEVER

from ._core.absences import to_move
from ._core.starts import NO_POSITIONS, Positions
from ._core.weights import draw, listed
from .batch import BatchEnv
from .options import EnvOptions, Specs
from .sides import SELF, assign_by_side, check_allies, count_sides, scheduled_seats, team_of
from .steps import Step


class SingleAgentBatch(BatchEnv):
    """Unless `seat` is given, each game's seed picks the learner's. A late joiner's episode begins
    at its first turn.

    `opponents` is one spec, or a list that the other sides take in turn, from a start that the
    seed picks. So in a duel each game is against one of the list. With the weights of
    `set_opponents`, each side draws from the list instead.
    Where either is None, the `learner` key of the scenario in play has its say.

    The learner's teammates take `allies` in turn, which by default are the opponents. With "self"
    the learner has all its team's seats. `num_envs` counts its seats, so each game has several.
    """

    def __init__(
        self,
        scenario: Scenarios,
        num_envs: int,
        opponents: Specs,
        seat: int | None = None,
        allies: Specs = None,
        **options: Unpack[EnvOptions],
    ) -> None:
        overrides = options.pop("overrides", None)
        scenarios = load_scenarios(scenario, overrides)
        self._seat, self._allied = _checked_seat(seat, scenarios[0].players), allies
        self._whole_team = isinstance(allies, str) and allies == SELF
        check_allies(scenarios[0], allies)
        self.width = self._count_seats(scenarios)  # of each game
        games = _count_games(num_envs, self.width)
        super().__init__(scenarios, games, opponents, **options)  # type: ignore[arg-type]
        self.num_envs = self.seats.size
        self._keywords |= {"allies": allies, "seat": seat, "bots": None}
        self._keywords["overrides"] = overrides

    def scenario_indices(self) -> NDArray[np.int64]:
        """By row."""
        return self.seating.worlds.drawn.repeat(self.width)

    def column_of(self, actions: ArrayLike) -> NDArray[Any]:
        """One action for each row, in the shape that `step` takes."""
        chosen = np.array(actions)
        if chosen.shape != (self.num_envs,) or chosen.dtype.kind not in "iu":
            raise InputError(
                f"actions are integers of shape ({self.num_envs},), "
                f"not {chosen.dtype} of shape {chosen.shape}"
            )
        return chosen.reshape(self._shape)

    def _count_seats(self, scenarios: Sequence[Scenario]) -> int:
        return team_size(scenarios, self._seat) if self._whole_team else 1

    def _place_bots(self, bots: Any) -> list[AgentLike]:
        self.agents = ["learner"] * self.width
        if bots is None:
            specs = self._usual_opponents()
        else:
            specs = listed("opponents", bots)
            self._usual: list[Sequence[int]] = [range(len(specs))] * len(self.scenarios)
        allies = [] if self._allied is None or self._whole_team else listed("allies", self._allied)
        self._allies = range(len(specs), len(specs) + len(allies))
        return specs + allies

    def _could_count_rounds(self) -> bool:
        return False  # teammates know each other's cities

    def _usual_opponents(self) -> list[AgentLike]:
        by_scenario = [usual_opponents(scenario) for scenario in self.scenarios]
        specs = list(dict.fromkeys(spec for own in by_scenario for spec in own))
        self._usual = [[specs.index(spec) for spec in own] for own in by_scenario]
        return specs

    def _assign(self, seed: int, position: Position | None) -> list[int]:
        drawn = self._book_of(seed, position)
        scenario, others = self.scenarios[drawn], self._opponents.chosen or self._usual[drawn]
        turn, seat = divmod(seed, scheduled_seats(scenario))
        fixed = self._fixed_seat(scenario)
        seat = fixed if fixed is not None else self._seat_in(position) if position else seat
        teammates = others
        if (weights := self._opponents.weights) is not None:
            sides, size = count_sides(scenario) - 1, len(team_of(scenario, seat))
            drawn_bots = [others[place] for place in draw(weights, seed, sides + size)]
            others, teammates = drawn_bots[:sides], drawn_bots[sides:]
        allies = () if self._whole_team else self._allies or teammates
        return assign_by_side(scenario, seat, LEARNER, others, turn, allies)

    def _fixed_seat(self, scenario: Scenario) -> int | None:
        return scenario.learner.seat if self._seat is None else self._seat

    def _seat_in(self, position: Position) -> int:
        """That which its seed gave the learner or, if that is out, the next that is not."""
        scenario = self.scenarios[position.drawn]
        first, count = position.seed % scheduled_seats(scenario), scenario.players
        seats: list[int] = [*range(first, count), *range(first)]
        return next(filter(position.is_playing, seats))

    def _check_position(self, position: Position) -> None:
        fixed = self._fixed_seat(self.scenarios[position.drawn])
        if fixed is not None and not position.is_playing(fixed):
            raise InputError(f"your seat, {fixed}, is out of the game in that position")

    def _start(self, worlds: NDArray[np.int64], given: Positions = NO_POSITIONS) -> None:
        super()._start(worlds, given)
        if self._has_absences:
            scheduled = np.array([scheduled_seats(scenario) for scenario in self.scenarios])
            awaited = np.zeros(self.num_worlds, bool)
            awaited[worlds] = self.seats[worlds, 0] < scheduled[self.seating.worlds.drawn[worlds]]
            awaited &= self.seats[:, 0] >= self.seating.worlds.headers["joined"]
            awaited &= ~to_move(self.seating).any(axis=1)
            if awaited.any():
                until = max(map(_end_of_joining, self.scenarios))  # the map may close first
                self.seating.play(np.zeros(self.seating.assignment.shape, np.int64), awaited, until)

    def _seats_named(self, seat: Any) -> NDArray[np.int64]:
        if isinstance(seat, str) and seat == "learner":
            return self.seats
        return super()._seats_named(seat)


def in_rows(step: Step) -> Step:
    """The step with one axis, of the learner's seats, in place of those of world and seat."""
    width = step.obs.shape[1]
    if width == 1:  # the same, but quicker
        return Step._make([part[:, 0] if part.ndim > 1 else part for part in step])
    rows = step.rewards.size
    return Step._make(
        [
            part.reshape(rows, *part.shape[2:]) if part.ndim > 1 else np.repeat(part, width)
            for part in step
        ]
    )


def team_size(scenarios: Sequence[Scenario], seat: int | None = None) -> int:
    """That of the learner's team, which must be the same in every game."""
    sizes = set()
    for scenario in scenarios:
        fixed = scenario.learner.seat if seat is None else seat
        sizes |= {*(scenario.teams or [1])} if fixed is None else {len(team_of(scenario, fixed))}
    if len(sizes) > 1:
        raise InputError(
            f"the learner plays a whole team only if that has one size, not {sorted(sizes)}; "
            "fix its seat, as with the override learner.seat=0, or give it bots for allies"
        )
    return sizes.pop()


def _end_of_joining(scenario: Scenario) -> int:
    """A second by which every scheduled seat has had a turn."""
    joining, late = scenario.joining, scheduled_seats(scenario) - scenario.players_at_start
    steps = -(-late // joining.at_once) * (joining.every_steps or 0) if joining else 0
    return min(NEVER, (steps + 1) * scenario.step_seconds)


def _checked_seat(seat: Any, seats: int) -> int | None:
    whole = isinstance(seat, int | np.integer) and not isinstance(seat, bool)
    if seat is not None and not (whole and seat in range(seats)):
        raise InputError(f"seat: expected a number from 0 to {seats - 1}, not {seat!r:.60}")
    return None if seat is None else int(seat)


def _count_games(num_envs: int, width: int) -> int:
    if width > 1 and (not isinstance(num_envs, int | np.integer) or num_envs % width):
        raise InputError(
            f'with allies="self" each game fills {width} rows of a vector environment, '
            f"so num_envs is a multiple of {width}, not {num_envs!r:.60}"
        )
    return num_envs // width if width > 1 else num_envs
