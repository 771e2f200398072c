"""Keeping a user's text from passing for anything else."""

import re


def printable(text: str) -> str:
    """The text, with escapes for what a terminal would obey or UTF-8 cannot hold."""
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula, even one that splits at semicolons."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", text)
