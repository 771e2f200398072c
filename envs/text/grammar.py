"""The grammar of an order in words. A line must match it from end to end.

    order  = [city] VERB fields [city]      with the fields as in the verb's line of `SYNTAX`
           | "wait" ["until" ["second"] NUMBER | ["for"] NUMBER [TIME]]
    city   = ("in" | "at" | "from") PLACE   which may also stand between two fields
    troops = COUNT UNIT (("," | "and") COUNT UNIT)*      and cargo likewise

In a political order, "player" NUMBER may stand for a place. Only Markdown, `_FILLER` before a word,
the verb's `padding`, a closing full stop and a remark are passed over.
"""

import re
from collections.abc import Iterator
from typing import Any

from fiefdom.configs.errors import InputError, unknown

from .syntax import FIELDS, FLAGS, POLITICAL, SYNTAX, WAIT, OrderField, usage
from .vocabulary import ALL_ALLIES, PAIR, PLACE, PLAYER, Vocabulary, read_place

ALL = "all"  # in place of a count: those at home
_TIMES = {
    "seconds": "s|secs?|seconds?",
    "minutes": "m|mins?|minutes?",
    "hours": "h|hrs?|hours?",
    "days": "d|days?",
    "steps": "steps?|turns?|rounds?",
}
_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?(?![0-9])"
_ONE = "an?|one"
_AND = r",\s*and|,|and"
_FILLER = "the|my|our|a|new|more|city|:"
_MARKDOWN = r"""[\s*_`"']*+"""
_BULLET = re.compile(r"\s*(?:[-+*>]|[0-9]+[.)])\s")
_REMARK = re.compile(r"(?<=\s)#(?![0-9]).*")
_WORD_END = r"(?!(?<=[^\W\d_])[^\W\d_])"  # not between two letters


def split_lines(vocabulary: Vocabulary, text: str) -> Iterator[str]:
    """Without bullets and remarks. A line that is nothing but troops joins the one before it.

    So do a mistyped unit and the other items of a list of troops, so that the order is refused
    and not played without them.
    """
    item = rf"(?:{_NUMBER}|{ALL}|{_ONE})\s+(?>{vocabulary.pattern('unit')}|[^\W\d]+)"
    troops = re.compile(rf"(?:and )?{item}(?:\s*(?:{_AND})\s*{item})*\s*(?:,|and|\.)?", re.I)
    last, listing = "", False
    for whole in filter(str.strip, text.splitlines()):
        bullet = _BULLET.match(whole)
        line = _REMARK.sub("", whole[bullet.end() if bullet else 0 :]).strip()
        listing = bool(
            last and (troops.fullmatch(re.sub("[*`]", "", line)) or (listing and bullet))
        )
        if listing:
            last += " " if re.search(r"(,|and|with|:)\Z", last[-4:], re.I) else ", "
        elif last:
            yield last
        last = last + line if listing else line
    if last:
        yield last


class Line:
    """One line, read from left to right. `word` is the verb that opens it, if one does.

    It is an order, with the `fields` that its JSON would have, unless it has a `fault`.
    """

    def __init__(self, vocabulary: Vocabulary, text: str) -> None:
        self._vocabulary, self._rest = vocabulary, text
        self.fields: dict[str, Any] = {}
        self._city("in|at|from")
        if self.fields:
            self._take(",")
        self.word = self._take("|".join(vocabulary.verbs), filler=False).lower()
        self.fault = ""
        try:
            self._order()
        except InputError as error:
            form = (
                f' Write "{usage(self.fields["verb"])}".' if self.word in vocabulary.verbs else ""
            )
            self.fault = f"{error}{'.' * (not str(error).endswith('?'))}{form}"

    def _order(self) -> None:
        verbs = self._vocabulary.verbs
        if self.word not in verbs:
            raise InputError(unknown("verb", self._next_word(), verbs))
        troops = rf"\s*{_NUMBER}\s*(?:{self._vocabulary.pattern('unit')})"
        trains = self.word == "build" and re.match(troops, self._rest, re.I)
        self.fields["verb"] = verb = "train" if trains else verbs[self.word]
        if self.word in FLAGS:
            self.fields[self.word] = True
        if verb == WAIT:
            self._wait()
        else:
            self._template(verb)
        if not re.fullmatch(rf"{_MARKDOWN}\.?{_MARKDOWN}", self._rest):
            raise InputError(f"{self._rest.strip()[:80]!r} is left over after the order")

    def _template(self, verb: str) -> None:
        fields = {f"{{{field.name}}}": field for field in FIELDS[verb]}
        self._padding(verb)
        for part in SYNTAX[verb].template.split():
            field = fields.get(part)
            self._city("from" if field and field.form == "place" else "in|at|from")
            if field:
                self.fields[field.name] = self._value(field)
            elif f"{{{part}}}" not in fields:  # a number's name may be left out
                self._need(part, f'"{part}"')
        self._padding(verb)
        self._city("in|at|from")
        self._clauses({field.name: field for field in FIELDS[verb] if field.optional})

    def _padding(self, verb: str) -> None:
        if pattern := SYNTAX[verb].padding:
            self._take(pattern)

    def _clauses(self, fields: dict[str, OrderField]) -> None:
        """The fields that may be left out, in any order."""
        while fields and (name := self._take("|".join(fields)).casefold()) in fields:
            self.fields[name] = self._value(fields.pop(name))
            self._city("in|at|from")

    def _value(self, field: OrderField) -> object:
        if field.form == "place":
            who = f"{PLAYER}|{ALL_ALLIES}" if field.name == "to" else PLAYER
            if self.fields["verb"] in POLITICAL and (text := self._take(who)):
                return text
            self._take("at|in|on")
            return read_place(self._need(f"{PLACE}|{PAIR}", "a place"))
        if field.form == "name":
            return self._name(field.kind)
        if field.form == "number":
            self._take(rf"{field.name}(?:\s*#)?|#")  # as in "recall support #1"
            return self._number(_ONE if field.name == "count" else _NUMBER)
        counts: dict[str, str] = {}
        while True:
            count, name = self._number(f"{ALL}|{_ONE}"), self._name(field.kind)
            if name in counts:
                raise InputError(f"{name} is named twice")
            counts[name] = count
            if not self._take(rf"(?:{_AND})(?=[\s*`]*(?:[0-9]|(?:{ALL}|{_ONE})\s))"):
                return counts

    def _wait(self) -> None:
        if self._take("until|till"):
            self._take("second")
            self.fields["until"] = self._number()
            self._take(_TIMES["seconds"])
        elif number := self._take(rf"(?:for\s+)?{_NUMBER}"):
            unit = next((unit for unit, words in _TIMES.items() if self._take(words)), "seconds")
            self.fields[unit] = re.sub(r"[^0-9.]", "", number)

    def _city(self, prepositions: str) -> None:
        fillers = rf"(?:{_MARKDOWN}(?:{_FILLER}|at)){{0,4}}{_MARKDOWN}"
        pattern = rf"(?:{prepositions}){fillers}(?:{PLACE}|{PAIR})"
        if "city" not in self.fields and (phrase := self._take(pattern, filler=False)):
            self.fields["city"] = read_place(phrase)

    def _number(self, words: str = _NUMBER) -> str:
        """In digits, or else one of `words`."""
        text = self._need(f"{_NUMBER}|{words}", "a number in digits").lower()
        return "1" if re.fullmatch(_ONE, text) else text.replace(",", "")

    def _name(self, kind: str) -> str:
        if text := self._take(self._vocabulary.pattern(kind)):
            return self._vocabulary.name(kind, text)
        raise InputError(unknown(kind, self._next_word(), self._vocabulary.names[kind]))

    def _next_word(self) -> str:
        while self._take(_FILLER):
            pass
        return next(iter(re.findall(r"[^\s*`.,]+", self._rest)), "")

    def _need(self, pattern: str, what: str) -> str:
        if text := self._take(pattern):
            return text
        where = f"at {self._rest.strip()[:80]!r}" if self._rest.strip() else "at the end"
        raise InputError(f"{what} is expected {where}")

    def _take(self, pattern: str, *, filler: bool = True) -> str:
        """Move past `pattern` and return its text, which is empty if it does not come next."""
        skipped = rf"(?:{_MARKDOWN}(?:{_FILLER}){_WORD_END}){{0,{4 * filler}}}?{_MARKDOWN}"
        found = re.match(rf"{skipped}({pattern}){_WORD_END}", self._rest, re.I)
        self._rest = self._rest[found.end() :] if found else self._rest
        return found[1] if found else ""
