"""Numbers as people type them. A comma or a dot may group thousands, or may start a fraction."""

import re
from collections.abc import Sequence
from typing import Any, Self

_DOTTED = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_WITH_COMMA = re.compile(r"[-+]?([0-9]{1,3}(,[0-9]{2,3})*,[0-9]{3}(\.[0-9]*)?|[0-9.]+,[0-9]+)")
# No list has an item such as 000, and hardly one drops to one digit as 500,1,500 would.
_NO_LIST = re.compile(r",0[0-9]|(^|,)[0-9]{3},[1-9],[0-9]{3}(,|$)")
_SEPARATED = re.compile(r"[-+]?[0-9]+([,.:'\N{RIGHT SINGLE QUOTATION MARK}\s][0-9]+)+")
_ADVICE = "write a number as 1500 or 1.5"


class Dotted(float):
    """A number typed as 1.500, which in much of the world is 1500. What it is for decides."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = str(text)
        return number


def read_decimal(text: str, *, from_json: bool = False) -> float:
    """A program that writes JSON may write 1.125, but never 1.250."""
    doubtful = _DOTTED.fullmatch(text) and (text.endswith("0") or not from_json)
    return Dotted(text) if doubtful else float(text)


def comma_fault(text: str) -> str:
    return f"{text:.60} has a comma in it; {_ADVICE}"


def split_number(runs: Sequence[str], *, spaced: bool) -> str | None:
    """The run that may be one number, among a list's runs of numbers joined by bare commas.

    `[120,240]` is two numbers. `[500, 1,500]` is `spaced`, so its commas are of two kinds.
    """
    doubtful = (
        run for run in runs if _NO_LIST.search(run) or (spaced and _WITH_COMMA.fullmatch(run))
    )
    return next(doubtful, None)


def check_number(value: Any) -> Any:
    """For a rate or a factor, where 1.500 is one and a half."""
    if isinstance(value, bool):
        raise ValueError(f"expected a number, not {str(value).lower()}")
    if isinstance(value, str) and _SEPARATED.fullmatch(text := value.strip()):
        if "," in text:
            raise ValueError(comma_fault(text))
        if ":" in text:
            raise ValueError(f"{text:.60} has a colon in it; write one number, as 90 for 1:30")
        if mark := re.search(r"[^-+.0-9]", text):
            name = "a space" if mark[0].isspace() else "an apostrophe"
            raise ValueError(f"{text:.60} has {name} in it; {_ADVICE}")
        if text.count(".") > 1:
            raise ValueError(f"{text:.60} has more than one dot in it; {_ADVICE}")
    return float(value) if isinstance(value, Dotted) else value


def check_count(value: Any) -> Any:
    """For what is, or is rounded to, a whole number, where 1.125 is more likely to be 1125."""
    text = _typed(value)
    if _DOTTED.fullmatch(text):
        whole, fraction = text.replace(".", ""), f"{float(text):g}"
        fraction += "0" * (fraction == text)
        raise ValueError(f"the dot in {text} may separate thousands; write {whole} or {fraction}")
    return check_number(value)


def check_quantity(value: Any) -> Any:
    """For what may be in the thousands or have a fraction: 1.125 passes, and 1.500 does not."""
    return check_count(value) if _typed(value).endswith("0") else check_number(value)


def _typed(value: Any) -> str:
    if isinstance(value, Dotted):
        return value.text
    return value.strip() if isinstance(value, str) else ""
