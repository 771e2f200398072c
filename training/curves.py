"""A run's learning curve, thinned as it grows so that it stays small."""

import csv
import io

from .plan import Counters

MAX_POINTS = 200
COLUMNS = ("updates", "steps", "seconds", "episodes", "win_rate", "outcome", "length", "rating")
_TAGS = {
    "games/win_rate": "win_rate",
    "games/outcome": "outcome",
    "games/length": "length",
    "ratings/learner": "rating",
}

Curve = list[dict[str, int | float]]


def extended(curve: Curve, counters: Counters, figures: dict[str, float]) -> Curve:
    """Evenly spaced updates of `curve`, and then this one."""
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
