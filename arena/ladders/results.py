"""What a benchmark finds, and the file that keeps it."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, check_format, user_path, write_text

from ..calls import JsonResult
from ..tournament.rows import PlayedGame

FORMAT_VERSION = 1
FILE_KIND = FileKind.stamped("benchmark")
MAX_FILE_BYTES = 16 * 2**20


@dataclass(frozen=True)
class MeanOutcome:
    """It is in [-1, 1], with its 95% interval. A win is sole first place for a side."""

    score: float
    score_low: float
    score_high: float
    win_rate: float
    illegal_actions: int  # of the agents under test


@dataclass(frozen=True)
class BenchmarkScore(MeanOutcome):
    label: str
    name: str  # its versioned name or its path, with its parameters
    digest: str  # of its content


@dataclass(frozen=True)
class RunScore(BenchmarkScore):
    """Of one agent under test, with what its file says of its training, if it is a policy."""

    steps: int | None
    met: list[str]  # the agents that it trained with or against, or began as
    recorded: bool  # all its training is on record, so that breaches can be found


@dataclass(frozen=True)
class TrackScore(MeanOutcome):
    name: str
    rungs: list[BenchmarkScore]
    breaches: list[str]  # how the agents' training broke the track's rule


@dataclass(frozen=True)
class Benchmark(JsonResult):
    """With several runs, every interval but a run's own is across training seeds as well."""

    protocol: str  # it ends in "(modified)" unless the benchmark is `standard`
    standard: bool
    deviations: list[str]
    scenario: str
    scenario_digest: str
    version: str
    games: int  # of each run, in the score
    score: float
    score_low: float
    score_high: float
    runs: list[RunScore]
    ladder: list[BenchmarkScore]  # of all runs, against each rung of the first track
    tracks: list[TrackScore]  # none in ladder-v0
    also: list[BenchmarkScore]  # against each further opponent, which is no part of the score
    # By run, opponent, map and the run's side. A file does not keep them.
    rows: list[PlayedGame] = field(repr=False, compare=False, default_factory=list)

    def save(self, path: str | Path) -> None:
        stamp = {"format": "fiefdom-benchmark", "version": FORMAT_VERSION}
        text = json.dumps(stamp | {"result": self.to_json()}, indent=1)
        write_text(user_path(path), FILE_KIND, text + "\n")


def load_benchmark(path: str | Path) -> Benchmark:
    """The result that `benchmark` wrote to `out`, without its rows."""
    file = user_path(path)
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{file}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
        stored: Any = json.loads(file.read_bytes())
        check_format(file, stored, "benchmark", FORMAT_VERSION)
        return TypeAdapter(Benchmark).validate_python(stored.get("result"))
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, ("result", *first["loc"])))
        raise InputError(f"{file}: damaged: {where}: {first['msg']}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file}: cut off, damaged or not JSON ({error})") from None
