"""What the first rank does as a run goes: it keeps checkpoints, TensorBoard's log and a bar."""

import time
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import TensorBoardOutputFormat
from torch.utils.tensorboard.writer import SummaryWriter

from fiefdom.configs.files import quoted

from .learner import PPOLearner
from .run.folder import RunFolder

LINE_SECONDS = 5, 60  # without a terminal: before the first line, and at most between two


class _BetweenUpdates(BaseCallback):
    def __init__(self, learner: PPOLearner, console: Console) -> None:
        super().__init__()
        self._learner, self._console = learner, console

    def _on_step(self) -> bool:
        return True

    def _on_training_end(self) -> None:
        self._on_rollout_start()


class Checkpoints(_BetweenUpdates):
    """However its block ends, the last whole update is saved."""

    def __init__(self, learner: PPOLearner, console: Console, folder: RunFolder) -> None:
        super().__init__(learner, console)
        self._folder, self._latest = folder, learner.checkpoint()

    def __enter__(self) -> Self:
        self._save()
        return self

    def __exit__(self, *_: object) -> None:
        self._save()
        if self._latest.plan.budget.spent(counters := self._latest.counters) < 1:
            hint = f"go on with: fiefdom train --resume --out {quoted(self._folder.path)}"
            self._console.print(f"Stopped at {counters.steps:,} steps; {hint}", soft_wrap=True)

    def _on_rollout_start(self) -> None:
        self._latest = self._learner.checkpoint()
        if self._latest.counters.seconds - self._saved >= self._learner.ppo.checkpoint_seconds:
            self._save()

    def _save(self) -> None:
        self._folder.save(self._latest, self._learner.games.batch.task)
        self._saved = self._latest.counters.seconds


class TrainingBar(_BetweenUpdates):
    """Where stderr is no terminal, it is a line for each tenth of the budget, and each minute."""

    def __init__(self, learner: PPOLearner, console: Console) -> None:
        super().__init__(learner, console)
        self._tenths, self._due = (
            int(learner.spent * 10),
            learner.counters.seconds + LINE_SECONDS[0],
        )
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
        self._task = self._bar.add_task("", total=1, completed=learner.spent)  # type: ignore[arg-type]

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def _on_rollout_start(self) -> None:
        counters, spent, figures = (
            self._learner.counters,
            self._learner.spent,
            self._learner.figures,
        )
        if not figures:
            return
        status = f"{counters.steps:,} steps, {figures['time/steps_per_second']:,.0f}/s"
        if "games/win_rate" in figures:
            status += f", winning {figures['games/win_rate']:.0%}"
            status += f", outcome {figures['games/outcome']:+.2f}"
        self._bar.update(self._task, completed=spent, description=status)
        if self._bar.disable and (int(spent * 10) > self._tenths or counters.seconds >= self._due):
            self._tenths, self._due = int(spent * 10), counters.seconds + LINE_SECONDS[1]
            self._console.print(f"{spent:4.0%} {status}")


class ResumableLog(TensorBoardOutputFormat):
    """Points past `steps` come from training that a kill threw away, and are dropped."""

    def __init__(self, folder: Path, steps: int) -> None:
        # TensorBoard reads its files in order of name, which is that of time only to the second.
        while any(folder.glob(f"events.out.tfevents.{int(time.time())}.*")):
            time.sleep(0.05)
        self.writer, self._is_closed = SummaryWriter(str(folder), purge_step=steps + 1), False
