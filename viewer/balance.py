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
MECHANIC_NAMES = {
    "alliances": "alliances",
    "wonder": "the wonder",
    "shipments": "shipments",
    "market": "the market",
    "words": "words",
    "loyalty": "loyalty",
    "protection_seconds": "protection",
}
# The tallies of politics that are shares, and those others whose names do not say what they count.
_SHARES = {"time_allied": "players' time spent allied", "wonder_endings": "games ended by a wonder"}
_COUNTS = {
    "alliances_left": "departures from alliances",
    "loyalty_lowered": "attacks that lowered loyalty",
    "protection_forfeited": "protections given up",
}
_USAGE = ("unit", "building", "technology", "action")
# The other measures are shares.
_FORMATS = {"nation": "z.3f", "steps": "z,.0f"} | dict.fromkeys((*_USAGE, "politics"), "z,.2f")


def render_balance(report: Row) -> str:
    """The page for what `fiefdom balance --json` prints."""
    template, sides = templates().get_template("balance.html"), _side_by_side(report["variants"])
    wording = {"amount": amount, "changes": changes, "is_usage": is_usage, "verdict": _verdict}
    politics = {"mechanics": MECHANIC_NAMES, "tally_label": _tally_label, "tally": _tally}
    return template.render(report, side_by_side=sides, **wording, **politics)


def is_usage(difference: Row) -> bool:
    """Whether it is of orders for each seat and game, and not of results."""
    return difference["measure"] in _USAGE


def describe(difference: Row) -> str:
    """What a row of differences is about."""
    if is_usage(difference):
        return f"the use of the {difference['measure']} {difference['of']}"
    if difference["measure"] in ("politics", "political_share"):
        return f"the {_tally_label(difference['of'])}"
    return _WORDING[difference["measure"]].format(difference["of"])


def amount(measure: str, value: float, *, signed: bool = False) -> str:
    sign = "+" if signed or measure == "nation" else ""
    return format(value, sign + _FORMATS.get(measure, "z.1%"))


def changes(difference: Row) -> list[str]:
    """The change, and the two ends of its interval."""
    keys = "difference", "difference_low", "difference_high"
    return [amount(difference["measure"], difference[key], signed=True) for key in keys]


def political_measure(name: str) -> str:
    """The kind of measure that a tally of politics is."""
    return "political_share" if name in _SHARES else "politics"


def tally_in_words(name: str, value: float) -> str:
    """As in "1.50 trades"."""
    return f"{_tally(name, value)} {_tally_label(name).removeprefix('share ')}"


def _tally_label(name: str) -> str:
    return (
        f"share of {_SHARES[name]}"
        if name in _SHARES
        else _COUNTS.get(name, name.replace("_", " "))
    )


def _tally(name: str, value: float) -> str:
    """What did happen never reads as 0."""
    least = 0.001 if name in _SHARES else 0.01
    return "<" * (0 < value < least) + amount(political_measure(name), value and max(value, least))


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
