"""A balance report as one HTML page, and the wording that it shares with the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from .report import templates

Row = Mapping[str, Any]

# The verdicts on a difference that is not clear: its interval is narrow, or it is not.
LITTLE_CHANGE, TOO_FEW_GAMES = "little or no change", "too few games to tell"

_WORDING = {
    "score": "the score of {}",
    "nation": "the outcome of {}",
    "ending": "the share that ends by {}",
    "draws": "the share of draws",
    "steps": "the length in steps",
}
_USAGE = ("unit", "building", "technology", "action")
# The other measures are shares.
_FORMATS = {"nation": "z.3f", "steps": "z,.0f"} | dict.fromkeys(_USAGE, "z,.2f")


def render_balance(report: Row) -> str:
    """The page for what `fiefdom balance --json` prints."""
    template, sides = templates().get_template("balance.html"), _side_by_side(report["variants"])
    wording = {"amount": amount, "changes": changes, "is_usage": is_usage, "verdict": _verdict}
    return template.render(report, side_by_side=sides, **wording)


def is_usage(difference: Row) -> bool:
    """Whether it is of orders for each seat and game, and not of results."""
    return difference["measure"] in _USAGE


def describe(difference: Row) -> str:
    """What a row of differences is about."""
    if is_usage(difference):
        return f"the use of the {difference['measure']} {difference['of']}"
    return _WORDING[difference["measure"]].format(difference["of"])


def amount(measure: str, value: float, *, signed: bool = False) -> str:
    sign = "+" if signed or measure == "nation" else ""
    return format(value, sign + _FORMATS.get(measure, "z.1%"))


def changes(difference: Row) -> list[str]:
    """The change, and the two ends of its interval."""
    keys = "difference", "difference_low", "difference_high"
    return [amount(difference["measure"], difference[key], signed=True) for key in keys]


def _verdict(difference: Row) -> str:
    """The earliest reports have `clear` alone."""
    direction = "rises" if difference["difference"] > 0 else "falls"
    return str(difference.get("verdict", direction if difference["clear"] else TOO_FEW_GAMES))


def _side_by_side(variants: Sequence[Row]) -> dict[str, list[Row | None]]:
    """For each measure, its row in each variant after the first."""
    later = [{describe(row): row for row in variant["differences"]} for variant in variants[1:]]
    subjects = sorted(
        (one for rows in later for one in rows.items()), key=lambda one: is_usage(one[1])
    )
    return {subject: [own.get(subject) for own in later] for subject, _ in subjects}
