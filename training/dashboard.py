"""What a run shows as it goes: a progress bar on stderr, and curves for TensorBoard."""

import time
from collections import Counter, deque
from pathlib import Path
from statistics import fmean
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from torch.utils.tensorboard.writer import SummaryWriter

from fiefdom.arena.games import winners
from fiefdom.envs.single_agent import SingleAgentBatch
from fiefdom.envs.steps import Step

from .plan import RunTotals

RECENT_GAMES = 400  # that the games' figures are averaged over


class EpisodeStats:
    """Watches the learner's games, and sums up each update."""

    def __init__(self, batch: SingleAgentBatch) -> None:
        self._batch = batch
        self._returns, self._lengths = np.zeros((2, batch.num_worlds))
        self.games = 0  # that ended during the last update
        self._verbs = [name.partition(":")[0] for name in batch.action_names]
        self._uses = np.zeros(len(self._verbs), np.int64)
        self._recent: deque[dict[str, float]] = deque(maxlen=RECENT_GAMES)

    def figures(self) -> dict[str, float]:
        """By TensorBoard tag: the recent games, and the last update's actions."""
        tags = self._recent[0] if self._recent else {}
        games = {tag: fmean(game[tag] for game in self._recent) for tag in tags}
        uses: Counter[str] = Counter()
        for verb, count in zip(self._verbs, self._uses.tolist(), strict=True):
            uses[verb] += count
        mix = {f"actions/{verb}": count / uses.total() for verb, count in uses.items()}
        return games | mix

    def begin_update(self) -> None:
        self.games = self._uses[:] = 0

    def watch(self, actions: NDArray[np.int64], step: Step) -> None:
        """Take note of the actions, and of the step that they led to."""
        self._uses += np.bincount(actions, minlength=len(self._uses))
        self._returns += step.rewards.mean(axis=1)
        self._lengths += 1
        self.forget(step.first)
        for index in np.flatnonzero(step.world_done).tolist():
            self.games += 1
            self._recent.append(
                {
                    "games/reward": self._returns[index],
                    "games/length": self._lengths[index],
                    "games/outcome": step.outcome[index, 0],
                    "games/win_rate": self._has_won(index),
                }
            )

    def forget(self, worlds: NDArray[Any]) -> None:
        """These worlds have begun new games."""
        self._returns[worlds] = self._lengths[worlds] = 0

    def _has_won(self, world: int) -> bool:
        worlds = self._batch.seating.worlds
        ranks, teams = worlds.table("players")["rank"], worlds.book_of(world).scenario.teams
        return bool(winners(ranks[world, :-1], teams)[self._batch.seats[world, 0]])


class Dashboard:
    """Where stderr is no terminal, the bar is a line for each tenth of the budget."""

    def __init__(self, logs: Path, start: RunTotals, spent: float, console: Console) -> None:
        # TensorBoard reads its files in order of name, which is that of time only to the second.
        while any(logs.glob(f"events.out.tfevents.{int(time.time())}.*")):
            time.sleep(0.05)
        # Points past the checkpoint come from training that a kill threw away.
        self._writer = SummaryWriter(str(logs), purge_step=start.steps + 1, flush_secs=10)
        self._console, self._tenths = console, int(spent * 10)
        self._bar = Progress(
            BarColumn(bar_width=None),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            TextColumn("{task.description}"),
            console=console,
            disable=not console.is_terminal,
            redirect_stdout=False,
            refresh_per_second=2,
        )
        self._task = self._bar.add_task("", total=1, completed=spent)  # type: ignore[arg-type]

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()
        self._writer.close()

    def show(self, counters: RunTotals, spent: float, figures: dict[str, float]) -> None:
        for tag, value in figures.items():
            self._writer.add_scalar(tag, value, counters.steps)
        status = f"{counters.steps:,} steps, {figures['time/steps_per_second']:,.0f}/s"
        if "games/win_rate" in figures:
            status += f", winning {figures['games/win_rate']:.0%}"
        self._bar.update(self._task, completed=spent, description=status)
        if self._bar.disable and int(spent * 10) > self._tenths:
            self._tenths = int(spent * 10)
            self._console.print(f"{spent:4.0%} {status}")
