"""Exact orders, as Python objects and as JSON. Cities and targets are named by their (x, y)."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import cache, partial
from typing import Annotated, Any, Literal, get_args

import numpy as np
from pydantic import Field

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.schema.base import Settings, Whole, validate
from fiefdom.configs.schema.game import Game
from fiefdom.configs.schema.numerals import read_decimal

from ..jit.formats import format_of, sizes_of
from ..jit.records import Table
from ..state.codes import NONE, Refusal, Verb
from ..state.layout import State
from ..state.rows import OrderRow
from ..state.rules import NEVER, Rules
from ..state.tiles import city_at, place_of, tile_at
from .verb import BaseOrder, Stored
from .verbs import Order


class Wait(Settings):
    """Give up the player's turns until the clock reaches `until`, or until they have news.

    News is a report, a change in the attacks on them or their allies, a city won or lost, an army
    of the player's that arrives or turns back, or a finished building, batch of troops or
    technology. With politics it is also an invitation, word or shipment that reaches them, their
    merchants' return, a change or a notice in their alliance, and any change in a wonder.
    """

    verb: Literal["wait"] = "wait"
    until: Annotated[Whole, Field(ge=0, lt=NEVER)]  # a second

    def to_json(self) -> str:
        return self.model_dump_json()


_Parsed = Order | Wait
OrderLike = _Parsed | Mapping[str, Any] | str

_KINDS: dict[str, Any] = {kind.__name__.lower(): kind for kind in (*get_args(Order), Wait)}


class OrderRefusedError(InputError):
    """The rules do not allow an order now. Nothing has changed."""

    def __init__(self, order: Order, reason: Refusal) -> None:
        super().__init__(order, reason)
        self.order, self.reason = order, reason

    def __str__(self) -> str:
        return f"{self.order.verb} at {self.order.city} refused: {self.reason.reason}"


def parse_order(order: OrderLike) -> Order | Wait:
    """An order from its JSON text, or from the mapping that the text holds."""
    if isinstance(order, _Parsed):
        return order
    if isinstance(order, str):
        try:
            order = json.loads(order, parse_float=read_decimal, object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise InputError(f"order: not valid JSON: {error}") from None
    if not isinstance(order, Mapping) or "verb" not in order:
        raise InputError(f"order: expected a mapping with a 'verb', not {order!r:.80}")
    if (verb := str(order["verb"])) not in _KINDS:
        raise InputError(f"order: {unknown('verb', verb, _KINDS)}")
    parsed: Order | Wait = validate(_KINDS[verb], dict(order), "order")
    return parsed


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"duplicate key {key!r:.60}")
    return dict(pairs)


def encode_order(game: Game, rules: Rules, world: State, order: Order) -> Table:
    """A table of the one record that stands for `order`."""
    encoded = np.zeros(1, _order_format(sizes_of(rules)))
    record = encoded[0]
    record["verb"] = Verb[order.verb.upper()].value
    record["city"] = city_at(rules, world, _tile(rules, order.city))
    for name, stored in stored_fields_of(type(order)).items():
        value = getattr(order, name)
        if isinstance(value, dict):
            for key, count in value.items():
                record[stored.field][_index(game, stored.kind, key)] = count
        elif stored.kind == "place":
            record[stored.field] = NONE if value is None else _tile(rules, value)
        else:
            record[stored.field] = _index(game, stored.kind, value) if stored.kind else value
    return encoded


_order_format = cache(partial(format_of, OrderRow))


def _tile(rules: Rules, place: tuple[int, int]) -> int:
    if (found := tile_at(rules, *place)) == NONE:
        raise InputError(f"{place} is off the map, which is {rules.map_size} tiles wide")
    return found


def _index(game: Game, kind: str, name: str) -> int:
    if kind == "word" and not game.words:
        return NONE  # the order is refused, as any is that the game lacks
    if name not in (names := names_in(game, kind)):
        raise InputError(unknown(kind, name, names))
    return names.index(name)


def decode_order(game: Game, city: tuple[int, int], record: Any) -> Order:
    """The order that a record stands for."""
    kind: type[Order] = _KINDS[Verb(record.verb).name.lower()]
    fields = {}
    for name, stored in stored_fields_of(kind).items():
        value = record[stored.field].tolist()
        if isinstance(value, list):
            value = {
                key: n for key, n in zip(names_in(game, stored.kind), value, strict=False) if n
            }
        elif stored.kind == "place":
            value = None if value == NONE else place_of(value)
        elif stored.kind:
            value = names_in(game, stored.kind)[value]
        fields[name] = value
    return kind(city=city, **fields)


@cache
def stored_fields_of(kind: type[BaseOrder]) -> dict[str, Stored]:
    fields = kind.model_fields
    stored = {
        name: note for name in fields for note in fields[name].metadata if type(note) is Stored
    }
    for name in fields.keys() - {"city", "verb", *stored}:
        raise TypeError(f"{kind.__name__}.{name} does not say where it is `Stored`")
    return stored


def names_in(game: Game, kind: str) -> list[str]:
    """Those of each "building", "unit", "technology", "resource" or "word"."""
    return list(getattr(game, "technologies" if kind == "technology" else f"{kind}s"))
