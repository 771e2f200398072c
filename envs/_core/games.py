"""Starting, stepping and restarting the games of a batch.

It answers in `StepRows`, which cost little. `BatchEnv` and the adapters give them their own forms.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from fiefdom.agents.base import AgentError
from fiefdom.agents.seating import LEARNER
from fiefdom.agents.specs import AgentLike
from fiefdom.agents.task import Task
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import Scenarios, load_scenarios
from fiefdom.configs.schema.base import validate
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.variation import is_reserved
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.positions import Position
from fiefdom.engine.game.worlds import Observations, Pairs, Worlds
from fiefdom.engine.jit.records import Table, table
from fiefdom.engine.state.rules import NEVER
from fiefdom.engine.tables.rulebook import rulebooks_for
from fiefdom.engine.tables.rulebook_set import RulebookSet
from fiefdom.viewer.replays.recorder import check_recordable

from ..options import BatchSettings
from ..rewards import Integers, SeatResult, terms_of, weights_of
from .absences import catch_up, has_absences, play_step, to_move
from .attributes import EnvAttributes
from .occupants import Occupants, place_of, seat_names, seat_number
from .opponents import Opponents
from .recording import Recording
from .reward_function import RewardFunction
from .seeds import GameSeeds
from .starts import NO_POSITIONS, Positions, Starts
from .step_state import OUT_OF_RANGE, Maps, StepRows, StepState
from .weights import draw

Seeds = int | Sequence[int | None] | None
_ACTION = np.dtype(np.int64)


class IllegalActionError(InputError):
    """A masked action was sent to an environment that was made with `on_illegal="raise"`."""


class Core(EnvAttributes):
    """`BatchEnv` is its public face. Nothing that it adds to that is a stable interface."""

    _allies: Sequence[int] = ()  # the last of the bots, which are no opponents

    def __init__(self, scenario: Scenarios, keywords: dict[str, Any]) -> None:
        """`keywords` are all of `BatchEnv`'s others."""
        given = {name: keywords[name] for name in BatchSettings.model_fields}
        self.settings = settings = validate(BatchSettings, given, "environment")
        weights = weights_of(keywords["reward"])
        listed = [*map(self._as_asked, load_scenarios(scenario, keywords["overrides"]))]
        self.num_worlds = count = settings.num_worlds
        books = RulebookSet(rulebooks_for(listed, count))
        self.scenarios = tuple(book.scenario for book in books.books)
        self.task = Task(books.books[0].origin)
        specs = self._place_bots(keywords["bots"])
        self._recording = self._record(keywords["record"], keywords["record_worlds"])
        recorded = self._recording.worlds.tolist() if self._recording else []
        journal, threads = keywords["journal"], min(settings.threads, count)
        worlds = Worlds(books, count, journal=journal, transcript=recorded, threads=threads)
        self._occupants = Occupants(worlds, specs)
        self.seating = self._occupants.seating  # the worlds and who plays them
        self._opponents = Opponents(self.seating, specs[: len(specs) - len(self._allies)])
        self._starts = Starts(worlds, recorded)
        self._met: Integers | None = None  # `opponent_indices`, until a game next starts
        self.sequential = any(one.turns == "sequential" for one in self.scenarios)

        # A hand-over makes all three true, and a `Wait` the last two.
        self._has_absences = any(map(has_absences, self.scenarios))
        self._columns_held = any(one.inactivity for one in self.scenarios)
        compiled = worlds.plays_unaided and self.seating.plays_unaided
        self._needs_python = self._has_absences or not compiled

        self._shows_every_round = self._could_count_rounds()
        until = 0 if self._shows_every_round else NEVER
        terms, reward = terms_of(weights, settings.shaping_gamma, listed[0]), keywords["reward"]
        self.step_state = state = StepState(
            self.seating, len(self.agents), terms, weights.counters, until
        )
        self._reward = RewardFunction(reward, worlds, state) if callable(reward) else None
        self._shape = count, len(self.agents)
        self._seeds: GameSeeds | None = None
        self._keywords, self._interrupted = keywords, False

    @property
    def seats(self) -> Integers:
        """By world and column: the player."""
        return self.step_state.seats.reshape(self._shape)

    def opponent_indices(self) -> Integers:
        """By row: the place in `opponents` of the first bot after the seat's side, or -1."""
        if self._met is None:
            self._met = self._opponents.met_by(*self.step_state.pairs)
        return self._met

    @property
    def max_cycles(self) -> int | None:
        """Each game is truncated after this many rounds."""
        return self.settings.max_cycles

    @max_cycles.setter
    def max_cycles(self, steps: int | None) -> None:
        settings = self.settings.model_dump() | {"max_cycles": steps}
        self.settings = validate(BatchSettings, settings, "environment")

    def reset_rows(
        self, seed: Seeds, worlds: Integers | None = None, start: Any = None
    ) -> StepRows:
        """What `BatchEnv.reset` does, in all worlds or in some, listed in ascending order."""
        positions = self.read_starts(range(self.num_worlds), start)
        if worlds is None:
            seeds, worlds = self._seeds or GameSeeds(self.num_worlds), np.arange(self.num_worlds)
        else:
            seeds = self._require_reset()
        seeds.reseed(seed, worlds)
        self._seeds, self._interrupted = seeds, False
        return self.restart_rows(worlds, positions)

    def read_starts(self, worlds: Sequence[int], start: Any) -> Positions:
        """Check and copy one position for all these worlds, or a list with one for each."""
        return self._starts.read(worlds, start, self._check_position)

    def restart_rows(self, worlds: Integers, positions: Positions = NO_POSITIONS) -> StepRows:
        """What `BatchEnv.restart` does, for worlds that are listed in ascending order."""
        if self._recording:
            self._recording.write(self._occupants, worlds)
        self._start(worlds, positions)
        rows = self.step_state.rows.reshape(self._shape).take(worlds, axis=0).reshape(-1)
        return self._update(rows, NEVER)

    def step_rows(self, actions: ArrayLike, into: tuple[Table, Table] | None = None) -> StepRows:
        """What `BatchEnv.step` does. Features and masks may be written `into` arrays that fit."""
        self._require_reset()
        chosen = np.asarray(actions)
        if chosen.shape != self._shape or chosen.dtype.kind not in "iu":
            raise InputError(
                f"actions are integers of shape {self._shape}, "
                f"not {chosen.dtype} of shape {chosen.shape}"
            )
        if chosen.dtype.kind == "u":  # the largest would wrap around
            self._refuse_unknown(chosen)
        return self.step_checked(np.ascontiguousarray(chosen, _ACTION), into)

    def step_checked(self, actions: Integers, into: tuple[Table, Table] | None = None) -> StepRows:
        """The same for actions that are already a contiguous array of the right shape and type."""
        self._take(actions)
        state = self.step_state
        return self._end_step(self._play(state.pairs) if self._needs_python else state.play(into))

    def hand_over_rows(
        self, seat: int | str, agent: AgentLike | None, worlds: ArrayLike | None
    ) -> StepRows:
        """What `BatchEnv.hand_over` does."""
        self._require_reset()
        chosen = np.arange(self.num_worlds) if worlds is None else self._indices(worlds)
        by_world = zip(chosen.tolist(), self._seats_named(seat)[chosen].tolist(), strict=True)
        pairs = [(world, one) for world, seats in by_world for one in seats]
        if agent is None and any(self.seating.assignment[pair] != LEARNER for pair in pairs):
            raise InputError(
                f"seat {seat} began as a bot's, so you have no place for its observations; "
                "begin with it as your own, hand it to the bot, and take it back later"
            )
        self._occupants.hand_over(pairs, agent)
        self._has_absences = self._columns_held = self._needs_python = True
        step = self.observe_rows(self.step_state.rows)
        self.step_state.masks[: len(step.masks)] = step.masks
        return step

    def observe_rows(self, rows: Integers) -> StepRows:
        """How some rows stand now, with no reward and no ending."""
        (features, masks, statuses), maps = self._observe(rows)
        results = table(SeatResult, len(rows))
        results["active"] = statuses["active"] & ~self.step_state.results["done"][rows]
        results["outcome"] = statuses["outcome"]
        results["illegal_actions"] = statuses["illegal_actions"]
        return StepRows(features, masks, maps, results)

    def _end_step(self, seen: tuple[Table, Table, Table]) -> StepRows:
        (features, masks, statuses), state = seen, self.step_state
        maps = self._complete(state.pairs, masks, statuses)
        state.masks[: len(masks)] = masks
        state.update_rows(state.rows, statuses, int(self.settings.max_cycles or NEVER))
        step = StepRows(features, masks, maps, state.results)
        if self._reward or state.pays_counters:
            self._pay(state.rows, step)
        if self._recording:
            self._recording.after_step(self._occupants, state)
        return step

    def _pay(self, rows: Integers, step: StepRows | None) -> None:
        """Complete the rewards of rows that were just updated. `step` is None if they are few."""
        if self._reward is None:
            self.step_state.pay_counters(rows)
        else:
            self._interrupted = True  # if the function fails, the round was played all the same
            self._reward.pay(rows, lambda: step or self.observe_rows(self.step_state.rows))
            self._interrupted = False

    def _opponent_specs(self) -> list[AgentLike]:
        return list(self._opponents.specs)

    def _require_reset(self) -> GameSeeds:
        if self._seeds is None:
            raise ResetNeeded("call reset() first")
        if self._interrupted:
            raise ResetNeeded("an earlier call was cut short in mid-round; call reset()")
        return self._seeds

    def _call_failed(self, error: BaseException) -> None:
        """A call that was refused has changed nothing. Any other may have been half made."""
        refused = isinstance(error, InputError | ResetNeeded) and not isinstance(error, AgentError)
        self._interrupted |= not refused

    def _as_asked(self, scenario: Scenario) -> Scenario:
        if is_reserved(scenario):
            raise InputError(
                f"{scenario.name} has the benchmark's reserved variants, which nothing may train "
                "on; for held-out variants of your own, set variants.first"
            )
        wanted = self.settings.rule_features
        return scenario if wanted is None else scenario.model_copy(update={"rule_features": wanted})

    def _place_bots(self, bots: Any) -> list[AgentLike]:
        """Name the caller's seats in `agents`, and return the bots' specs."""
        if not isinstance(bots, Mapping | None):
            raise InputError(
                f'bots are given by seat, as in {{"player_1": "rule"}}, not {bots!r:.60}'
            )
        names = seat_names(self.task.seats)
        specs: list[AgentLike] = []
        self._fixed_assignment = [LEARNER] * len(names)
        for key, spec in (bots or {}).items():
            place = self._fixed_assignment[seat_number(key, len(names))] = place_of(spec, specs)
            specs += [spec] if place == len(specs) else []
        self.agents = [
            name for name, who in zip(names, self._fixed_assignment, strict=True) if who == LEARNER
        ]
        if not self.agents:
            raise InputError("bots hold every seat; leave one free, or use fiefdom.match")
        return specs

    def _could_count_rounds(self) -> bool:
        """Whether a learner would learn of another's cities if bots' rounds were left out.

        All may know how many rounds a step has, but not how many of them the learners take.
        """
        several_turns = any(one.cities_per_step != 1 for one in self.scenarios)
        return several_turns and len(self.agents) > 1 and not self.sequential

    def _assign(self, seed: int, position: Position | None) -> list[int]:
        """Who plays each seat in the game with this seed, which may go on from a position."""
        chosen, weights = self._opponents.chosen, self._opponents.weights
        if chosen is None:
            return self._fixed_assignment
        sides = self.scenarios[self._book_of(seed, position)].team_by_seat
        drawn = draw(np.ones(len(chosen)) if weights is None else weights, seed, sides[-1] + 1)
        held = zip(self._fixed_assignment, sides, strict=True)
        return [LEARNER if who == LEARNER else chosen[drawn[side]] for who, side in held]

    def _shown(self, assignments: Integers) -> NDArray[np.bool_]:
        """By world and seat: whether it has a column."""
        return np.asarray(assignments == LEARNER)

    def _book_of(self, seed: int, position: Position | None) -> int:
        return position.drawn if position else self.seating.worlds.rulebooks.draw(seed)

    def _check_position(self, position: Position) -> None:
        seats = [seat for seat, who in enumerate(self._fixed_assignment) if who == LEARNER]
        if not any(map(position.is_playing, seats)):
            raise InputError("every seat of yours is out of the game in that position")

    def _seats_named(self, seat: Any) -> NDArray[np.int64]:
        """By world, the seats that a name or a number stands for."""
        return np.full((self.num_worlds, 1), seat_number(seat, self.task.seats))

    def _record(self, folder: str | Path | None, worlds: Sequence[int]) -> Recording | None:
        if folder is None:
            return None
        for one in self.scenarios:
            steps = self.max_cycles and min(self.max_cycles, one.ending.steps or NEVER)
            check_recordable(one, steps)
        return Recording(folder, worlds, self.num_worlds)

    def _start(self, worlds: Integers, given: Positions = NO_POSITIONS) -> None:
        """A position that is `given` meets the bots of its own seed, but not one that is drawn."""
        seeds, listed = self._require_reset().move_on(worlds).tolist(), worlds.tolist()
        positions, assigned = self._starts.drawn(listed, seeds), []
        for world, seed in zip(listed, seeds, strict=True):
            if world in given:
                positions[world], seed = given[world], given[world].seed
            assigned.append(self._assign(seed, positions.get(world)))
        assignments = np.array(assigned, np.int64)
        assignments = assignments.reshape(len(worlds), self.task.seats)
        self.seating.start(worlds, seeds, assignments, positions)
        self.seats[worlds] = self._shown(assignments).nonzero()[1].reshape(-1, self._shape[1])
        self.step_state.ages[worlds] = 0
        self._met = None
        self._occupants.forget(worlds)
        if self.sequential:
            catch_up(self.seating, np.isin(np.arange(self.num_worlds), worlds))

    def _take(self, chosen: Integers) -> None:
        """Make each world pending with its actions, or start its next game if it was done."""
        self._require_reset()
        if self.settings.on_illegal == "raise":
            self._refuse_masked(chosen)
        ended = self.step_state.take_actions(chosen)
        if ended == OUT_OF_RANGE:
            self._refuse_unknown(chosen)
        elif ended:
            self._start(self.step_state.done.nonzero()[0])
        if self._reward:
            self._reward.actions[:] = chosen.reshape(-1)

    def _play(self, pairs: Pairs) -> Observations:
        state = self.step_state
        if self._has_absences and not self._shows_every_round:
            return play_step(self.seating, state.actions, state.pending, pairs)
        return self.seating.play(state.actions, state.pending, state.until, pairs)

    def _update(self, rows: Integers, limit: int) -> StepRows:
        """Observe some rows, and work out their rewards and endings."""
        (features, masks, statuses), maps = self._observe(rows)
        self.step_state.masks[rows] = masks
        self.step_state.update_rows(rows, statuses, limit)
        if self._reward or self.step_state.pays_counters:
            self._pay(rows, None)
        return StepRows(features, masks, maps, self.step_state.results.take(rows))

    def _observe(self, rows: Integers) -> tuple[Observations, Maps]:
        pairs = self.step_state.worlds[rows], self.step_state.seats[rows]
        seen = self.seating.worlds.observe(pairs)
        return seen, self._complete(pairs, seen.masks, seen.status)

    def _complete(self, pairs: Pairs, masks: NDArray[np.int8], statuses: NDArray[Any]) -> Maps:
        """Let the seats that a bot or a `Wait` holds only wait, and draw any maps."""
        if self._columns_held and (held := self.seating.held()[pairs]).any():
            statuses["active"][held] = False
            masks[held] = np.arange(masks.shape[1]) == WAIT
        if self.settings.observation == "map":
            return self.seating.worlds.planes(pairs, self.settings.map_radius)
        return None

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

    def _refuse_unknown(self, chosen: NDArray[Any]) -> None:
        for extreme in (chosen.min(), chosen.max()):
            self.task.book.action_index(extreme)

    def _refuse_masked(self, chosen: NDArray[Any]) -> None:
        self._refuse_unknown(chosen)
        state = self.step_state
        legal = state.masks[state.rows, chosen.reshape(-1).astype(np.int64)]
        counts = (to_move(self.seating) & ~self.seating.held())[state.pairs] & ~state.done[
            state.worlds
        ]
        for row in np.flatnonzero(counts & (legal == 0)):
            name, world, seat = self.action_names[chosen.flat[row]], *(p[row] for p in state.pairs)
            raise IllegalActionError(f"{name!r} is masked for player_{seat} in world {world}")
