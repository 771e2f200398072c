"""The algorithm: masked PPO from every seat that the policy holds, as a Stable-Baselines3 model."""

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
from stable_baselines3.common.utils import explained_variance, set_random_seed

from fiefdom.agents.policies.networks import Network
from fiefdom.agents.policies.policy import Policy, PolicyOptions, features_in
from fiefdom.agents.policies.torch_model import model_of
from fiefdom.agents.policies.weights import save_policy, weights_of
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
from .rule_scaling import RuleScaling
from .run.checkpoints import Checkpoint, extended, names_digest
from .run.plan import policy_header
from .run.setup import Setup
from .schedules import UpdateSchedule
from .sizing import worlds_for
from .trainee import Lesson, Trainee, diverged
from .versions import PolicyVersions

IDLE_STRIDE = 16  # seats with no choice train the critic this seldom, since it must value them too


class PPOLearner(BaseAlgorithm):
    """Each rank has one."""

    _player: Policy | None = None  # of the average, for `predict`

    def __init__(self, setup: Setup, ranks: Ranks) -> None:
        self.setup, self.ranks, self.plan, self.ppo = setup, ranks, setup.plan, setup.plan.ppo
        self.counters, self.curve = setup.counters, setup.earlier.curve if setup.earlier else []
        self.figures: dict[str, float] = {}  # of the last update, by tag
        self._device = Device(self.plan.device, self.ppo)
        # A resume plays new games.
        starts = self.counters.starts
        self._games_seed = derive_seed(Purpose.PLAY, self.plan.seed, starts, ranks.rank)
        set_random_seed(self._games_seed % 2**32)  # for opponents that draw from global generators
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
        total_timesteps = self.plan.budget.steps or self.num_timesteps  # for callbacks to read
        self.games.reset(self._games_seed)
        callback.on_training_start(locals(), globals())
        while self.spent < 1 and self.num_timesteps < last and self.update(callback):
            pass
        if self.counters.steps > self.checked_at:
            self._check()
            self.dump_logs()
        callback.on_training_end()
        return self

    def update(self, callback: BaseCallback) -> bool:
        """Play one rollout and learn from it. Return False if a callback stopped it."""
        before, spent = self.counters, self.spent
        schedule = UpdateSchedule(self.plan, before.steps, spent)
        callback.on_rollout_start()
        with self._on_the_clock():
            if not self.collect_rollouts(callback, schedule):
                self.counters, self.num_timesteps = before, before.steps
                return False
            callback.on_rollout_end()
            self.train(schedule)
            self.versions.follow(self.ppo.average_rate, self.counters.updates)
            if schedule.anchored:
                self.versions.anchor_once()
            self._renew_league(before.steps)
            self.games.stagger(self.ranks.rank, self.ranks.size)
        self._player = None
        steps, seconds = self.counters.steps - before.steps, self.counters.seconds - before.seconds
        self.logger.record("time/steps_per_second", steps / seconds)
        due = int(self.spent * self.ppo.checks) > int(spent * self.ppo.checks)
        if due and self.counters.steps >= self.checked_at + self.checks.least_gap:
            with self._on_the_clock():
                self._check()
        self.figures = dict(self.logger.name_to_value)
        self.curve = extended(self.curve, self.counters, self.figures)
        self.dump_logs()
        return True

    def collect_rollouts(self, callback: BaseCallback, schedule: UpdateSchedule) -> bool:
        """A step is a turn of a seat that learns, or the pause before its next game."""
        games, buffer, steps, episodes, going = self.games, self.buffer, 0, 0, True
        networks = self.league.networks.copy() if self.league else {}
        networks |= {holder: trainee.network for holder, trainee in self.trainees.items()}
        actors = {who: Actor(one, self._device, valued=who < 0) for who, one in networks.items()}
        buffer.clear()
        games.pay_growth(schedule.growth)
        for step in range(self.ppo.n_steps):
            turns = games.count_turns()
            actions, choices = games.choose(actors, self._random, step % IDLE_STRIDE == 0)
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

    def train(self, schedule: UpdateSchedule) -> None:
        buffer, ppo, lesson = self.buffer, self.ppo, schedule.lesson(self.versions.anchor)
        own = np.flatnonzero(buffer.holders[: buffer.count] == LEARNER)
        if len(own) > 1:
            fit = explained_variance(buffer.values[own], buffer.returns[own])
            self.logger.record("train/explained_variance", fit)
        if schedule.teaching and buffer.count:
            agreed = (buffer.actions == buffer.advice)[: buffer.count]
            advantages = buffer.advantages[: buffer.count]
            advantages += schedule.tether * advantages.std() * agreed
            self.logger.record("imitation/agreement", agreed.mean())
        self.logger.record("train/learning_rate", lesson.rate)
        self.logger.record("train/clip_range", ppo.clip_range)
        before = [weight.detach().clone() for weight in self.network.parameters()]
        for tag, figure in self._teach(LEARNER, lesson).items():
            self.logger.record(tag, figure)
        if exploiter := self.trainees.get(EXPLOITER):
            # With so few seats it would fall behind, so it also takes the learner's steps.
            each = exploiter.network.parameters(), self.network.parameters(), before
            for weight, new, old in zip(*each, strict=True):
                weight.data += new.data - old
            self._teach(EXPLOITER, lesson._replace(anchor=None))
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
        return Policy(model_of(network), header.architecture, header, PolicyOptions(), name=name)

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
            self._player = self.as_policy(self.versions.average)
        player, shape = self._player, np.shape(features_in(observation))[:-1]
        player.options = PolicyOptions(deterministic=deterministic)
        masks = np.ones((*shape, self.network.actions)) if action_masks is None else action_masks
        memory = player.blank_memory(int(np.prod(shape))) if state is None else state[0].copy()
        memory[np.flatnonzero(False if episode_start is None else episode_start)] = 0
        draws = np.random.random(len(memory))
        return player.pick(observation, masks, draws, memory).reshape(shape), (memory,)

    def save(self, path: Any, *_: Any, **__: Any) -> None:
        """Write the average as a policy file, under any name. It holds no pickle."""
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        header = policy_header(self.plan, self.games.batch.task, self.counters.steps)
        save_policy(Path(path), header, weights_of(self.versions.average))

    def get_env(self) -> SB3VecEnv:
        """One game of the scenario, for callbacks that look at it. Training does not step it."""
        if not isinstance(self.env, SB3VecEnv):
            self.env = SB3VecEnv(self.plan.scenarios)
        return self.env

    def dump_logs(self) -> None:
        self.logger.dump(self.counters.steps)

    def checkpoint(self) -> Checkpoint:
        state = self.versions.state() | self.trainees[LEARNER].moments()
        standings, pool = self.league.state() if self.league else (None, {})
        digest, steps = names_digest(self.games.batch.task), (self.checked_at, self.best_at)
        return Checkpoint(
            self.plan, self.counters, digest, state, self.curve, standings, pool, *steps
        )

    def _setup_model(self) -> None:
        setup, plan, ranks, dtype = self.setup, self.plan, self.ranks, self._device.dtype
        worlds = worlds_for(setup, ranks)
        self.network = setup.network.clone().to(self.device)
        if plan.init is None:
            RuleScaling(self.network, plan.scenarios).initialise()
        self.policy = self.network  # type: ignore[assignment]
        ranks.follow_first(list(self.network.state_dict().values()))
        self.versions = PolicyVersions(self.network, trained=plan.init is not None)
        self.trainees, self.league = {LEARNER: self._trainee(self.network)}, None
        if plan.self_play:
            self.league = League(plan, self.versions.average, ranks, self._games_seed)
            bots = [*setup.others.opponents, *setup.others.allies]
            batch: Any = setup.self_play_batch(worlds, bots, self.league.line_up)
        else:
            batch = setup.batch_against_opponents(worlds)
        self.games = Games(batch, self.ppo, dtype, self.network.memory_size)
        self.teachers = [Teacher(one, batch) for one in setup.teachers]
        self.buffer = ChoiceBuffer(self.ppo.n_steps, self.network, batch, dtype)
        self.checks = Checks(setup, worlds, self._device, ranks)
        self.stats = EpisodeStats(self.games)
        self.observation_space, self.action_space = batch.observation_space, batch.action_space
        self.n_envs, self.num_timesteps = int(ranks.total(batch.seats.size)), self.counters.steps
        self.checked_at = self.best_at = 0  # the steps at the last check, and at the best
        if setup.earlier:
            self._restore(setup.earlier)
        elif self.league:
            self.league.update(0, batch.holders)
        if self.league and self.ppo.pool.exploiter_share:
            self.trainees[EXPLOITER] = self._trainee(self.network.clone())

    def _restore(self, earlier: Checkpoint) -> None:
        trainee, source = self.trainees[LEARNER], self.setup.source
        self.versions.restore(earlier.state, trainee.moments(), source)
        trainee.restore_moments(earlier.state)
        self.checked_at, self.best_at = earlier.checked_at, earlier.best_at
        if self.league and earlier.standings:
            self.league.restore(earlier.standings, earlier.pool, source)

    def _trainee(self, network: Network) -> Trainee:
        return Trainee(network, self.plan, self._device, self.ranks)

    def _advice(self, choices: Choices, actions: Integers, schedule: UpdateSchedule) -> Integers:
        """For each choice, that of its row's teacher. Where that guides, it also takes the turn."""
        if not schedule.teaching:
            return choices.actions
        step = self.games.batch.step_state.as_step(self.games.seen)
        by_teacher = np.array([one.advise(step).ravel() for one in self.teachers])
        advice: Integers = by_teacher[choices.rows % len(by_teacher), choices.rows]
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

    def _renew_league(self, steps_before: int) -> None:
        if league := self.league:
            steps, lifetime = self.counters.steps, self.ppo.pool.exploiter_steps
            league.update(steps, self.games.holders.reshape(self.games.batch.seats.shape))
            if EXPLOITER in self.trainees and steps // lifetime > steps_before // lifetime:
                league.retire(steps, self.trainees[EXPLOITER].network)
                self.trainees[EXPLOITER] = self._trainee(self.network.clone())
            for tag, figure in league.figures().items():
                self.logger.record(tag, figure)

    def _check(self) -> None:
        """The average becomes the best, unless it does worse than the best on held-out games."""
        versions, figures, self.checked_at = self.versions, {}, self.counters.steps
        if versions.best is not None and self.ppo.checks:
            figures = self.checks.lead(versions.average, versions.best, self.checked_at)
        if figures.get("held_out/lead", 0) >= 0:
            versions.keep_average()
            self.best_at = self.checked_at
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
