"""What the adapters for Gymnasium, PettingZoo and Stable-Baselines3 share."""

import copy
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError, unknown
from fiefdom.engine.game.exclusive import exclusive
from fiefdom.viewer.text import render_text

from .._core.attributes import EnvAttributes
from .._core.starts import Start
from .._core.step_state import StepRows
from ..batch import BatchEnv
from ..options import Specs
from ..rewards import Flags
from ..single_agent import SingleAgentBatch

if TYPE_CHECKING:
    from fiefdom.viewer.frames.windows import Window

RENDER_MODES = ["rgb_array", "human", "ansi"]
RENDER_FPS = 30
Batch = TypeVar("Batch", bound=BatchEnv)


def render_metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}


class Adapter(EnvAttributes, Generic[Batch]):
    """An environment that presents a `BatchEnv` to some library."""

    batch: Batch
    metadata: dict[str, Any]
    _window: "Window | None" = None

    def _make_batch(
        self,
        make: Callable[..., Batch],
        *arguments: Any,
        mask_in_obs: bool = False,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.batch = batch = make(*arguments, **options)
        self.task, self.scenarios, self.render_mode = batch.task, batch.scenarios, render_mode
        self._mask_in_obs, self._with_map = mask_in_obs, batch.settings.observation == "map"
        self.state_names, self.state_space = batch.state_names, batch.state_space
        self._keywords = batch._keywords | {"mask_in_obs": mask_in_obs}

    @property
    def max_cycles(self) -> int | None:
        """Each game is truncated after this many rounds."""
        return self.batch.max_cycles

    @max_cycles.setter
    def max_cycles(self, steps: int | None) -> None:
        self.batch.max_cycles = steps

    @property
    def render_mode(self) -> str | None:
        return self._render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        if mode is not None and mode not in RENDER_MODES:
            raise InputError(unknown("render mode", str(mode), RENDER_MODES))
        self._render_mode = mode

    def set_opponents(self, opponents: Specs, weights: Sequence[float] | None = None) -> None:
        """See `BatchEnv.set_opponents`."""
        self.batch.set_opponents(opponents, weights)

    def set_starts(
        self, starts: Start | Sequence[Start], weights: Sequence[float] | None = None
    ) -> None:
        """See `BatchEnv.set_starts`."""
        self.batch.set_starts(starts, weights)

    def counters(self) -> NDArray[np.int64]:
        """A row of `counter_names` for each of `possible_agents`."""
        return self.batch.counters()[0]  # type: ignore[no-any-return]

    def render(self) -> Any:
        """A lone learner's game as the learner knows it. PettingZoo's has no fog."""
        return self._render(0)

    def close(self) -> None:
        if self._window:
            self._window.close()
            self._window = None
        self.batch.close()

    def _opponent_specs(self) -> list[Any]:
        return self.batch.opponents  # type: ignore[no-any-return]

    def _call_failed(self, error: BaseException) -> None:
        self.batch._call_failed(error)

    def _seat_space(self) -> spaces.Space[Any]:
        """A new space for what one seat observes."""
        features = copy.deepcopy(self.task.observation_space)
        parts: dict[str, spaces.Space[Any]] = {"observation": features}
        if self._with_map:
            parts["map"] = self.batch.map_space
        if self._mask_in_obs:
            parts["action_mask"] = spaces.Box(0, 1, (len(self.action_names),), np.int8)
        return spaces.Dict(parts) if len(parts) > 1 else features

    def _observation(self, step: StepRows, at: Any, *, fresh: bool = False) -> Any:
        """That of the row or rows `at`. Unless `fresh`, it may be the step's own arrays."""
        features = step.features[at].copy() if fresh else step.features[at]
        if not (self._with_map or self._mask_in_obs):
            return features
        parts = {"observation": features}
        if step.maps is not None:
            parts["map"] = step.maps[at].copy() if fresh else step.maps[at]
        if self._mask_in_obs:
            parts["action_mask"] = step.masks[at].copy()
        return parts

    def _lasting_infos(self) -> list[dict[str, Any]]:
        """For each row of a lone world: an info with the values that hold for its whole game."""
        batch, unset = self.batch, dict.fromkeys(("action_mask", "outcome", "illegal_actions"))
        rows = zip(batch.step_state.seats.tolist(), batch.opponent_indices().tolist(), strict=True)
        drawn = batch.seating.worlds.drawn.item()
        return [unset | {"scenario_index": drawn, "seat": s, "opponent": met} for s, met in rows]

    def _render(self, row: int) -> Any:
        if self._render_mode == "ansi":
            game, player = self._viewpoint(row)
            return render_text(self.batch.world(game), player)
        return self._frame(row) if self._render_mode == "rgb_array" else self._show()

    def _frame(self, row: int) -> NDArray[np.uint8]:
        """Pillow and pygame load when they are first needed."""
        from fiefdom.viewer.frames.pictures import draw
        from fiefdom.viewer.frames.scenes import scene_of_world

        game, player = self._viewpoint(row)
        world, labels = self.batch.world(game), self.batch.labels(game)
        return np.array(draw(scene_of_world(world, labels, player)))

    def _show(self) -> None:
        """In "human" mode, put the first game in the window."""
        if self._render_mode == "human":
            from fiefdom.viewer.frames.windows import Window

            self._window = self._window or Window()
            self._window.show(self._frame(0), self.metadata["render_fps"])

    def _viewpoint(self, row: int) -> tuple[int, int | None]:
        """The game to show, and the player whose fog lies over it."""
        return 0, None


class SingleAgentAdapter(Adapter[SingleAgentBatch]):
    """See `SingleAgentBatch` for who sits where, and `BatchEnv` for the other options."""

    _shape: tuple[int, ...] = ()  # that arrays begin with: (num_envs,) in a vector environment

    @exclusive
    def hand_over(
        self, seat: int | str, agent: AgentLike | None, worlds: ArrayLike | None = None
    ) -> Any:
        """See `BatchEnv.hand_over`; your seat is also called "learner". Returns as `reset` does."""
        return self._unpack(self.batch.hand_over_rows(seat, agent, worlds))

    def action_masks(self) -> NDArray[np.bool_]:
        return self.batch.action_masks().reshape(*self._shape, -1).astype(bool)

    def state(self) -> NDArray[np.float32]:
        """How the seats of each game truly stand, the learner's first. For critics only."""
        return self.batch.state().reshape(*self._shape, -1)

    def counters(self) -> NDArray[np.int64]:
        """The learner's `counter_names`, in each game."""
        return self.batch.counters().reshape(*self._shape, -1)

    def _unpack(self, step: StepRows) -> Any:
        """Show the step, and return what `reset` does."""
        self._show()
        return self._observation(step, ...)

    def _restart_into(self, step: StepRows, finished: Flags) -> None:
        """Start the next game in each world that is done, and put its rows in `step`."""
        fresh = self.batch.restart_rows(self.batch.step_state.done.nonzero()[0])
        step.features[finished], step.masks[finished] = fresh.features, fresh.masks
        if step.maps is not None:
            step.maps[finished] = fresh.maps

    def _viewpoint(self, row: int) -> tuple[int, int | None]:
        return row // self.batch.width, self.batch.seats.item(row)
