"""Many games at once, as arrays. Every other environment is a thin adapter over this one."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import Scenarios
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.engine.features.planes import RADIUS, plane_shape
from fiefdom.engine.game.exclusive import exclusive
from fiefdom.engine.game.world import World

from ._core.games import Core, Seeds
from ._core.games import IllegalActionError as IllegalActionError
from ._core.sampling import sample_legal
from ._core.starts import Start
from .options import EnvOptions, Observation, OnIllegal, RewardLike, Specs
from .steps import Step

STATE_SEATS = 16  # that `state()` shows
_PASSED_ON = {"num_worlds", "bots", *EnvOptions.__annotations__}


class BatchEnv(Core):
    """`num_worlds` games. The seats that are not given to `bots` are the caller's.

    Args:
        scenario: A shipped name, a YAML file or a `Scenario`; or a list of them with the same
            players, features and actions, from which each game's seed draws one.
        bots: Agent specs by seat, as in `{"player_7": "rule"}`.
        threads: How many threads share the worlds. No result depends on it.
        overrides: Changes to the scenario by dotted key.
        observation: "map" adds `Step.maps`: fogged planes around each seat's current city.
        map_radius: How many tiles they reach from it.
        rule_features: Append the game's numbers to observations. By default, the scenario says.
        reward: "outcome" pays the outcome alone; "shaped" adds potential-based shaping. Or
            weights, as in `{"outcome": 1, "points": 0.01}`; or a function of a `Transition`.
        shaping_gamma: The discount that the shaping assumes. By default it is 0.997, or 1 where
            the scenario's shaping is telescoping.
        on_illegal: Whether a masked action is a counted "wait", or should "raise".
        max_cycles: Truncate each game after this many steps.
        journal: Keep each world's journal, for `world(index).journal`.
        record: A folder to write a replay of each episode in.
        record_worlds: The worlds whose episodes are recorded.
    """

    def __init__(
        self,
        scenario: Scenarios = "duel",
        num_worlds: int = 1,
        bots: Mapping[Any, AgentLike] | None = None,
        threads: int = 1,
        *,
        overrides: Overrides | None = None,
        observation: Observation = "vector",
        map_radius: int = RADIUS,
        rule_features: bool | None = None,
        reward: RewardLike = "shaped",
        shaping_gamma: float | None = None,
        on_illegal: OnIllegal = "wait",
        max_cycles: int | None = None,
        journal: bool = False,
        record: str | Path | None = None,
        record_worlds: Sequence[int] = (0,),
    ) -> None:
        given = locals().items()
        super().__init__(scenario, {name: value for name, value in given if name in _PASSED_ON})

    @property
    def observation_space(self) -> spaces.Box:
        """Of one seat."""
        return self.task.observation_space

    @property
    def map_space(self) -> spaces.Box:
        """Of one seat's `maps`, with `observation="map"`."""
        return spaces.Box(0, 1, plane_shape(self.scenario, self.settings.map_radius), np.float32)

    @property
    def action_space(self) -> "spaces.Discrete[np.int64]":
        """Of one seat."""
        return self.task.action_space

    @property
    def state_names(self) -> list[str]:
        """The names of `state()`. "seat0" is the own seat, and "seat1" the one after it."""
        names = [name.removeprefix("seat") for name in self.task.book.overview.names]
        shown = range(min(STATE_SEATS, self.task.seats))
        return [f"seat{offset}{name}" for offset in shown for name in names]

    @property
    def state_space(self) -> spaces.Box:
        return spaces.Box(0, 1, (len(self.state_names),), np.float32)

    @exclusive
    def reset(self, seed: Seeds = None, start: Start | Sequence[Start] = None) -> Step:
        """Start a new game in every world. With no seed, each goes on to its next seed.

        A copy of an environment draws new seeds then, or all copies would play the same maps.
        World 0's first game is `World(scenario, seed)`, and no world's games depend on how many
        there are. With a seed for each world, each plays what a lone world would with its seed.
        `start` is as in `restart`.
        """
        return self.step_state.as_step(self.reset_rows(seed, start=start))

    @exclusive
    def restart(self, worlds: ArrayLike, start: Start | Sequence[Start] = None) -> Step:
        """Start the next game in these worlds now, and return the first step of those alone.

        Or play on from a position: `start` is a `World` or a saved one's path, or a list with one
        (or None) for each of `worlds`. The step's rows are in ascending order of world.
        """
        self._require_reset()
        chosen, named = self._indices(worlds), np.asarray(worlds).reshape(-1)
        in_order = chosen if named.dtype == bool else named
        positions = self.read_starts(in_order.tolist(), start)
        return self.step_state.as_step(self.restart_rows(chosen, positions), chosen)

    @exclusive
    def set_starts(
        self, starts: Start | Sequence[Start], weights: Sequence[float] | None = None
    ) -> None:
        """Let each world's next games draw their starts from this list. None is a new game."""
        self._starts.choose(starts, weights, self._check_position)

    @exclusive
    def set_opponents(self, opponents: Specs, weights: Sequence[float] | None = None) -> None:
        """From each world's next game, fill the bots' seats from this list.

        With `weights`, each seat or team draws its own. A file is read anew, and an object copied.
        """
        if not self._opponents.specs:
            raise InputError(
                "no seat is a bot's: name some with bots= when you make the environment"
            )
        self._opponents.choose(opponents, weights)
        self._needs_python |= not self.seating.plays_unaided

    @exclusive
    def step(self, actions: ArrayLike, *, out: Step | None = None) -> Step:
        """Play one round. A world that was done starts a new game, and its actions are ignored.

        The arrays are fresh, unless `out` gives a `Step` to overwrite and return. That may be an
        earlier one, or your own C-contiguous arrays with the same shapes and dtypes.
        """
        if out is None:
            return self.step_state.as_step(self.step_rows(actions))
        self._check_out(out)
        rows = len(self.step_state.rows)
        into = out.obs.reshape(rows, -1), out.masks.reshape(rows, -1)
        step = self.step_state.as_step(self.step_rows(actions, into))
        for name in Step._fields:  # NumPy skips those that were written in place
            np.copyto(getattr(out, name), getattr(step, name))
        return out

    @exclusive
    def hand_over(
        self, seat: int | str, agent: AgentLike | None, worlds: ArrayLike | None = None
    ) -> Step:
        """Let `agent` play a seat until its game ends, or with None take one of yours back.

        It holds in `worlds`, or in all. A column stays yours: while a bot has its seat it is
        inactive and may only wait, but it is shown and rewarded as ever. Returns the step as it now
        stands, for its masks, with no reward.
        """
        return self.step_state.as_step(self.hand_over_rows(seat, agent, worlds))

    def action_masks(self) -> NDArray[np.int8]:
        """The masks of the last step."""
        self._require_reset()
        return self.step_state.masks[self.step_state.rows].reshape(*self._shape, -1)

    def sample_actions(self) -> NDArray[np.int64]:
        """A legal action for each seat, each as likely as another. The seed fixes the draws."""
        actions, seeds = np.empty(self._shape, np.int64), self._require_reset().seeds
        sample_legal(self.step_state.masks, seeds, self.step_state.ages, actions)
        return actions

    def state(self) -> NDArray[np.float32]:
        """(world, seat, number): how the seats truly stand, with no fog. For critics only."""
        self._require_reset()
        offsets = np.arange(min(STATE_SEATS, self.task.seats))
        shown = (self.seats[..., None] + offsets) % self.task.seats
        worlds = np.arange(self.num_worlds)[:, None, None]
        return self.seating.worlds.overviews()[worlds, shown].reshape(*self.seats.shape, -1)

    def counters(self, *, all_seats: bool = False) -> NDArray[np.int64]:
        """(world, seat, counter): the statistics of `counter_names`, for your seats or for all."""
        self._require_reset()
        pairs, shape = self.step_state.pairs, self._shape
        if all_seats:
            shape = self.num_worlds, self.task.seats
            pairs = np.divmod(np.arange(np.prod(shape), dtype=np.int64), self.task.seats)
        return self.seating.worlds.counters(pairs).reshape(*shape, -1)

    def world(self, index: int = 0) -> World:
        """A live window on one game. Clone it before you step it."""
        self._require_reset()
        return World.within(self.seating.worlds, range(self.num_worlds)[index])

    def labels(self, index: int = 0) -> list[str]:
        """Who plays each seat of one game: a bot's label, or "learner"."""
        self._require_reset()
        return self._occupants.labels(index)

    def close(self) -> None:
        """Write the recorded games that are still under way."""
        if self._recording:
            self._recording.write(self._occupants, self._recording.worlds)

    @cached_property
    def _step_forms(self) -> list[tuple[tuple[int, ...], np.dtype[Any]]]:
        step = self.step_state.as_step(self.observe_rows(self.step_state.rows))
        return [(part.shape, part.dtype) for part in step]

    def _check_out(self, out: Step) -> None:
        """Compiled code takes the arrays on trust."""
        self._require_reset()
        if not isinstance(out, Step):
            raise InputError(f"out is a Step, as reset() returns, not {type(out).__name__}")
        for name, part, (shape, dtype) in zip(Step._fields, out, self._step_forms, strict=True):
            if not (isinstance(part, np.ndarray) and part.shape == shape and part.dtype == dtype):
                raise InputError(f"out.{name} must be a NumPy array of {dtype}, of shape {shape}")
            if not part.flags.carray:
                raise InputError(f"out.{name} must be writable, aligned and C-contiguous")
