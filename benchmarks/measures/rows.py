"""A row of the table: a figure, its target, and how both are written."""

import math
from typing import NamedTuple

HEADING = "| name | what | measured | target | | from |\n|---|---|---|---|---|---|"


class Row(NamedTuple):
    """One with neither bound is only reported."""

    what: str
    figure: float
    unit: str
    detail: str = ""  # the figures that it was worked out from
    least: float | None = None
    most: float | None = None

    @property
    def met(self) -> bool:
        high_enough = self.least is None or self.figure >= self.least
        return high_enough and (self.most is None or self.figure <= self.most)

    def markdown(self, name: str) -> str:
        bounds = {"at least": self.least, "at most": self.most}
        target = ", ".join(
            f"{words} {bound:.3g}{self.unit}"
            for words, bound in bounds.items()
            if bound is not None
        )
        verdict = target and ("met" if self.met else "**missed**")
        cells = f"`{name}`", self.what, rounded(self.figure) + self.unit, target, verdict
        return f"| {' | '.join((*cells, self.detail))} |"


def rounded(number: float) -> str:
    """To three significant figures, with no exponent."""
    places = 2 - math.floor(math.log10(abs(number) or 1))
    return f"{round(number, places):,.{max(0, places)}f}"
