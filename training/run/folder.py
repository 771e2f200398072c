"""A run's folder, and the files in it."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Self

from fiefdom.agents.policies.files import POLICY_FILE
from fiefdom.agents.policies.weights import save_policy
from fiefdom.agents.task import Task
from fiefdom.arena.stores import claim_folder
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, check_replaceable, user_path, write_text
from fiefdom.configs.loader import MODIFIED

from .checkpoints import Checkpoint, as_csv, read_checkpoint, write_checkpoint
from .plan import RunPlan, policy_header

RUNS = Path("runs")
RESULT = FileKind("a run's result", rb'\{\s*"out": "[^\n]*\s*"policy": "')
CURVE = FileKind("a run's curve", rb"updates,steps,seconds,episodes,")


class RunFolder:
    """Where a run keeps its files. It touches no others."""

    def __init__(self, path: str | Path) -> None:
        self.path = user_path(path)
        self.policy = self.path / POLICY_FILE
        self.checkpoint = self.path / "checkpoint.safetensors"
        self.result = self.path / "result.json"
        self.curve = self.path / "curve.csv"
        self.tensorboard = self.path / "tensorboard"

    @classmethod
    def unused(cls, plan: RunPlan) -> Self:
        """Make the first of runs/NAME-1, runs/NAME-2, ... that no other process has made."""
        stem = plan.scenario.name.removesuffix(MODIFIED).removesuffix("-v0")
        name = "".join(letter if letter.isalnum() else "-" for letter in stem)
        with _writing_in(RUNS):
            RUNS.mkdir(exist_ok=True)
        numbers = count(1)
        while True:
            path = RUNS / f"{name}-{next(numbers)}"
            with _writing_in(path), suppress(FileExistsError):
                path.mkdir()
                return cls(path)

    def claim(self) -> AbstractContextManager[Path]:
        """Hold the folder for this run alone. Refuse one with other files by the run's names."""
        check_replaceable(self.checkpoint, FileKind.stamped("checkpoint"))
        check_replaceable(self.policy, FileKind.stamped("policy"))
        check_replaceable(self.result, RESULT)
        check_replaceable(self.curve, CURVE)
        with _writing_in(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
        return claim_folder(self.path, ".training.lock")

    def prepare(self, *, resume: bool, overwrite: bool) -> None:
        """Make a claimed folder ready. An earlier run in it must be resumed, or overwritten."""
        with _writing_in(self.path):
            if not (resume or overwrite) and any(file.exists() for file in self._files()):
                raise InputError(
                    f"{self.path} holds an earlier run: go on with it (--resume), "
                    "replace it (--overwrite), or name another folder"
                )
            self.tensorboard.mkdir(exist_ok=True)
            drafts = self.path.glob(f".{'[0-9a-f]' * 12}.part")  # of a write that was killed
            for file in [*drafts, *([self.result] if resume else self._files())]:
                file.unlink(missing_ok=True)

    def save(self, checkpoint: Checkpoint, task: Task) -> None:
        """Write the checkpoint, and the policy and the curve that are in it."""
        write_checkpoint(self.checkpoint, checkpoint)
        header = policy_header(checkpoint.plan, task, checkpoint.policy_steps)
        save_policy(self.policy, header, checkpoint.policy_weights)
        write_text(self.curve, CURVE, as_csv(checkpoint.curve))

    def load(self) -> Checkpoint:
        return read_checkpoint(self.checkpoint)

    def save_result(self, result: dict[str, Any]) -> None:
        write_text(self.result, RESULT, json.dumps(result, indent=2) + "\n")

    def _files(self) -> list[Path]:
        logs = self.tensorboard.glob("events.out.tfevents.*")
        return [self.checkpoint, self.policy, self.result, self.curve, *logs]


@contextmanager
def _writing_in(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot keep a run in {path}: {error.strerror}") from None
