"""A balance report as one HTML page, and the wording that it shares with the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from fiefdom.viewer.report import templates

Row = Mapping[str, Any]

_WORDING = {
    "score": "the score of {}",
    "nation": "the outcome of {}",
    "ending": "the share that ends by {}",
    "draws": "the share of draws",
    "steps": "the length in steps",
}
_FORMATS = {"nation": "z.3f", "steps": "z,.0f"}  # the other measures are shares


def render_balance(report: Row) -> str:
    """The page for what `fiefdom balance --json` prints."""
    template, sides = templates().get_template("balance.html"), _side_by_side(report["variants"])
    return template.render(report, side_by_side=sides, amount=amount, changes=changes)


def describe(difference: Row) -> str:
    """What a row of differences is about."""
    return _WORDING[difference["measure"]].format(difference["of"])


def amount(measure: str, value: float, *, signed: bool = False) -> str:
    sign = "+" if signed or measure == "nation" else ""
    return format(value, sign + _FORMATS.get(measure, "z.1%"))


def changes(difference: Row) -> list[str]:
    """The change, and the two ends of its interval."""
    keys = "difference", "difference_low", "difference_high"
    return [amount(difference["measure"], difference[key], signed=True) for key in keys]


def _side_by_side(variants: Sequence[Row]) -> dict[str, list[Row | None]]:
    """For each measure, its row in each variant after the first."""
    later = [{describe(row): row for row in variant["differences"]} for variant in variants[1:]]
    return {subject: [own.get(subject) for own in later] for rows in later for subject in rows}
