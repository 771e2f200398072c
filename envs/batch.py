"""Many games at once, as arrays. Every other environment is a thin adapter over this one."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from fiefdom.agents.seating import LEARNER
from fiefdom.agents.specs import AgentLike
from fiefdom.agents.task import Task
from fiefdom.configs.errors import InputError
from fiefdom.configs.layers import Overrides
from fiefdom.configs.loader import Scenarios, load_scenarios
from fiefdom.configs.scenario import Scenario
from fiefdom.configs.schema import validate
from fiefdom.engine.actions import WAIT
from fiefdom.engine.land.planes import RADIUS, draw_planes, plane_shape
from fiefdom.engine.records import table
from fiefdom.engine.rulebook import rulebook_of
from fiefdom.engine.rules import NEVER
from fiefdom.engine.seeds import Purpose, check_seed, derive_seed, fresh_seed
from fiefdom.engine.world import World
from fiefdom.engine.worlds import Observations, Pairs, Worlds
from fiefdom.envs.described import Described
from fiefdom.envs.options import BatchSettings, Observation, OnIllegal, Reward
from fiefdom.envs.pacing import catch_up, has_absences, play_step, to_move
from fiefdom.envs.recording import Recording
from fiefdom.envs.rewards import Account, settle_accounts
from fiefdom.envs.roster import Roster, place_of, seat_names, seat_number
from fiefdom.envs.sampling import sample_legal
from fiefdom.viewer.replays.recorder import check_recordable

STATE_SEATS = 16  # that `state()` shows


class IllegalActionError(InputError):
    """A masked action was sent to an environment that was made with `on_illegal="raise"`."""


class Step(NamedTuple):
    """Fresh arrays, by world and by the seats that no bot holds."""

    obs: NDArray[np.float32]  # (world, seat, feature)
    masks: NDArray[np.int8]  # (world, seat, action)
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]  # true once a game, on the step that a seat finishes
    truncated: NDArray[np.bool_]
    outcome: NDArray[np.float32]  # 0 until a seat finishes
    active: NDArray[np.bool_]  # this seat's next action counts
    illegal_actions: NDArray[np.int64]  # so far in this game
    first: NDArray[np.bool_]  # (world,): this is a game's first observation
    world_done: NDArray[np.bool_]  # (world,): the next step starts a new game
    scenario_index: NDArray[np.int64]  # (world,): the game's place in the list of scenarios
    maps: NDArray[np.float32]  # (world, seat, plane, y, x); no planes unless they were asked for


class Sight(NamedTuple):
    """What some seats see, with a row for each."""

    seen: Observations
    maps: NDArray[np.float32] | None


class BatchEnv(Described):
    """`num_worlds` games. The seats that are not given to `bots` are the caller's.

    Args:
        scenario: A shipped name, a YAML file or a `Scenario`; or a list of them with the same
            players, features and actions, from which each game's seed draws one.
        bots: Agent specs by seat, as in `{"player_7": "rule"}`.
        threads: How many threads share the worlds. No result depends on it.
        overrides: Changes to the scenario by dotted key.
        observation: "map" adds `Step.maps`: fogged planes around each seat's city in hand.
        map_radius: How many tiles they reach from it.
        rule_features: Append the game's numbers to observations. By default, the scenario says.
        reward: "outcome" pays the outcome alone; "shaped" adds potential-based shaping.
        shaping_gamma: The discount that the shaping assumes. Use the learner's.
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
        reward: Reward = "shaped",
        shaping_gamma: float = 0.997,
        on_illegal: OnIllegal = "wait",
        max_cycles: int | None = None,
        journal: bool = False,
        record: str | Path | None = None,
        record_worlds: Sequence[int] = (0,),
    ) -> None:
        given = {
            name: value for name, value in locals().items() if name in BatchSettings.model_fields
        }
        self.settings = validate(BatchSettings, given, "environment")
        self.num_worlds, self.max_cycles = self.settings.num_worlds, self.settings.max_cycles
        self.scenarios = tuple(map(self._as_asked, load_scenarios(scenario, overrides)))
        books = [rulebook_of(one) for one in self.scenarios]
        self.task = Task(books[0])
        specs, columns = self._hire(bots)
        threads = min(self.settings.threads, self.num_worlds)
        for one in self.scenarios if record is not None else ():
            check_recordable(
                one, self.max_cycles and min(self.max_cycles, one.ending.steps or NEVER)
            )
        self._recording = (
            None if record is None else Recording(record, record_worlds, self.num_worlds)
        )
        recorded = self._recording.worlds.tolist() if self._recording else False
        worlds = Worlds(
            books, self.num_worlds, journal=journal, transcript=recorded, threads=threads
        )
        self._roster = Roster(worlds, specs)
        self.seating = self._roster.seating  # the worlds and who plays them. Not a stable interface
        self._pacing = any(map(has_absences, self.scenarios))  # or a seat has been handed over
        self.sequential = any(one.turns == "sequential" for one in self.scenarios)

        self.seats = np.zeros((self.num_worlds, columns), np.int64)  # the player in each column
        self._world_of_row = np.repeat(np.arange(self.num_worlds, dtype=np.int64), columns)
        self._accounts = table(Account, self.num_worlds, columns)
        self._ages = np.zeros(self.num_worlds, np.int64)
        self._done = np.zeros(self.num_worlds, bool)
        self._sampling_keys = np.zeros(self.num_worlds, np.int64)
        self._roots: list[tuple[int, int]] = []  # by world: a seed, and its place under that seed
        self._episodes = [0] * self.num_worlds
        # A copy of the last step's, since the caller may write to theirs.
        self._masks = np.zeros((*self.seats.shape, len(self.action_names)), np.int8)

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

    def reset(self, seed: int | Sequence[int] | None = None) -> Step:
        """Start a new game in every world. With no seed, each goes on through its own series.

        World 0's first game is `World(scenario, seed)`, and no world's games depend on how many
        there are. With a seed for each world, each plays what a lone world would with its seed.
        """
        if seed is not None or not self._roots:
            self._sow(fresh_seed() if seed is None else seed)
        return self.restart(np.arange(self.num_worlds))

    def restart(self, worlds: ArrayLike) -> Step:
        """Start the next game in these worlds now, and return the first step of those alone."""
        self._require_reset()
        chosen = self._indices(worlds)
        if self._recording:
            self._recording.write(self._roster, chosen)
        self._start(chosen)
        pairs = np.repeat(chosen, self.seats.shape[1]), self.seats[chosen].reshape(-1)
        accounts = self._accounts[chosen]
        step = self._report(self._see(pairs), accounts, chosen)
        self._accounts[chosen], self._done[chosen] = accounts, False
        self._masks[chosen] = step.masks
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Play one round. A world that was done starts a new game, and its actions are ignored."""
        chosen = self._checked(actions)
        pending = ~self._done
        self._ages += 1
        if self._done.any():
            self._start(np.flatnonzero(self._done))
        pairs = self._world_of_row, self.seats.reshape(-1)
        sight = self._see(pairs, self._play(chosen, pending, pairs))
        step = self._report(sight, self._accounts, slice(None))
        self._done[:], self._masks[:] = step.world_done, step.masks
        if self._recording:
            self._recording.after_step(self._roster, step.first, step.world_done)
        return step

    def hand_over(
        self, seat: int | str, agent: AgentLike | None, worlds: ArrayLike | None = None
    ) -> Step:
        """Let `agent` play a seat until its game ends, or with None take one of yours back.

        It holds in `worlds`, or in all. A column stays yours: while a bot has its seat it is
        inactive and may only wait, but it is shown and paid as ever. Returns the step as it now
        stands, for its masks, with nothing to pay.
        """
        self._require_reset()
        chosen = np.arange(self.num_worlds) if worlds is None else self._indices(worlds)
        by_world = zip(chosen.tolist(), self._seats_named(seat)[chosen].tolist(), strict=True)
        pairs = [(world, one) for world, seats in by_world for one in seats]
        if agent is None and any(self.seating.cast[pair] != LEARNER for pair in pairs):
            raise InputError(
                f"seat {seat} began as a bot's, so you have no place for its observations; "
                "begin with it as your own, hand it to the bot, and take it back later"
            )
        self._roster.hand_over(pairs, agent)
        self._pacing = True
        sight = self._see((self._world_of_row, self.seats.reshape(-1)))
        step = self._glance(sight, self._accounts.copy())
        self._masks[:] = step.masks
        return step

    def action_masks(self) -> NDArray[np.int8]:
        """The masks of the last step."""
        self._require_reset()
        return self._masks.copy()

    def sample_actions(self) -> NDArray[np.int64]:
        """A legal action for each seat, each as likely as another. The seed fixes the draws."""
        self._require_reset()
        actions = np.empty(self.seats.shape, np.int64)
        sample_legal(self._masks, self._sampling_keys, self._ages, actions)
        return actions

    def state(self) -> NDArray[np.float32]:
        """(world, seat, number): how the seats truly stand, with no fog. For critics only."""
        self._require_reset()
        shown = (
            self.seats[..., None] + np.arange(min(STATE_SEATS, self.task.seats))
        ) % self.task.seats
        worlds = np.arange(self.num_worlds)[:, None, None]
        return self.seating.worlds.overviews()[worlds, shown].reshape(*self.seats.shape, -1)

    def world(self, index: int = 0) -> World:
        """A live window on one game. Clone it before you step it."""
        self._require_reset()
        return World.within(self.seating.worlds, range(self.num_worlds)[index])

    def labels(self, index: int = 0) -> list[str]:
        """Who plays each seat of one game: a bot's label, or "learner"."""
        self._require_reset()
        return self._roster.labels(index)

    def close(self) -> None:
        """Write the recorded games that are still under way."""
        if self._recording:
            self._recording.write(self._roster, self._recording.worlds)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._accounts = self._accounts.view(Account.dtype)  # an unpickled dtype makes calls slow

    def _as_asked(self, scenario: Scenario) -> Scenario:
        wanted = self.settings.rule_features
        return scenario if wanted is None else scenario.model_copy(update={"rule_features": wanted})

    def _hire(self, bots: Any) -> tuple[list[AgentLike], int]:
        """The bots' specs, and how many seats are left for the caller."""
        if not isinstance(bots, Mapping | None):
            raise InputError(
                f'bots are given by seat, as in {{"player_1": "rule"}}, not {bots!r:.60}'
            )
        names = seat_names(self.task.seats)
        specs: list[AgentLike] = []
        self._fixed_cast = [LEARNER] * len(names)
        for key, spec in (bots or {}).items():
            place = self._fixed_cast[seat_number(key, len(names))] = place_of(spec, specs)
            specs += [spec] if place == len(specs) else []
        self.agents = [
            name for name, who in zip(names, self._fixed_cast, strict=True) if who == LEARNER
        ]
        if not self.agents:
            raise InputError("bots hold every seat; leave one free, or use fiefdom.match")
        return specs, len(self.agents)

    def _cast(self, seed: int) -> list[int]:
        """Who plays each seat in the game with this seed."""
        return self._fixed_cast

    def _seats_named(self, seat: Any) -> NDArray[np.int64]:
        """By world, the seats that a name or a number stands for."""
        return np.full((self.num_worlds, 1), seat_number(seat, self.task.seats))

    def _sow(self, seed: Any) -> None:
        if isinstance(seed, Sequence | np.ndarray) and not isinstance(seed, str):
            if len(seed) != self.num_worlds:
                raise InputError(f"expected one seed or {self.num_worlds}, not {len(seed)}")
            self._roots = [(check_seed(one), 0) for one in seed]
        else:
            self._roots = [(check_seed(seed), world) for world in range(self.num_worlds)]
        self._episodes = [0] * self.num_worlds

    def _start(self, worlds: NDArray[np.int64]) -> None:
        seeds = []
        for world in worlds:
            (root, place), episode = self._roots[world], self._episodes[world]
            seeds.append(
                derive_seed(Purpose.PLAY, root, place, episode) if place or episode else root
            )
            self._episodes[world] += 1
        casts = np.array([self._cast(seed) for seed in seeds]).reshape(len(seeds), self.task.seats)
        self.seating.start(worlds, seeds, casts)
        self.seats[worlds] = np.nonzero(casts == LEARNER)[1].reshape(-1, self.seats.shape[1])
        self._ages[worlds] = 0
        self._sampling_keys[worlds] = (
            np.array(seeds, np.int64) ^ NEVER
        )  # apart from the games' draws
        self._roster.forget(worlds)
        if self.sequential:
            catch_up(self.seating, np.isin(np.arange(self.num_worlds), worlds))

    def _play(self, chosen: NDArray[Any], pending: NDArray[np.bool_], pairs: Pairs) -> Observations:
        actions = np.zeros(self.seating.cast.shape, np.int64)
        actions[self.seating.cast == LEARNER] = chosen.reshape(-1)
        if self._pacing:
            return play_step(self.seating, actions, pending, pairs)
        return self.seating.play(actions, pending, NEVER, pairs)

    def _see(self, pairs: Pairs, seen: Observations | None = None) -> Sight:
        worlds, settings = self.seating.worlds, self.settings
        seen = seen or worlds.observe(pairs)
        if self._pacing and (lent := self.seating.sitting[pairs] != LEARNER).any():
            seen.status["active"][lent] = False
            seen.masks[lent] = np.arange(seen.masks.shape[1]) == WAIT
        if settings.observation == "map":
            return Sight(seen, draw_planes(worlds, pairs, settings.map_radius))
        return Sight(seen, None)

    def _indices(self, worlds: ArrayLike) -> NDArray[np.int64]:
        chosen, count = np.asarray(worlds), self.num_worlds
        if chosen.dtype == bool and chosen.shape == (count,):
            chosen = np.flatnonzero(chosen)
        if chosen.size and (
            chosen.dtype.kind not in "iu" or not 0 <= chosen.min() <= chosen.max() < count
        ):
            raise InputError(
                f"worlds are numbers from 0 to {count - 1}, or a flag for each, not {worlds!r:.60}"
            )
        return np.unique(chosen).astype(np.int64)

    def _checked(self, actions: ArrayLike) -> NDArray[Any]:
        self._require_reset()
        masks, chosen = self._masks, np.asarray(actions)
        if chosen.shape != self.seats.shape or chosen.dtype.kind not in "iu":
            raise InputError(
                f"actions are integers of shape {self.seats.shape}, "
                f"not {chosen.dtype} of shape {chosen.shape}"
            )
        if chosen.astype(np.uint64).max() >= masks.shape[2]:  # a negative one wraps round
            worst = chosen.min() if chosen.min() < 0 else chosen.max()
            self.task.book.action_index(worst)
        if self.settings.on_illegal == "raise":
            self._refuse_masked(masks, chosen)
        return chosen

    def _refuse_masked(self, masks: NDArray[np.int8], chosen: NDArray[Any]) -> None:
        legal = np.take_along_axis(masks, chosen[..., None].astype(np.int64), axis=2)[..., 0]
        active = np.take_along_axis(to_move(self.seating), self.seats, axis=1)
        for world, column in np.argwhere((legal == 0) & active & ~self._done[:, None]):
            name, seat = self.action_names[chosen[world, column]], self.seats[world, column]
            raise IllegalActionError(f"{name!r} is masked for player_{seat} in world {world}")

    def _glance(self, sight: Sight, accounts: NDArray[Any]) -> Step:
        """A step that pays nothing and ends nothing. `accounts` is used up."""
        playing, accounts["done"] = ~accounts["done"], True
        step = self._report(sight, accounts, slice(None), NEVER)
        return step._replace(active=step.active & playing, world_done=self._done.copy())

    def _report(
        self, sight: Sight, accounts: NDArray[Any], worlds: Any, limit: int | None = None
    ) -> Step:
        """Settle `accounts`. A game is truncated at the age `limit`, by default `max_cycles`."""
        shape, settings, ages = accounts.shape, self.settings, self._ages[worlds]
        seen, maps = sight
        status = seen.status.reshape(shape)
        payments, flags = np.empty((2, *shape), np.float32), np.empty((3, *shape), bool)
        world_done, weight = np.empty(shape[0], bool), float(settings.reward == "shaped")
        limit, gamma = limit or self.max_cycles or NEVER, settings.shaping_gamma
        settle_accounts(status, accounts, ages, limit, weight, gamma, payments, flags, world_done)
        return Step(
            obs=seen.features.reshape(*shape, seen.features.shape[1]),
            masks=seen.masks.reshape(*shape, seen.masks.shape[1]),
            rewards=payments[0],
            terminated=flags[0],
            truncated=flags[1],
            outcome=payments[1],
            active=flags[2],
            illegal_actions=status["illegal_actions"].copy(),
            first=ages == 0,
            world_done=world_done,
            scenario_index=self.seating.worlds.drawn[worlds].copy(),
            maps=np.empty((*shape, 0, 0, 0), np.float32)
            if maps is None
            else maps.reshape(*shape, *maps.shape[1:]),
        )

    def _require_reset(self) -> None:
        if not self._roots:
            raise ResetNeeded("call reset() first")
