"""A line of a reply as places, numbers and words, and the game's names however they are spelled."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.game import Game
from fiefdom.engine.actions.orders import names_in

KINDS = ("building", "unit", "technology", "resource")
_GAP = re.compile(r"[\s_-]+")
_COORDINATE = r"\s*(?:[xy]\s*[=:]\s*)?-?[0-9]{1,9}\s*"
PLACE = rf"[(\[]{_COORDINATE}[,|]{_COORDINATE}[)\]]"
_THOUSANDS = r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])"
_PATTERN = (
    r"(?P<remark>(?<=\s)(?:#|//)\s.*)"
    rf"|(?P<place>{PLACE}|(?!{_THOUSANDS})[0-9]{{1,4}},[0-9]{{1,4}}(?![0-9]))"
    r"|(?P<name>(?:NAMES)(?![^\W_]))"
    rf"|(?P<number>(?:(?<!\w)-)?(?:{_THOUSANDS}|[0-9]+)(?:\.[0-9]+)?)"
    r"|(?P<stop>[.!?](?!\w))"
    r"|(?P<word>[^\W\d_]+|[%,;:])"
)


class Token(NamedTuple):
    form: str  # "place", "number", "word" or "stop". One of the game's names is one word.
    text: str

    @property
    def word(self) -> str:
        return self.text.casefold()


def read_place(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("-?[0-9]+", text)))


class Vocabulary:
    """A game's names, in any case, in the plural, and with spaces for underscores."""

    def __init__(self, game: Game) -> None:
        self.names = {kind: names_in(game, kind) for kind in KINDS}
        self._spelled: dict[tuple[str, str], list[str]] = {}
        forms = set()
        for kind, names in self.names.items():
            for name in names:
                for form in {name, *_other_numbers(name)}:
                    self._spelled.setdefault((kind, _folded(form)), []).append(name)
                    forms.add(form)
        longest_first = sorted(forms, key=lambda form: (-len(form), form))
        patterns = (
            r"[\s_-]*".join(map(re.escape, parts)) if all(parts) else re.escape(form)
            for form in longest_first
            for parts in [_GAP.split(form)]
        )
        self._pattern = re.compile(_PATTERN.replace("NAMES", "|".join(patterns)), re.IGNORECASE)

    def tokens(self, line: str) -> list[Token]:
        found = ((str(one.lastgroup), one[0]) for one in self._pattern.finditer(line))
        return [
            Token("word" if form == "name" else form, text)
            for form, text in found
            if form != "remark"
        ]

    def knows(self, kind: str, text: str) -> bool:
        return (kind, _folded(text)) in self._spelled

    def name(self, kind: str, text: str) -> str:
        """The name that `text` spells. Any other text is returned as it is."""
        names = self._spelled.get((kind, _folded(text)), [])
        closest = [name for name in names if _folded(name) == _folded(text)] or names
        if text in names or not names:
            return text
        if len(closest) > 1:
            raise InputError(f"{text!r} could be {' or '.join(map(repr, closest))}")
        return closest[0]


def _folded(text: str) -> str:
    return _GAP.sub("", text).casefold()


def _other_numbers(name: str) -> Iterator[str]:
    """Its plural or singular, by the commonest rules of English."""
    for ending, other in (("", "s"), ("", "es"), ("man", "men"), ("y", "ies"), ("s", "")):
        if name.endswith(ending) and name != ending:
            yield name.removesuffix(ending) + other
