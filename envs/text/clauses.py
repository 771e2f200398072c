"""An order in words: finding the clauses that give one, and reading a clause's fields.

A clause is read by its order's fields and not by a grammar, so their order and the words between
them matter little. Whatever could be read in two ways is refused, and never guessed at.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from fiefdom.configs.errors import InputError, nearest, unknown
from fiefdom.engine.game.knowledge import KnownFacts

from .syntax import FIELDS, VERB_WORDS, WAIT, usage
from .tokens import Token, Vocabulary, read_place

TIME_UNITS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], "seconds"),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], "minutes"),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], "hours"),
    **dict.fromkeys(["d", "day", "days"], "days"),
    **dict.fromkeys(["step", "steps", "turn", "turns", "round", "rounds"], "steps"),
}
# A verb after one of these is meant. "ll" and "s" are what is left of "I'll" and "let's".
_JOINS = {"and", "then", "or", "also", ",", ";"}
_LEADS = {*_JOINS, "i", "we", "ll", "s", "will", "should", "to", "is", "so", "now", "first", ":"}
# After one of these, a sentence only talks about an order. "t" is from "can't".
_HEDGES = {"not", "no", "never", "t", "cannot", "unable", "too", "enough", "could", "might", "if"}
_HEDGES |= {"when", "once", "before", "after", "later", "rather", "tried", "failed", "wanted"}
_REASONS = {"because", "since", "so", "which", "while"}  # they end a clause
_ARTICLES = {"a", "an", "one"}
_FILLERS = {",", ";", ":", "x", "of", "more", "new", "the", "my", "units", "unit"}


@dataclass
class Clause:
    verb: str
    tokens: list[Token]  # from the word that gives the verb, and any place before it
    opens_line: bool

    def has_details(self, vocabulary: Vocabulary) -> bool:
        """Whether it says more than "attack is risky" does."""
        names = [name for one in FIELDS[self.verb] for name in vocabulary.names.get(one.kind, ())]
        return any(one.form != "word" or nearest(one.text, names) for one in self.tokens[1:])


def find_clauses(vocabulary: Vocabulary, line: str) -> Iterator[Clause]:
    runs = groupby(vocabulary.tokens(line), lambda token: token.form == "stop")
    opening = True
    for sentence in (list(tokens) for stop, tokens in runs if not stop):
        yield from _clauses(vocabulary, sentence, opening)
        opening = opening and all(token.form == "number" for token in sentence)  # as in "1."


def _clauses(vocabulary: Vocabulary, sentence: list[Token], opening: bool) -> list[Clause]:
    clauses: list[Clause] = []
    current, hedged, lead = None, False, ""
    for index, token in enumerate(sentence):
        word = token.word
        if word in VERB_WORDS and not (current and _belongs(vocabulary, current.verb, token)):
            follows = [one.word for one in sentence[index + 1 : index + 2]]
            aside = word == WAIT and follows == [","]  # "Wait, that is wrong"
            meant = not lead or lead in (_JOINS if clauses else _LEADS)
            current = None
            if meant and not hedged and not aside:
                city = [] if clauses else _city_before(sentence[max(0, index - 3) : index])
                current = Clause(VERB_WORDS[word], [token, *city], opening and not lead)
                clauses.append(current)
        elif word in _REASONS:
            current, hedged = None, hedged and word != "so"
        elif current:
            current.tokens.append(token)
        else:
            hedged |= word in _HEDGES
        lead = {"word": word, "place": ":", "number": lead}[token.form]
    return clauses


def _belongs(vocabulary: Vocabulary, verb: str, token: Token) -> bool:
    """Whether a verb's word is here a field's name, as in "recall support 0", or the game's."""
    fields = FIELDS[verb]
    return any(token.word == one.name or vocabulary.knows(one.kind, token.text) for one in fields)


def _city_before(tokens: list[Token]) -> list[Token]:
    """As in "In (3, 4), upgrade the mine"."""
    return [new for one in tokens if one.form == "place" for new in (Token("word", "from"), one)]


def read_clause(vocabulary: Vocabulary, known: KnownFacts, clause: Clause) -> dict[str, Any]:
    """The order's fields, as its JSON would give them."""
    if clause.verb == WAIT:
        return _read_wait([token for token in clause.tokens[1:] if token.word not in _FILLERS])
    try:
        return _ClauseReader(vocabulary, known, clause).read()
    except InputError as error:
        cause = str(error) + "." * (not str(error).endswith("?"))
        raise InputError(f"{cause} Write: {usage(clause.verb)}") from None


def _read_wait(tokens: list[Token]) -> dict[str, Any]:
    fields: dict[str, Any] = {"verb": WAIT}
    words = [token.word for token in tokens]
    for index, (token, after) in enumerate(zip(tokens, [*words[1:], "s"], strict=False)):
        article = token.word in _ARTICLES and after in TIME_UNITS
        if token.form == "number" or article:
            until = {"until", "till"} & set(words[:index]) and TIME_UNITS.get(after) == "seconds"
            key = "until" if until else TIME_UNITS.get(after)
            if key is None or key in fields or "half" in words:
                raise InputError("write a wait as: wait NUMBER seconds, or wait until SECOND")
            fields[key] = "1" if article else token.text.replace(",", "")
    return fields


class _ClauseReader:
    def __init__(self, vocabulary: Vocabulary, known: KnownFacts, clause: Clause) -> None:
        self.vocabulary, self.known, self.verb = vocabulary, known, clause.verb
        self.fields = FIELDS[clause.verb]
        self.words = {token.word for token in clause.tokens}
        kinds = {field.kind for field in self.fields}
        self.tokens = [
            token
            for token in clause.tokens[1:]
            if token.word not in _FILLERS or any(vocabulary.knows(k, token.text) for k in kinds)
        ]
        self.numbers = {i for i, token in enumerate(self.tokens) if token.form == "number"}

    def read(self) -> dict[str, Any]:
        values: dict[str, Any] = {"verb": self.verb, **self._places()}
        named = [field for field in self.fields if field.form == "name"]
        found = self._names(named[0].kind, len(named)) if named else {}
        values |= {field.name: name for field, name in zip(named, found.values(), strict=True)}
        for field in self.fields:
            if field.form == "flag":
                values[field.name] = field.name in self.words
            elif field.form == "counts":
                values[field.name] = self._counts(field.kind)
            elif field.form == "number":
                values[field.name] = self._count(next(iter(found))) if found else self._number()
        if any(field.form in ("counts", "number") for field in self.fields):
            self._refuse_stray_numbers()
        return values

    def _word(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < len(self.tokens) else ""

    def _places(self) -> dict[str, Any]:
        places = {
            read_place(token.text): self._word(index - 1)
            for index, token in enumerate(self.tokens)
            if token.form == "place"
        }
        targets = [field.name for field in self.fields if field.form == "place"]
        sources = [place for place, word in places.items() if word == "from" or not targets]
        own = [city.place for city in self.known.cities if city.place in places]
        if not sources and len(places) > len(targets) and len(own) == 1:
            sources = [*own]
        others = [place for place in places if place not in sources]
        if len(others) < len(targets):
            raise InputError("the place to aim at is missing")
        if len(others) > len(targets) or len(sources) > 1:
            raise InputError('there are too many places; put "from" before the city that acts')
        return dict(zip([*targets, "city"], [*others, *sources], strict=False))

    def _names(self, kind: str, wanted: int | None = None) -> dict[int, str]:
        """By position: the names of a kind. There must be `wanted` of them, or else any."""
        found = {
            index: self.vocabulary.name(kind, token.text)
            for index, token in enumerate(self.tokens)
            if self.vocabulary.knows(kind, token.text)
        }
        if len(found) < (wanted or 1):
            self._blame_a_word(kind, self.tokens)
            choices = ", ".join(self.vocabulary.names[kind]) or "none in this game"
            raise InputError(f"a {kind} is missing ({choices})")
        if wanted and len(found) > wanted:
            raise InputError(f"it names {', '.join(list(found.values())[:8])}, which is too many")
        return found

    def _blame_a_word(self, kind: str, suspects: list[Token]) -> None:
        """Raise if one of them looks like a mistyped name."""
        names = self.vocabulary.names[kind]
        for token in suspects:
            if not self.vocabulary.knows(kind, token.text) and nearest(token.text, names):
                raise InputError(unknown(kind, token.text, names))

    def _counts(self, kind: str) -> dict[str, str]:
        names = self._names(kind)
        counts = {name: self._count(index) for index, name in names.items()}
        if len(counts) < len(names):
            raise InputError(f"a {kind} is named twice")
        self._refuse_stray_numbers(kind)
        lone = [second for first, second in pairwise(self.tokens) if first.word in _ARTICLES]
        self._blame_a_word(kind, [token for token in lone if token.word not in VERB_WORDS])
        return counts

    def _count(self, index: int) -> str:
        """The number before the name at `index`, or else after it."""
        if self._word(index - 1) in _ARTICLES:
            return "1"
        for beside in (index - 1, index + 1):
            if beside in self.numbers and (beside < index or not self._is_remark(beside)):
                self.numbers.remove(beside)
                return self.tokens[beside].text.replace(",", "")
        raise InputError(f"{self.tokens[index].text} needs a number before it")

    def _number(self) -> str:
        if not self.numbers:
            raise InputError("a number is missing")
        self.numbers.remove(first := min(self.numbers))
        return self.tokens[first].text

    def _is_remark(self, index: int) -> bool:
        """Whether a number is a price, a time or the like, and so no count."""
        after = self._word(index + 1)
        measured = after in TIME_UNITS or self.vocabulary.knows("resource", after)
        return measured or after == "population" or self._word(index - 1) in ("level", "player")

    def _refuse_stray_numbers(self, kind: str = "") -> None:
        for index in sorted(self.numbers):
            if not self._is_remark(index):
                if kind and self._word(index + 1).isalpha():
                    names = self.vocabulary.names[kind]
                    raise InputError(unknown(kind, self.tokens[index + 1].text, names))
                raise InputError(f"it is unclear what {self.tokens[index].text:.20} counts")
