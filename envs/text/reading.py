"""From a model's reply to the one order that it gives.

The most explicit part of the reply counts: what follows "Order:", or else its code blocks, or else
its JSON and the lines that start with a verb, or else its sentences. If that part holds two
different orders, the reply is refused.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from fiefdom.configs.errors import InputError, nearest, unknown
from fiefdom.configs.limits import MAX_SECONDS
from fiefdom.configs.schema.numerals import check_quantity
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.orders import Wait, parse_order
from fiefdom.engine.actions.verbs import Order
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.state.rows import HOUR

from .clauses import Clause, find_clauses, read_clause
from .objects import read_object, split_objects
from .syntax import (
    FIELDS,
    FLAGS,
    MAX_REPLY,
    VERB_WORDS,
    WAIT,
    WAIT_STEPS,
    preposition,
    verbs_of,
    write_order,
)
from .tokens import PLACE, Vocabulary, read_place

Candidate = Clause | str  # a text is a JSON object

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"<(order|action|answer)>([^<]*)</\1>", re.IGNORECASE)
_MARK = re.compile(
    r"(?:^|[.!?] )[ \t#>*_-]{0,8}(?:(?:my|final) )?(?:order|action)[*_ ]{0,3}:[*_ \t]{0,8}",
    re.IGNORECASE | re.MULTILINE,
)
_FENCE = re.compile(r"```(?:\w+(?=\r?\n(?!```)))?(.*?)```", re.DOTALL)
# A line break inside a list of troops.
_RUNS_ON = re.compile(r"(,|\band|\bwith:?) ?\r?\n|\r?\n[ \t]{0,8}(?:[*+-] )?(?=[0-9]+ +\w)")
MAX_CANDIDATES = 32  # that are read. A reply with more is refused.


def read_order(scenario: Scenario, known: KnownFacts, reply: str) -> Order | Wait:
    """The order in a reply, as text or JSON. An `InputError` says why there is none.

    A player with one city need not name it. Whether the rules allow the order is not checked.
    """
    if len(reply) > MAX_REPLY:
        raise InputError(f"the reply has {len(reply)} characters, and the limit is {MAX_REPLY}")
    return _ReplyReader(scenario, known).read(_RUNS_ON.sub(r"\1 ", _THINKING.sub("", reply)))


def short_wait(scenario: Scenario, known: KnownFacts) -> Wait:
    """The wait that names no time."""
    return Wait(until=known.second + WAIT_STEPS * scenario.step_seconds)


def _marked(reply: str) -> Iterator[str]:
    """What follows each "Order:": an object, the rest of the line, or the next paragraph."""
    yield from (tag[2] for tag in _TAG.finditer(reply))
    for rest in _MARK.split(reply)[1:]:
        body = _FENCE.sub(r"\1", rest).strip().lstrip("`")
        inline = rest.partition("\n")[0].strip() and not rest.startswith("```")
        objects = split_objects(body)[0] if body.startswith("{") else []
        yield from objects or re.split(r"\n" if inline else r"\n\s*\n", body)[:1]


class _ReplyReader:
    def __init__(self, scenario: Scenario, known: KnownFacts) -> None:
        self.scenario, self.known, self.vocabulary = scenario, known, Vocabulary(scenario.game)

    def read(self, reply: str) -> Order | Wait:
        if marked := "\n".join(_marked(reply)):
            return self._only(marked, self._candidates(marked))
        everything = self._candidates(reply)
        fenced = self._candidates("\n".join(_FENCE.findall(reply)))
        for candidates in (fenced, self._candidates(reply, leading=True), everything):
            if meant := [one for one in candidates[: MAX_CANDIDATES + 1] if self._is_meant(one)]:
                return self._only(reply, meant + candidates[MAX_CANDIDATES + 1 :])
        return self._only(reply, everything[:1])

    def _candidates(self, text: str, *, leading: bool = False) -> list[Candidate]:
        """With `leading`, only from JSON and the lines that start with a verb."""
        objects, around = split_objects(text)
        candidates: list[Candidate] = [*objects]
        for line in around.splitlines():
            clauses = list(find_clauses(self.vocabulary, line.lstrip()))
            if clauses and (clauses[0].opens_line or not leading):
                candidates += clauses
        return candidates

    def _is_meant(self, candidate: Candidate) -> bool:
        if isinstance(candidate, str) or candidate.verb == WAIT:
            return True
        return candidate.has_details(self.vocabulary)

    def _only(self, text: str, candidates: Sequence[Candidate]) -> Order | Wait:
        if not candidates:
            verbs = [*verbs_of(self.scenario.game), WAIT]
            first, *rest = text.split(maxsplit=5) or [""]
            if len(rest) < 5 and first.casefold() not in verbs and nearest(first, verbs):
                raise InputError(unknown("verb", first, verbs))
            raise InputError(f"there is no order in it; start one with {', '.join(verbs)}")
        advice = 'give one, on a last line that starts with "Order:"'
        if len(candidates) > MAX_CANDIDATES:
            raise InputError(f"it holds many orders; {advice}")
        orders: dict[str, Order | Wait] = {}
        for candidate in candidates:
            order = self._order(candidate)
            orders[write_order(order, with_city=len(self.known.cities) > 1)] = order
            if len(orders) > 1:
                raise InputError(f"it holds several orders ({'; '.join(orders)}); {advice}")
        return order

    def _order(self, candidate: Candidate) -> Order | Wait:
        if isinstance(candidate, Clause):
            fields = read_clause(self.vocabulary, self.known, candidate)
        elif isinstance(found := read_object(candidate), str):
            return self._only(found, self._candidates(found))
        else:
            fields = self._respelled(found)
        if (verb := fields.pop("verb")) == WAIT:
            return self._wait(fields)
        places = [city.place for city in self.known.cities]
        if not places:
            raise InputError("you have no city, and can only wait")
        if "city" not in fields and len(places) > 1:
            example = f"{preposition(verb)} {places[0]}"
            raise InputError(f'you have several cities; say which acts, as in "{example}"')
        return parse_order({"verb": verb, "city": places[0], **fields})

    def _respelled(self, fields: dict[str, Any]) -> dict[str, Any]:
        """An object's fields, with the verb, names and places as `parse_order` takes them."""
        word = str(fields["verb"]).strip().casefold()
        if word not in VERB_WORDS:
            raise InputError(unknown("verb", word, VERB_WORDS))
        fields = {word: True} | fields if word in FLAGS else fields
        fields["verb"] = VERB_WORDS[word]
        kinds = {field.name: field.kind for field in FIELDS[fields["verb"]] if field.kind}
        for key, value in fields.items():
            if key in kinds and isinstance(value, str):
                fields[key] = self.vocabulary.name(kinds[key], value)
            elif key in kinds and isinstance(value, dict):
                counts = {self.vocabulary.name(kinds[key], name): n for name, n in value.items()}
                if len(counts) < len(value):
                    raise InputError(f"a {kinds[key]} is named twice")
                fields[key] = {name: count for name, count in counts.items() if count != 0}
            elif isinstance(value, str) and re.fullmatch(PLACE, value):
                fields[key] = read_place(value)
            elif isinstance(value, dict) and value.keys() == {"x", "y"}:
                fields[key] = value["x"], value["y"]
        return fields

    def _wait(self, fields: dict[str, Any]) -> Wait:
        now, units = self.known.second, {"seconds": 1, "minutes": 60, "hours": HOUR}
        units |= {"days": 24 * HOUR, "steps": self.scenario.step_seconds, "until": 1}
        fields = {key: n for key, n in fields.items() if key != "city" and n is not None}
        if not fields:
            return short_wait(self.scenario, self.known)
        for key in (key for key in fields if key not in units):
            raise InputError(f"wait: {unknown('key', key, units)}")
        if "until" in fields and len(fields) > 1:
            raise InputError("wait for some seconds or until a second, not both")
        try:
            seconds = sum(float(check_quantity(n)) * units[key] for key, n in fields.items())
        except (ValueError, TypeError, OverflowError):
            raise InputError("a wait takes a plain number, such as 600") from None
        seconds -= now * ("until" in fields)
        if not 0 < seconds <= MAX_SECONDS:
            raise InputError(f"it is second {now}; a wait ends 1 to {MAX_SECONDS} seconds later")
        return Wait(until=now + math.ceil(seconds))
