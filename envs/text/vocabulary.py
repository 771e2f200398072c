"""Places and the game's names, however they are spelled."""

import re
from collections.abc import Iterator

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.game import Game
from fiefdom.engine.actions.orders import names_in

from .syntax import verb_words

KINDS = ("building", "unit", "technology", "resource", "word")
_GAP = re.compile(r"[\s_-]+")
_X, _Y = (rf"(?:{axis}\s?[=:]\s?)?-?[0-9]{{1,9}}(?![0-9])" for axis in "xy")
PAIR = rf"{_X}\s?,\s?{_Y}"
PLACE = rf"[(\[]\s*{_X}(?:\s*[,|]\s*|\s+){_Y}\s*[)\]]"
PLAYER = r"player\s*#?[0-9]{1,9}(?![0-9])"
ALL_ALLIES = r"(?:all\s+)?(?:(?:my|our|the)\s+)?(?:allies|alliance|team)"


def read_place(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("-?[0-9]+", text)))


class Vocabulary:
    """A game's names, in any case, in the plural, and with spaces for underscores."""

    def __init__(self, game: Game) -> None:
        self.verbs = verb_words(game)
        self.names = {kind: names_in(game, kind) for kind in KINDS}
        self._spelled: dict[tuple[str, str], list[str]] = {}
        self._patterns: dict[str, str] = {}
        for kind, names in self.names.items():
            forms = [(form, name) for name in names for form in {name, *_other_numbers(name)}]
            for form, name in forms:
                self._spelled.setdefault((kind, _folded(form)), []).append(name)
            self._patterns[kind] = "|".join(
                r"[\s_-]*".join(map(re.escape, parts)) if all(parts) else re.escape(form)
                for form, _ in sorted(forms, key=lambda pair: (-len(pair[0]), pair))
                for parts in [_GAP.split(form)]
            )

    def pattern(self, kind: str) -> str:
        """A regular expression for the names of a kind, the longest first."""
        return rf"(?:{self._patterns[kind] or '(?!)'})(?![^\W_])"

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
