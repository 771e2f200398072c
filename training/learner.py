"""The algorithm: masked PPO from every seat that the policy holds, as a Stable-Baselines3 model."""

import copy
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import MaybeCallback
from stable_baselines3.common.utils import explained_variance

from fiefdom.agents.policies.networks import Network
from fiefdom.agents.policies.policy import Policy, PolicyOptions, features_in, save_policy
from fiefdom.agents.policies.weights import Tensors, check_tensors, prefixed, under, weights_of
from fiefdom.agents.seating import LEARNER
from fiefdom.engine.jit.code_cache import timing_compiles
from fiefdom.engine.state.seeds import Purpose, derive_seed
from fiefdom.envs.adapters.sb3 import SB3VecEnv
from fiefdom.envs.expert import Teacher
from fiefdom.envs.many_sides import SelfPlayBatch
from fiefdom.envs.rewards import Integers

from .checks import Checks
from .devices import Device
from .ranks import Ranks
from .rollouts.actors import Actor
from .rollouts.buffer import ChoiceBuffer
from .rollouts.episodes import EpisodeStats
from .rollouts.games import EXPLOITER, Choices, Games
from .rollouts.league import League
from .run.checkpoints import Checkpoint, extended, names_digest
from .run.plan import policy_header
from .run.setup import Setup
from .schedules import Schedule
from .sizing import worlds_for
from .trainee import Lesson, Trainee, diverged

AVERAGE_SPAN = 10  # early on, the average looks back over one part in this many of the updates


class PPOLearner(BaseAlgorithm):
    """Each rank has one. `network` learns, `average` follows it, and `best` is the run's policy."""

    _player: Policy | None = None  # of the average, for `predict`

    def __init__(self, setup: Setup, ranks: Ranks) -> None:
        self.setup, self.ranks, self.plan, self.ppo = setup, ranks, setup.plan, setup.plan.ppo
        self.counters, self.curve = setup.counters, setup.earlier.curve if setup.earlier else []
        self.figures: dict[str, float] = {}  # of the last update, by tag
        self._device = Device(self.plan.device, self.ppo)
        # A resume plays new games.
        self._games_seed = derive_seed(
            Purpose.PLAY, self.plan.seed, self.counters.starts, ranks.rank
        )
        self._random = np.random.default_rng(self._games_seed)
        super().__init__(BasePolicy, None, self.ppo.learning_rate, device=self._device.place)
        self.set_logger(Logger(None, []))
        self._setup_model()

    def learn(  # type: ignore[override]
        self, total_timesteps: int | None = None, callback: MaybeCallback = None
    ) -> Self:
        """Update until the plan's budget is spent, or `total_timesteps` more steps are played."""
        callback = self._init_callback(callback)
        self.start_time, last = time.time_ns(), self.num_timesteps + (total_timesteps or np.inf)
        self.games.reset(self._games_seed)
        callback.on_training_start(locals(), globals())
        while self.spent < 1 and self.num_timesteps < last and self.update(callback):
            pass
        if self.counters.steps > self._checked_at:
            self._check()
            self.dump_logs()
        callback.on_training_end()
        return self

    def update(self, callback: BaseCallback) -> bool:
        """Play one rollout and learn from it. Return False if a callback stopped it."""
        before, spent = self.counters, self.spent
        schedule = Schedule(self.plan, before.steps, spent)
        callback.on_rollout_start()
        with self._on_the_clock():
            if not self.collect_rollouts(callback, schedule):
                self.counters, self.num_timesteps = before, before.steps
                return False
            callback.on_rollout_end()
            self.train(schedule)
            self._follow_with_average()
            self._renew_league(before.steps)
            self._stagger_games()
        steps, seconds = self.counters.steps - before.steps, self.counters.seconds - before.seconds
        self.logger.record("time/steps_per_second", steps / seconds)
        due = int(self.spent * self.ppo.checks) > int(spent * self.ppo.checks)
        if due and self.counters.steps >= self._checked_at + self.checks.least_gap:
            with self._on_the_clock():
                self._check()
        self.figures = dict(self.logger.name_to_value)
        self.curve = extended(self.curve, self.counters, self.figures)
        self.dump_logs()
        return True

    def collect_rollouts(self, callback: BaseCallback, schedule: Schedule) -> bool:
        """A step is a turn of a seat that learns, or the pause before its next game."""
        games, buffer, steps, episodes, going = self.games, self.buffer, 0, 0, True
        networks = self.league.networks.copy() if self.league else {}
        networks |= {holder: trainee.network for holder, trainee in self.trainees.items()}
        actors = {who: Actor(one, self._device, valued=who < 0) for who, one in networks.items()}
        buffer.clear()
        games.pay_growth(schedule.growth)
        for _ in range(self.ppo.n_steps):
            turns = games.count_turns()
            actions, choices = games.choose(actors, self._random)
            advice = self._advice(choices, actions, schedule)
            rewards, discounts = games.play(actions)
            buffer.add(choices, advice, rewards, discounts)
            ended = self._record_endings()
            steps, episodes = steps + turns, episodes + ended
            self.num_timesteps += turns * self.ranks.size
            callback.update_locals(locals())
            if not (going := callback.on_step()):
                break
        buffer.finish(games.values(actors), self.ppo.gae_lambda)
        for tag, figure in self.stats.figures(buffer.actions[: buffer.count], steps).items():
            self.logger.record(tag, figure)
        steps, episodes, stops = map(int, self.ranks.total([steps, episodes, not going]))
        self.counters = self.counters.plus(steps=steps, episodes=episodes, updates=1)
        self.num_timesteps = self.counters.steps
        return not stops

    def train(self, schedule: Schedule) -> None:
        buffer, ppo, lesson = self.buffer, self.ppo, schedule.lesson(self.anchor)
        own = buffer.holders[: buffer.count] == LEARNER
        if own.sum() > 1:
            values, returns = (
                buffer.values[: buffer.count][own],
                buffer.returns[: buffer.count][own],
            )
            self.logger.record("train/explained_variance", explained_variance(values, returns))
        if schedule.teaching and buffer.count:
            agreed = (buffer.actions == buffer.advice)[: buffer.count]
            advantages = buffer.advantages[: buffer.count]
            advantages += schedule.tether * advantages.std() * agreed
            self.logger.record("imitation/agreement", agreed.mean())
        self.logger.record("train/learning_rate", lesson.rate)
        self.logger.record("train/clip_range", ppo.clip_range)
        for tag, figure in self._teach(LEARNER, lesson).items():
            self.logger.record(tag, figure)
        if EXPLOITER in self.trainees:
            self._teach(EXPLOITER, schedule.exploiter_lesson())
        # Machines may round differently, so all take the first's weights.
        weights = [one for trainee in self.trainees.values() for one in trainee.weights.values()]
        self.ranks.follow_first(weights)
        if not all(one.isfinite().all() for one in weights):
            raise diverged()

    @property
    def spent(self) -> float:
        """The share of the budget."""
        return self.plan.budget.spent(self.counters)

    def chosen_settings(self) -> dict[str, Any]:
        """What those that may be "auto" have come to."""
        precision = str(self._device.dtype).removeprefix("torch.")
        seats = {} if self.plan.self_play else {"learner_seats": self.setup.width}
        return {"num_envs": self.n_envs, "precision": precision} | seats

    def as_policy(self, network: Network, name: str = "policy") -> Policy:
        header = policy_header(self.plan, self.games.batch.task, self.counters.steps)
        return Policy(network, header, PolicyOptions(), name=name)

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: Any = None,
    ) -> tuple[Integers, Any]:
        """As in MaskablePPO, by the average as it stands. `state` is its memory."""
        if self._player is None:
            self._player = self.as_policy(self.average)
        player, shape = self._player, np.shape(features_in(observation))[:-1]
        player.options = PolicyOptions(deterministic=deterministic)
        masks = np.ones((*shape, self.average.actions)) if action_masks is None else action_masks
        memory = player.blank_memory(int(np.prod(shape))) if state is None else state[0].copy()
        memory[np.flatnonzero(False if episode_start is None else episode_start)] = 0
        draws = np.random.random(len(memory))
        return player.pick(observation, masks, draws, memory).reshape(shape), (memory,)

    def save(self, path: Any, *_: Any, **__: Any) -> None:
        """Write the average as a policy file, under any name. It holds no pickle."""
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        header = policy_header(self.plan, self.games.batch.task, self.counters.steps)
        save_policy(Path(path), header, weights_of(self.average))

    def get_env(self) -> SB3VecEnv:
        """One game of the scenario, for callbacks that look at it. Training does not step it."""
        if not isinstance(self.env, SB3VecEnv):
            self.env = SB3VecEnv(self.plan.scenarios)
        return self.env

    def dump_logs(self) -> None:
        self.logger.dump(self.counters.steps)

    def checkpoint(self) -> Checkpoint:
        state = self.trainees[LEARNER].moments()
        for part, network in self._parts().items():
            state |= prefixed(f"{part}.", weights_of(network))
        pool = self.league.state() if self.league else (None, {})
        digest = names_digest(self.games.batch.task)
        return Checkpoint(self.plan, self.counters, digest, state, self.curve, *pool)

    def _setup_model(self) -> None:
        setup, plan, ranks = self.setup, self.plan, self.ranks
        worlds = worlds_for(setup, ranks)
        self.network = copy.deepcopy(setup.network).to(self.device)
        self.policy = self.network  # type: ignore[assignment]
        ranks.follow_first(list(self.network.state_dict().values()))
        self.average = _frozen(self.network)
        self.best = _frozen(self.network) if plan.init else None
        self.anchor = _frozen(self.network) if plan.init else None
        self.trainees = {LEARNER: self._trainee(self.network)}
        self.league = (
            League(plan, self.average, ranks, self._games_seed) if plan.self_play else None
        )
        if self.league:
            bots = [*setup.others.opponents, *setup.others.allies]
            batch: Any = setup.self_play_batch(worlds, bots, self.league.line_up)
        else:
            batch = setup.batch_against_opponents(worlds)
        self.games = Games(batch, self.ppo, self._device.dtype, self.network.memory_size)
        self.teacher = Teacher(setup.teacher, batch) if setup.teacher else None
        self.stats, self.checks = (
            EpisodeStats(self.games),
            Checks(setup, worlds, self._device, ranks),
        )
        self.buffer = ChoiceBuffer(self.ppo.n_steps, self.network, batch, self._device.dtype)
        self.observation_space, self.action_space = batch.observation_space, batch.action_space
        self.n_envs = int(ranks.total(batch.seats.size))
        self.num_timesteps = self._checked_at = self.counters.steps
        self._first_update = self.counters.updates
        if setup.earlier:
            self._restore(setup.earlier)
        elif self.league:
            self.league.update(0, batch.holders)
        if self.league and self.ppo.pool.exploiter_share:
            self.trainees[EXPLOITER] = self._trainee(copy.deepcopy(self.network))

    def _restore(self, earlier: Checkpoint) -> None:
        state, source = earlier.state, self.setup.source
        self.best = _frozen(self.network) if under("best.", state) else None
        self.anchor = _frozen(self.network) if under("anchor.", state) else None
        expected: Tensors = self.trainees[LEARNER].moments()
        for part, network in self._parts().items():
            expected |= prefixed(f"{part}.", network.state_dict())
        check_tensors(state, expected, source)
        for part, network in self._parts().items():
            network.load_state_dict(under(f"{part}.", state))
        self.trainees[LEARNER].restore_moments(state)
        if self.league and earlier.standings:
            self.league.restore(earlier.standings, earlier.pool, source)

    def _parts(self) -> dict[str, Network]:
        """The networks that a checkpoint holds, by the first word of their tensors' names."""
        parts = {"weights": self.network, "average": self.average}
        optional = {"best": self.best, "anchor": self.anchor}
        return parts | {name: one for name, one in optional.items() if one is not None}

    def _trainee(self, network: Network) -> Trainee:
        return Trainee(network, self.ppo, self._device, self.ranks)

    def _advice(self, choices: Choices, actions: Integers, schedule: Schedule) -> Integers:
        """The teacher's for each choice. Where it guides, its action takes the learner's place."""
        if self.teacher is None or not schedule.teaching:
            return choices.actions
        step = self.games.batch.step_state.as_step(self.games.seen)
        advice = self.teacher.advise(step).ravel()[choices.rows]
        guided = choices.rows < schedule.guided_share * len(actions)
        actions[choices.rows[guided]] = advice[guided]
        return advice

    def _record_endings(self) -> int:
        """Of the games that the last step ended. Return how many there were."""
        if len(ended := self.games.ended.nonzero()[0]):
            self.stats.record(ended)
            if self.league and isinstance(self.games.batch, SelfPlayBatch):
                self.league.record(self.games.batch, ended)
        return len(ended)

    def _teach(self, holder: int, lesson: Lesson) -> dict[str, float]:
        """Go over one holder's choices. All ranks take the same number of steps together."""
        ppo, buffer = self.ppo, self.buffer
        length = ppo.sequence_steps if self.network.memory_size else 1
        whole = lesson.cloning or lesson.critic_only
        sequences = buffer.sequences(holder, length, 1 if whole else ppo.advantage_share)
        count = float(self.ranks.total((sequences >= 0).sum()))
        parts, figures = max(1, round(count / ppo.batch_size)), defaultdict(list)
        for _ in range(ppo.n_epochs if count > 1 else 0):
            for batch in buffer.minibatches(sequences, parts, self._random, self.device):
                for tag, figure in self.trainees[holder].step(batch, lesson, count / parts).items():
                    figures[tag].append(figure)
        return {tag: torch.stack(each).mean().item() for tag, each in figures.items()}

    @torch.no_grad()
    def _follow_with_average(self) -> None:
        rate = max(self.ppo.average_rate, AVERAGE_SPAN / (self.counters.updates + AVERAGE_SPAN - 1))
        for mean, weight in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(weight, rate)
        self._player = None

    def _renew_league(self, steps_before: int) -> None:
        if league := self.league:
            steps, lifetime = self.counters.steps, self.ppo.pool.exploiter_steps
            league.update(steps, self.games.holders.reshape(self.games.batch.seats.shape))
            if EXPLOITER in self.trainees and steps // lifetime > steps_before // lifetime:
                league.retire(steps, self.trainees[EXPLOITER].network)
                self.trainees[EXPLOITER] = self._trainee(copy.deepcopy(self.network))
            for tag, figure in league.figures().items():
                self.logger.record(tag, figure)

    def _stagger_games(self) -> None:
        """Start some first games anew, or each update would see only one stage of the game."""
        worlds, size = self.games.batch.num_worlds, self.ranks.size
        rollouts = (self.plan.scenario.ending.steps or 0) / self.ppo.n_steps  # in a game
        cohorts = (np.arange(worlds) * size + self.ranks.rank) * rollouts // (worlds * size)
        if len(late := np.flatnonzero(cohorts == self.counters.updates - self._first_update)):
            self.games.restart(late)

    def _check(self) -> None:
        """The average becomes the best, unless it does worse than the best on held-out games."""
        self._checked_at, figures = self.counters.steps, {}
        if self.best is not None and self.ppo.checks:
            figures = self.checks.lead(self.average, self.best, self.counters.steps)
        if figures.get("held_out/lead", 0) >= 0:
            self.best = _frozen(self.average)
        for tag, figure in figures.items():
            self.logger.record(tag, figure)

    @contextmanager
    def _on_the_clock(self) -> Iterator[None]:
        """Count the block's seconds, less any compiling. The first rank's clock is everyone's."""
        began, compiling = time.perf_counter(), list[float]()
        with timing_compiles(compiling.append):
            yield
        seconds = (time.perf_counter() - began - sum(compiling)) * self.ranks.is_first
        self.counters = self.counters.plus(seconds=float(self.ranks.total(seconds)))


def _frozen(network: Network) -> Network:
    return copy.deepcopy(network).requires_grad_(False)
