"""The Gymnasium vector environment: one learner against bots, in many games."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, iterate
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.loader import Scenarios
from fiefdom.engine.game.exclusive import exclusive

from .._core.attributes import start_of
from .._core.games import Seeds
from .._core.step_state import StepRows
from ..options import MAX_CYCLES, SingleAgentOptions, Specs
from ..rewards import Flags, Integers
from ..single_agent import SingleAgentBatch
from .base import SingleAgentAdapter, render_metadata

Infos = dict[str, Any]
NO_LIMIT = -1  # as `gymnasium.make` takes it for `max_episode_steps`
_BY_ROW = {
    "action_masks",
    "counters",
    "np_random",
    "np_random_seed",
    "render",
    "sample_actions",
    "state",
}


class GymVectorEnv(SingleAgentAdapter, VectorEnv[Any, Any, Any]):
    """Many games in one engine call. It behaves as a `SyncVectorEnv` of `GymEnv`s does.

    But one seed gives the games the seeds that `BatchEnv` derives from it, not seed + 1, + 2, ...
    """

    metadata = {**render_metadata(), "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        scenario: Scenarios,
        num_envs: int = 1,
        opponents: Specs = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Unpack[SingleAgentOptions],
    ) -> None:
        self.autoreset_mode = _checked_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self._time_limit = _checked_limit(max_episode_steps)
        options["max_cycles"] = self._within_time_limit(options.get("max_cycles"))
        self._make_batch(SingleAgentBatch, scenario, num_envs, opponents, **options)
        self.num_envs, self._shape = self.batch.num_envs, (self.batch.num_envs,)
        self._everywhere = np.ones(self.num_envs, bool)
        self.single_observation_space = self._seat_space()
        self.single_action_space = gymnasium.spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        # By row. The generators are made when they are asked for, since no game draws from them.
        self._seeds: dict[int, int] = {}
        self._generators: dict[int, np.random.Generator] = {}
        self._users_attributes: dict[str, tuple[Any, ...]] = {}

    @property
    def max_cycles(self) -> int | None:
        """Each game is truncated after this many rounds, which is at most `max_episode_steps`."""
        return self.batch.max_cycles

    @max_cycles.setter
    def max_cycles(self, steps: int | None) -> None:
        self.batch.max_cycles = self._within_time_limit(steps)

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        """A generator for each row, for wrappers. A seeded `reset` seeds it."""
        for row in range(self.num_envs):
            if row not in self._generators:
                self._generators[row], self._seeds[row] = seeding.np_random(self._seeds.get(row))
        return tuple(self._generators[row] for row in range(self.num_envs))

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        return tuple(self._seeds[row] for row, _ in enumerate(self.np_random))

    @exclusive
    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Infos]:
        """`options={"reset_mask": flags}` resets some games. Only those then have infos.

        `options={"world": position}` starts from a position, or from a list with one for each game.
        """
        options = dict(options or {})
        chosen = self._checked_mask(options.pop("reset_mask", self._everywhere))
        start = start_of(options)
        if chosen.all():
            observations, infos = self._unpack(self.batch.reset_rows(seed, None, start))
        else:
            self.batch.reset_rows(seed, chosen[:: self.batch.width].nonzero()[0], start)
            observations, infos = self._unpack(self.batch.observe_rows(self.batch.step_state.rows))
            infos = _only_in(chosen, infos)
        self._seed_generators(seed, chosen.nonzero()[0])
        return observations, infos

    @exclusive
    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Infos]:
        batch, state, mode = self.batch, self.batch.step_state, self.autoreset_mode
        if mode is AutoresetMode.DISABLED and state.done.any():
            raise ResetNeeded(
                f"the games in rows {self._finished().nonzero()[0].tolist()!s:.60} are over, and "
                'autoreset is disabled; call reset(options={"reset_mask": terminated | truncated})'
            )
        step = batch.step_rows(batch.column_of(actions))
        observations, infos = self._unpack(step)
        results = step.results
        rewards, terminated = results["reward"].copy(), results["terminated"].copy()
        truncated = results["truncated"].copy()
        if self._time_limit:  # like `TimeLimit`, also for a game that ends in its last step
            truncated |= (state.ages >= self._time_limit).repeat(batch.width)
        if mode is AutoresetMode.SAME_STEP and state.done.any():
            observations, infos = self._restart_finished(step, infos)
        return observations, rewards, terminated, truncated, infos

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """For each row, what its game's `GymEnv` would give for an attribute or a method."""
        rows, width = range(self.num_envs), self.batch.width
        if name in ("reset", "step", "close"):
            raise InputError(f"the games {name} together: call {name}() on the vector environment")
        if name in self._users_attributes:
            own = self._users_attributes[name]
            return tuple(one(*args, **kwargs) if callable(one) else one for one in own)
        if name == "world":
            return tuple(self.batch.world(row // width) for row in rows)
        if name == "seat":
            return tuple(self.batch.seats.reshape(-1).tolist())
        value = getattr(self, f"single_{name}" if hasattr(self, f"single_{name}") else name)
        value = value(*args, **kwargs) if callable(value) else value
        if name == "hand_over":
            observations, infos = iterate(self.observation_space, value[0]), value[1]
            return tuple(zip(observations, (_of_row(infos, row) for row in rows), strict=True))
        return tuple(value) if name in _BY_ROW and value is not None else (value,) * len(rows)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """A list or a tuple has a value for each row. Fiefdom's own settings are shared by all."""
        listed = tuple(values) if isinstance(values, list | tuple) else (values,) * self.num_envs
        if len(listed) != self.num_envs:
            raise InputError(f"{name}: expected one value or {self.num_envs}, not {len(listed)}")
        if name == "np_random":
            self._generators = dict(enumerate(listed))
            self._seeds = dict.fromkeys(self._generators, -1)  # Gymnasium's "unknown"
        elif name != "world" and not hasattr(self, name):
            self._users_attributes[name] = listed
        elif name == "world" or name in _BY_ROW:
            raise InputError(f"{name} cannot be set")
        elif any(value != listed[0] for value in listed):
            raise InputError(f"the games share their settings, so give them all the same {name}")
        else:
            setattr(self, name, listed[0])

    def sample_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, each as likely as another. The seed fixes the draws."""
        return self.batch.sample_actions().reshape(-1)

    def render(self) -> Any:
        """Each game as its learner knows it. The window of "human" mode has the first."""
        if self.render_mode in (None, "human"):
            return self._show()
        return tuple(map(self._render, range(self.num_envs)))

    def close(self, **_: Any) -> None:
        if hasattr(self, "batch"):  # Gymnasium 1.2 also closes one that failed to be made
            super().close()
        self.closed = True

    def _unpack(self, step: StepRows) -> tuple[Any, Infos]:
        return super()._unpack(step), self._infos(step)

    def _infos(self, step: StepRows) -> Infos:
        """Beside each key, one with "_" before it flags the rows that have a value."""
        infos = {
            "action_mask": step.masks,
            "outcome": step.results["outcome"].copy(),
            "illegal_actions": step.results["illegal_actions"].copy(),
            "scenario_index": self.batch.scenario_indices(),
            "seat": self.batch.step_state.seats.copy(),
            "opponent": self.batch.opponent_indices().copy(),
        }
        return infos | {f"_{key}": self._everywhere.copy() for key in infos}

    def _finished(self) -> Flags:
        return self.batch.step_state.done.repeat(self.batch.width)

    def _restart_finished(self, step: StepRows, infos: Infos) -> tuple[Any, Infos]:
        """Put the next games' first observations in `step`, and the last ones in the infos."""
        state, finished = self.batch.step_state, self._finished()
        last = np.full(self.num_envs, None, object)
        for row in finished.nonzero()[0].tolist():
            last[row] = self._observation(step, row, fresh=True)
        final = {"final_obs": last, "final_info": _only_in(finished, infos)}
        final |= {f"_{key}": finished.copy() for key in final}
        self._restart_into(step, finished)
        step.results = state.results
        return self._observation(step, ...), self._infos(step) | final

    def _seed_generators(self, seed: Seeds, rows: Integers) -> None:
        """With the seeds of the games that `seed` has just begun."""
        if seed is not None:
            seeds = self.batch.seating.worlds.headers["seed"].tolist()
            for row in rows.tolist():
                game = row // self.batch.width
                if isinstance(seed, int | np.integer) or seed[game] is not None:
                    self._seeds[row] = seeds[game]
                    self._generators.pop(row, None)

    def _within_time_limit(self, max_cycles: int | None) -> int | None:
        if self._time_limit and isinstance(max_cycles, int | np.integer | None):
            return self._time_limit if max_cycles is None else min(max_cycles, self._time_limit)
        return max_cycles

    def _checked_mask(self, mask: Any) -> Flags:
        flags, width = np.asarray(mask), self.batch.width
        if flags.dtype != bool or flags.shape != self._shape:
            raise InputError(
                f"reset_mask is an array of bool of shape {self._shape}, "
                f"not {flags.dtype} of shape {flags.shape}"
            )
        if not flags.any():
            raise InputError("reset_mask flags no game to reset")
        if (flags != flags[::width].repeat(width)).any():
            raise InputError(f"reset_mask must flag all {width} rows of a game, or none of them")
        return flags


def _only_in(rows: Flags, infos: Infos) -> Infos:
    """A copy that is zero in the other rows, as are its flags."""
    kept = {key: np.zeros_like(column) for key, column in infos.items()}
    for key, column in infos.items():
        kept[key][rows] = column[rows]
    return kept


def _of_row(infos: Infos, row: int) -> Infos:
    return {key: column[row] for key, column in infos.items() if not key.startswith("_")}


def _checked_mode(mode: Any) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        known = [one.value for one in AutoresetMode]
        raise InputError(unknown("autoreset_mode", str(mode), known)) from None


def _checked_limit(steps: Any) -> int | None:
    whole = isinstance(steps, int | np.integer) and not isinstance(steps, bool)
    if steps is None or (whole and steps == NO_LIMIT):
        return None
    if not (whole and 1 <= steps <= MAX_CYCLES):
        raise InputError(f"max_episode_steps: expected a whole number above 0, not {steps!r:.60}")
    return int(steps)
