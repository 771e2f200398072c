"""A run's folder, with its learning curve and the checkpoint that lets the run go on."""

import csv
import hashlib
import io
import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from fiefdom.agents.policies.network import Tensors, read_tensors, write_tensors
from fiefdom.agents.policies.policy import POLICY_FILE, header_for, save_policy
from fiefdom.agents.task import Task
from fiefdom.arena.stores import claim_folder
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, check_replaceable, user_path, write_text
from fiefdom.configs.loader import MODIFIED
from fiefdom.configs.schema.base import Settings, validate

from .league import POOL, PoolState
from .learner import policy_weights
from .plan import RunPlan, RunTotals

FORMAT_VERSION = 1
RUNS = Path("runs")
RESULT = FileKind("a run's result", rb'\{\s*"out": "[^\n]*\s*"policy": "')
CURVE = FileKind("a run's curve", rb"updates,steps,seconds,episodes,")
MAX_POINTS = 200
COLUMNS = ("updates", "steps", "seconds", "episodes", "win_rate", "outcome", "length", "rating")
_TAGS = {f"games/{column}": column for column in ("win_rate", "outcome", "length")}
_TAGS["ratings/learner"] = "rating"

Curve = list[dict[str, int | float]]


class CheckpointHeader(Settings):
    plan: RunPlan
    counters: RunTotals
    names_digest: str
    curve: Curve
    standings: PoolState | None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.counters.steps and not self.counters.seconds:
            raise ValueError("counters has steps that took no seconds")
        if self.plan.self_play != (self.standings is not None):
            raise ValueError("standings belong to self-play, which needs them")
        return self


@dataclass(frozen=True)
class Checkpoint:
    """A run as it stood between two updates."""

    plan: RunPlan
    counters: RunTotals
    names_digest: str
    state: Tensors  # the learner's
    curve: Curve
    standings: PoolState | None  # of the pool, in self-play
    pool: Tensors


def extended(curve: Curve, counters: RunTotals, figures: dict[str, float]) -> Curve:
    """Evenly spaced updates of `curve`, so that it stays small, and then this one."""
    stride = 2 ** (counters.updates // MAX_POINTS).bit_length()
    point = counters.model_dump(exclude={"starts"})
    point |= {column: figures[tag] for tag, column in _TAGS.items() if tag in figures}
    kept = [earlier for earlier in curve if earlier.get("updates", 0) % stride == 0]
    return [*kept, {column: round(value, 4) for column, value in point.items()}]


def as_csv(curve: Curve) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(curve)
    return text.getvalue()


def names_digest(task: Task) -> str:
    """A hash of what a network's inputs and outputs stand for."""
    names = json.dumps([task.feature_names, task.action_names])
    return hashlib.sha256(names.encode()).hexdigest()[:16]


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
        plan, state = checkpoint.plan, checkpoint.state
        stored = CheckpointHeader.model_validate(checkpoint, from_attributes=True)
        header = stored.model_dump(mode="json")
        write_tensors(
            self.checkpoint, "checkpoint", FORMAT_VERSION, header, state | checkpoint.pool
        )
        training = header["plan"] | {"steps": checkpoint.counters.steps}
        del training["scenario"]  # the file has it already
        training["further_scenarios"] = [one.name for one in plan.further_scenarios]
        described = header_for(task, plan.ppo.network, plan.ppo.forbid, training)
        save_policy(self.policy, described, policy_weights(state))
        write_text(self.curve, CURVE, as_csv(checkpoint.curve))

    def load(self) -> Checkpoint:
        stored, state = read_tensors(self.checkpoint, "checkpoint", FORMAT_VERSION)
        header = validate(CheckpointHeader, stored, f"{self.checkpoint}: damaged")
        for name, tensor in state.items():
            unsigned = name.startswith(("step.", "exp_avg_sq.")) and tensor.is_floating_point()
            if unsigned and (tensor.float() < 0).any():
                raise InputError(f"{self.checkpoint}: damaged: tensor {name!r} is negative")
        pool = {name: state.pop(name) for name in list(state) if name.startswith(POOL)}
        return Checkpoint(**dict(header), state=state, pool=pool)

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
