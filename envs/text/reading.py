"""From a model's reply to the one order that it gives.

The most explicit part of the reply counts: what is marked, as by "Order:", or else its code blocks,
or else its JSON and the lines that are wholly an order. Sentences are never read: an order that is
misread costs far more than one that is refused.
"""

import math
import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import Any

from fiefdom.configs.errors import InputError, nearest, unknown
from fiefdom.configs.limits import MAX_SECONDS
from fiefdom.configs.schema.numerals import check_quantity
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.orders import Wait, parse_order
from fiefdom.engine.actions.verbs import Order
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.values import Place
from fiefdom.engine.state.rows import HOUR

from .grammar import ALL, Line, split_lines
from .objects import read_object, split_objects
from .politics.addressees import with_places
from .syntax import (
    CITYLESS,
    FIELDS,
    FLAGS,
    MAX_REPLY,
    POLITICAL,
    WAIT,
    WAIT_STEPS,
    preposition,
    verbs_of,
    write_order,
)
from .vocabulary import PLACE, Vocabulary, read_place

Candidate = Line | str  # a text is a JSON object

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(
    r"<(?P<tag>order|action|answer)>(?P<body>[^<]*)</(?P=tag)>"
    r"|\${0,2}\\boxed\{(?:\\text\w*\{)?(?P<boxed>[^{}]*)\}+\${0,2}",
    re.IGNORECASE,
)
_MARK = re.compile(
    r"(?:^|[.!?] )[ \t#>*_-]{0,8}(?:(?:here is )?my )?(?:(?:final )?(?:order|action)|final answer)"
    r"(?: is)?[*_ ]{0,3}:[*_ \t]{0,8}",
    re.IGNORECASE | re.MULTILINE,
)
_FENCE = re.compile(r"```(?:\w+(?=\r?\n(?!```)))?(.*?)```", re.DOTALL)
_BLANK_LINE = re.compile(r"\n\s*\n")
_ADVICE = 'End your reply with "Order:" and one order alone'


def read_order(scenario: Scenario, known: KnownFacts, reply: str) -> Order | Wait:
    """The order in a reply, as text or JSON. An `InputError` says why there is none.

    A player with one city need not name it. Whether the rules allow the order is not checked.
    """
    if len(reply) > MAX_REPLY:
        raise InputError(f"the reply has {len(reply)} characters, and the limit is {MAX_REPLY}")
    return _ReplyReader(scenario, known).read(_THINKING.sub("", reply))


def short_wait(scenario: Scenario, known: KnownFacts) -> Wait:
    """The wait that names no time."""
    return Wait(until=known.second + WAIT_STEPS * scenario.step_seconds)


def order_in_brief(known: KnownFacts, order: Order | Wait) -> str:
    """Its text, without its city if that is the player's only one, or makes no difference."""
    if isinstance(order, Wait):
        return write_order(order)
    places = [city.place for city in known.cities]
    plain = order.city in places and (len(places) == 1 or order.verb in CITYLESS)
    return write_order(order, with_city=not plain)


def _paragraph(text: str) -> str:
    """The text as one paragraph, on lines of its own."""
    return "\n" + _BLANK_LINE.sub("\n", text.strip()) + "\n\n"


class _ReplyReader:
    def __init__(self, scenario: Scenario, known: KnownFacts) -> None:
        self.scenario, self.known, self.vocabulary = scenario, known, Vocabulary(scenario.game)

    def read(self, reply: str) -> Order | Wait:
        tagged = _TAG.sub(
            lambda tag: "\nOrder:" + _paragraph(tag["body"] or tag["boxed"] or ""), reply
        )
        if marks := _MARK.split(tagged)[1:]:
            return self._only([one for rest in marks for one in self._marked(rest)])
        for text in ("\n".join(_FENCE.findall(reply)), reply):
            objects, lines = self._split(text)
            # A verb after an order may take it back, as in "Wait, no". One before it is reasoning.
            orders = dropwhile(lambda line: line.fault, lines)
            candidates: list[Candidate] = [*objects, *(line for line in orders if line.word)]
            if candidates:
                return self._only(candidates)
        first, *rest = reply.split(maxsplit=5) or [""]
        mistyped = len(rest) < 5 and nearest(first, self.vocabulary.verbs)
        return self._only([line for line in lines if line.word or mistyped][-1:])

    def _split(self, text: str) -> tuple[list[str], list[Line]]:
        objects, around = split_objects(text)
        lines = split_lines(self.vocabulary, around)
        return objects, [Line(self.vocabulary, line) for line in lines]

    def _marked(self, rest: str) -> Sequence[Candidate]:
        """What follows a mark: objects, the rest of the line, or else the next paragraph."""
        rest = _FENCE.sub(lambda block: _paragraph(block[1]), rest)
        if rest.strip().lstrip("`").startswith("{"):
            return split_objects(rest)[0]
        if rest.partition("\n")[0].strip():
            return [Line(self.vocabulary, one) for one in [*split_lines(self.vocabulary, rest)][:1]]
        objects, lines = self._split(_BLANK_LINE.split(rest.strip())[0])
        return [*objects, *lines]

    def _only(self, candidates: Sequence[Candidate]) -> Order | Wait:
        if not candidates:
            verbs = ", ".join([*verbs_of(self.scenario.game), WAIT])
            raise InputError(f"no line of it is an order. {_ADVICE}, which starts with {verbs}")
        orders: dict[str, Order | Wait] = {}
        for order in map(self._order, candidates):
            orders[order_in_brief(self.known, order)] = order
            if len(orders) > 1:
                raise InputError(f"it holds several orders ({'; '.join(orders)}). {_ADVICE}")
        return order

    def _order(self, candidate: Candidate) -> Order | Wait:
        if isinstance(candidate, Line):
            if candidate.fault:
                raise InputError(f"{candidate.fault} {_ADVICE}")
            fields = candidate.fields
        elif isinstance(found := read_object(candidate), str):
            objects, lines = self._split(found)
            return self._only([*objects, *lines])
        else:
            fields = self._respelled(found)
        if (verb := fields.pop("verb")) == WAIT:
            return self._wait(fields)
        places = [city.place for city in self.known.cities]
        if not places:
            raise InputError("you have no city, and can only wait")
        if "city" not in fields and len(places) > 1 and verb not in CITYLESS:
            example = f"{preposition(verb)} {places[0]}"
            raise InputError(f'you have several cities; say which acts, as in "{example}"')
        fields = {"verb": verb, "city": places[0], **fields}
        for key in fields.keys() & {"troops", "cargo"} if isinstance(candidate, Line) else ():
            fields[key] = {
                name: self._at_home(fields["city"], key, name) if count == ALL else count
                for name, count in fields[key].items()
            }
        return parse_order(with_places(self.known, fields) if verb in POLITICAL else fields)

    def _at_home(self, place: Place, key: str, name: str) -> int:
        for city in self.known.cities:
            held = city.garrison if key == "troops" else city.stock
            if city.place == place and held.get(name):
                return held[name]
        raise InputError(f"you have no {name} at home in {place}")

    def _respelled(self, fields: dict[str, Any]) -> dict[str, Any]:
        """An object's fields, with the verb, names and places as `parse_order` takes them."""
        word, verbs = str(fields["verb"]).strip().casefold(), self.vocabulary.verbs
        if word not in verbs:
            raise InputError(unknown("verb", word, verbs))
        fields = {word: True} | fields if word in FLAGS else fields
        fields["verb"] = verbs[word]
        kinds = {field.name: field.kind for field in FIELDS[fields["verb"]] if field.kind}
        for key, value in fields.items():
            if key in kinds and isinstance(value, str):
                fields[key] = self.vocabulary.name(kinds[key], value)
            elif key in kinds and isinstance(value, dict):
                counts = {self.vocabulary.name(kinds[key], name): n for name, n in value.items()}
                if len(counts) < len(value):
                    raise InputError(f"a {kinds[key]} is named twice")
                fields[key] = {name: count for name, count in counts.items() if count != 0}
            elif isinstance(value, str) and re.fullmatch(PLACE, value, re.IGNORECASE):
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
