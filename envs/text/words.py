"""Phrases and small facts that all parts of the text share."""

import math
from collections.abc import Iterable, Mapping, Sequence

from fiefdom.configs.schema.game import TechTreeNode
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.game.values import Place, TrainingBatch
from fiefdom.engine.state.geometry import centre

REMARK = "  # "  # what follows it on a line is no part of an order


def amounts(counts: Mapping[str, int], none: str = "nothing") -> str:
    """As in "20 axeman, 1 lord"."""
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count) or none


def by_name(numbers: Mapping[str, float]) -> str:
    """As in "mine 3, wall 0"."""
    return ", ".join(f"{name} {decimal(number)}" for name, number in numbers.items())


def decimal(number: float) -> str:
    return f"{number + 0.0:.3g}" if abs(number) < 1 else f"{round(number, 2):.16g}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def players(seats: Sequence[int]) -> str:
    """As in "players 2, 5"."""
    return f"player{'s' * (len(seats) > 1)} {', '.join(map(str, seats))}"


def joined(*parts: object, by: str = "; ") -> str:
    """The parts that are not false, so that each can be written as `condition and text`."""
    return by.join(str(part) for part in parts if part)


def section(title: str, lines: Iterable[object], most: int | None = None) -> str:
    """A title over the first `most` lines that are not false. It is empty if there are none."""
    kept = [str(line) for line in lines if line]
    more = most is not None and len(kept) > most and f"... and {len(kept) - most} more"
    return joined(title, *kept[:most], more, by="\n") if kept else ""


def distance(scenario: Scenario, one: Place, other: Place) -> float:
    """In a straight line. Equal distances compare as equal."""
    hexagonal = scenario.map.tiles == "hex"
    return round(math.dist(centre(hexagonal, *one), centre(hexagonal, *other)), 9)


def finish_second(batch: TrainingBatch) -> int:
    return batch.next_second + (batch.count - 1) * batch.seconds_each


def requirements(needs: Mapping[TechTreeNode, int]) -> str:
    """As in "barracks level 3, technology iron"."""
    return ", ".join(
        f"{need.name} level {level}" if need.kind == "building" else f"{need.kind} {need.name}"
        for need, level in needs.items()
    )
