"""A run as it stood between two updates, with its learning curve, and the file that holds it."""

import csv
import hashlib
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from fiefdom.agents.policies.weights import Tensors, prefixed, read_tensors, under, write_tensors
from fiefdom.agents.task import Task
from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.base import Settings, validate

from .plan import NonNegative, RunPlan, RunTotals
from .settings import Weight

FORMAT_VERSION = 2
POOL = "pool."  # begins the names of the snapshots' tensors
MAX_POINTS = 200
COLUMNS = ("updates", "steps", "seconds", "episodes", "win_rate", "outcome", "length", "rating")
_TAGS = {f"games/{column}": column for column in ("win_rate", "outcome", "length")}
_TAGS["ratings/learner"] = "rating"
# What version 1 had no settings for, as near as may be to how it trained.
_VERSION_1: dict[str, Any] = {
    **{"learner_seats": 1, "advantage_share": 1, "sequence_steps": 16, "precision": "float32"},
    **{"average_rate": 0.02, "checks": 10, "aggression": 0, "team_spirit": 0},
    "init": {"schedule_start": 0, "warm_up_steps": 0},
    "anchor": {"weight": 0, "after_steps": None},
}
_VERSION_1_IMITATION = {"budget_share": None, "schedule_end": 0}
_VERSION_1_POOL = {
    "share": 1,
    "majority_share": 0,
    "exploiter_share": 0,
    "exploiter_steps": 20_000_000,
}

Curve = list[dict[str, int | float]]


class PoolState(Settings):
    """What a checkpoint says of the pool. A snapshot is known by the step at which it was taken."""

    bots: list[str]
    snapshots: Annotated[list[NonNegative], Field(min_length=1)]
    exploiters: list[NonNegative] = []  # those of the snapshots that were exploiters
    wins: list[list[Weight]]  # of row over column: the bots, the snapshots, then the learner

    @model_validator(mode="after")
    def _check(self) -> Self:
        size = len(self.bots) + len(self.snapshots) + 1
        if [len(row) for row in self.wins] != [size] * size:
            raise ValueError("wins does not have a row and a column for each member")
        return self


class CheckpointHeader(Settings):
    plan: RunPlan
    counters: RunTotals
    names_digest: str
    curve: Curve
    standings: PoolState | None
    checked_at: NonNegative
    best_at: NonNegative

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.counters.steps and not self.counters.seconds:
            raise ValueError("counters has steps that took no seconds")
        if self.plan.self_play != (self.standings is not None):
            raise ValueError("standings belong to self-play, which needs them")
        return self


@dataclass(frozen=True)
class Checkpoint:
    plan: RunPlan
    counters: RunTotals
    names_digest: str
    state: Tensors  # the learner's
    curve: Curve
    standings: PoolState | None  # of the pool, in self-play
    pool: Tensors
    checked_at: int  # the steps at the last check
    best_at: int  # and at the one that kept the best

    @property
    def policy_steps(self) -> int:
        return self.best_at if under("best.", self.state) else self.counters.steps

    @property
    def policy_weights(self) -> Tensors:
        """The best that the checks have found or, before the first, the average."""
        return under("best.", self.state) or under("average.", self.state)


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    header = CheckpointHeader.model_validate(checkpoint, from_attributes=True)
    tensors = checkpoint.state | prefixed(POOL, checkpoint.pool)
    write_tensors(path, "checkpoint", FORMAT_VERSION, header.model_dump(mode="json"), tensors)


def read_checkpoint(path: Path) -> Checkpoint:
    stored, state = read_tensors(path, "checkpoint", FORMAT_VERSION)
    if under("weights.actor.0.", state):  # no network of a later version has such a layer
        state = _from_version_1(stored, state, path)
    header = validate(CheckpointHeader, stored, f"{path}: damaged")
    for name, tensor in state.items():
        unsigned = name.startswith(("step.", "exp_avg_sq.")) and tensor.is_floating_point()
        if unsigned and (tensor.float() < 0).any():
            raise InputError(f"{path}: damaged: tensor {name!r} is negative")
    own = {name: tensor for name, tensor in state.items() if not name.startswith(POOL)}
    return Checkpoint(**dict(header), state=own, pool=under(POOL, state))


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


def _from_version_1(header: dict[str, Any], state: Tensors, path: Path) -> Tensors:
    """Change the header in place, and return the tensors. Its weights were its policy."""
    try:
        plan = header["plan"]
        plan["ppo"] = _VERSION_1 | plan["ppo"] | {"pool": _VERSION_1_POOL | plan["ppo"]["pool"]}
        plan["ppo"]["imitation"] = _VERSION_1_IMITATION | plan["ppo"]["imitation"]
        header["checked_at"] = header["best_at"] = header["counters"]["steps"]
        if plan.get("self_play"):  # its pool had the scenario's bots, though none was named
            plan["usual_opponents"] = False
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{path}: damaged: it has no whole plan") from None
    state = {name.replace(".actor.", ".", 1): tensor for name, tensor in state.items()}
    weights = under("weights.", state)
    return state | prefixed("average.", weights) | prefixed("best.", weights)
