"""A tournament as one HTML page, which needs no network and runs no script."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from fiefdom.configs.files import FileKind
from fiefdom.configs.text import printable

from .palette import blend

MISSING = "\N{EN DASH}"
# Orange and blue stay apart under each kind of colour blindness, and are pale enough for dark text.
BEHIND, LEVEL, AHEAD = "#f0963c", "#f6f5f1", "#5aa0dc"
SHOWN_CAUSES = 5  # for each agent

# By two places in the standings, the id of a game with the first ahead, level and behind, or None.
Examples = Mapping[tuple[int, int], Sequence[str | None]]


class Axis(NamedTuple):
    """A scale from one round number to another."""

    ticks: range

    @classmethod
    def around(cls, low: float, high: float) -> "Axis":
        least = max(high - low, 4) / 4
        power = 10 ** math.floor(math.log10(least))
        step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= least)
        first, last = math.floor(low / step), math.floor(high / step) + 1
        return cls(range(first * step, last * step + 1, step))

    def place(self, value: float) -> str:
        """How far along `value` lies, as a CSS percentage."""
        return f"{(value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2%}"


def render_report(
    summary: Mapping[str, Any],
    examples: Examples | None = None,
    folder: str = ".",
    pages: Collection[str] = (),
) -> str:
    """The page for what `fiefdom tournament --json` prints.

    `folder` is the tournament's, as a word of a command, and `pages` names the replay pages in it.
    """
    template, axis = templates().get_template("report.html"), _rating_axis(summary["standings"])
    endings = [{"ending": name, "games": games} for name, games in summary["endings"].items()]
    games = {"examples": examples or {}, "folder": folder, "pages": pages}
    return template.render(
        summary, axis=axis, ending_rows=endings, shown_causes=SHOWN_CAUSES, **games
    )


def report_kind(name: str) -> FileKind:
    """The pages that are headed "Fiefdom `name`"."""
    heading = f'<p class="brand">Fiefdom {name}</p>'
    return FileKind(f"the page of a Fiefdom {name}", rb"\s*<!DOCTYPE html>.*" + heading.encode())


def templates() -> Environment:
    """The templates of the report pages, in which a user's text stays text."""
    environment = Environment(
        loader=PackageLoader("fiefdom.viewer"),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(count="{:,}".format, percent=_percent, signed=_signed, shade=_shade)
    environment.globals.update(missing=MISSING)
    return environment


def _rating_axis(standings: Sequence[Mapping[str, Any]]) -> Axis:
    return Axis.around(
        min(standing["rating_low"] for standing in standings),
        max(standing["rating_high"] for standing in standings),
    )


def _percent(share: float | None, unit: str = "%") -> str:
    """Whole percents, where 0 and 100 are kept for never and always."""
    if share is None:
        return MISSING
    if 0 < share < 0.01:
        return f"<1{unit}"
    return f">99{unit}" if 0.99 < share < 1 else f"{100 * share:.0f}{unit}"


def _signed(outcome: float) -> str:
    return f"{outcome:+z.2f}".replace("-", "\N{MINUS SIGN}")


def _shade(score: float) -> str:
    """The colour of a score from 0 to 1."""
    return blend(LEVEL, AHEAD if score > 0.5 else BEHIND, abs(2 * score - 1))
