"""Exact orders, as Python objects and as JSON. Cities and targets are named by their (x, y)."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from numpy.typing import NDArray
from pydantic import Field

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.limits import MAX_AMOUNT, MAX_POPULATION, MAX_SUPPORTS
from fiefdom.configs.schema.base import Settings, Whole, validate
from fiefdom.configs.schema.numerals import read_decimal

from ..jit.records import table
from ..state.codes import NONE, Refusal, Verb
from ..state.layout import State
from ..state.rows import OrderRow
from ..state.tiles import city_at, place_of, tile_at
from ..tables.rulebook import Rulebook

Place = tuple[Whole, Whole]
Count = Annotated[Whole, Field(ge=1, le=MAX_POPULATION)]
Troops = Annotated[dict[str, Count], Field(min_length=1)]


class _Order(Settings):
    city: Place

    def to_json(self) -> str:
        return self.model_dump_json()


class Upgrade(_Order):
    verb: Literal["upgrade"] = "upgrade"
    building: str


class Downgrade(_Order):
    verb: Literal["downgrade"] = "downgrade"
    building: str


class Train(_Order):
    verb: Literal["train"] = "train"
    unit: str
    count: Count


class Attack(_Order):
    verb: Literal["attack"] = "attack"
    target: Place
    troops: Troops
    raid: bool = False


class Support(_Order):
    verb: Literal["support"] = "support"
    target: Place
    troops: Troops


class Recall(_Order):
    verb: Literal["recall"] = "recall"
    support: Annotated[Whole, Field(ge=0, lt=MAX_SUPPORTS)]  # the slot in its home city


class Found(_Order):
    verb: Literal["found"] = "found"
    target: Place


class Exchange(_Order):
    verb: Literal["exchange"] = "exchange"
    give: str
    receive: str
    amount: Annotated[Whole, Field(ge=1, le=MAX_AMOUNT)]  # given


class Research(_Order):
    verb: Literal["research"] = "research"
    technology: str


Order = Upgrade | Downgrade | Train | Attack | Support | Recall | Found | Exchange | Research
OrderLike = Order | Mapping[str, Any] | str

_KINDS: dict[str, type[Order]] = {kind.__name__.lower(): kind for kind in get_args(Order)}
_REASONS = {
    Refusal.GAME_OVER: "the game is over",
    Refusal.NOT_YOUR_CITY: "the player has no city there",
    Refusal.NOT_IN_NATION: "the city's nation does not have that",
    Refusal.MAX_LEVEL: "the building is, or will be, at its highest level",
    Refusal.MIN_LEVEL: "the building is, or will be, at its lowest level",
    Refusal.OPPOSITE_JOB_QUEUED: "the opposite job is queued for that building",
    Refusal.QUEUE_FULL: "the queue is full",
    Refusal.TOO_POOR: "the city cannot pay for it",
    Refusal.NO_HOUSING: "the city has too little free population",
    Refusal.BUILDINGS_TOO_LOW: "a building that it needs is too low",
    Refusal.NO_MARKET: "the city has no building that exchanges",
    Refusal.NOTHING_GAINED: (
        "the city would receive nothing: the amount is too small, the store is full, "
        "or the two resources are the same"
    ),
    Refusal.NO_COMMAND: "the city has no command building",
    Refusal.TOO_MANY_ARMIES: "the city has as many armies out as it may",
    Refusal.TOO_FEW_TROOPS: "the garrison does not hold those troops",
    Refusal.NO_KNOWN_TARGET: "the player knows of no city or event tile there",
    Refusal.NOT_STATIONED: "no support in that slot has arrived",
    Refusal.OUT_OF_SIGHT: "the tile is out of sight",
    Refusal.UNINHABITABLE: "no city can stand on that terrain",
    Refusal.TILE_TAKEN: "the tile is taken",
    Refusal.NOT_RESEARCHED: "a technology that it needs is not known",
    Refusal.ALREADY_RESEARCHED: "the technology is known, or under way",
    Refusal.NO_UPKEEP: "the city's income cannot keep those troops",
    Refusal.NO_RAIDS: "only blended combat has raids",
    Refusal.FRIENDLY_TARGET: "the target is an ally's city or the player's own",
    Refusal.SAME_CITY: "the target is the city that the troops are in",
}


class OrderRefusedError(InputError):
    """The rules do not allow an order now. Nothing has changed."""

    def __init__(self, order: Order, reason: Refusal) -> None:
        super().__init__(order, reason)
        self.order, self.reason = order, reason

    def __str__(self) -> str:
        return f"{self.order.verb} at {self.order.city} refused: {_REASONS[self.reason]}"


def parse_order(order: OrderLike) -> Order:
    """An order from its JSON text, or from the mapping that the text holds."""
    if isinstance(order, Order):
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
    return validate(_KINDS[verb], dict(order), "order")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"duplicate key {key!r:.60}")
    return dict(pairs)


def encode_order(book: Rulebook, world: State, order: Order) -> NDArray[Any]:
    """A table of the one record that stands for `order`."""

    def tile(place: tuple[int, int]) -> int:
        if (found := tile_at(book.rules, *place)) == NONE:
            raise InputError(f"{place} is off the map, which is {book.rules.map_size} tiles wide")
        return found

    def index(kind: str, name: str, names: list[str]) -> int:
        if name not in names:
            raise InputError(unknown(kind, name, names))
        return names.index(name)

    encoded = table(OrderRow, 1)
    record = encoded[0]
    record.verb = Verb[order.verb.upper()]
    record.city = city_at(book.rules, world, tile(order.city))
    match order:
        case Upgrade() | Downgrade():
            record.subject = index("building", order.building, book.buildings)
        case Train():
            record.subject, record.amount = index("unit", order.unit, book.units), order.count
        case Attack() | Support():
            record.tile, record.raid = tile(order.target), isinstance(order, Attack) and order.raid
            for unit, count in order.troops.items():
                record.troops[index("unit", unit, book.units)] = count
        case Research():
            record.subject = index("technology", order.technology, book.technologies)
        case Recall():
            record.subject = order.support
        case Found():
            record.tile = tile(order.target)
        case Exchange():
            record.subject, record.amount = (
                index("resource", order.give, book.resources),
                order.amount,
            )
            record.wanted = index("resource", order.receive, book.resources)
    return encoded


def decode_order(book: Rulebook, city: tuple[int, int], record: Any) -> Order:
    """The order that a record stands for."""
    verb, subject, target = Verb(record.verb), int(record.subject), place_of(int(record.tile))
    if verb in (Verb.UPGRADE, Verb.DOWNGRADE):
        job = Upgrade if verb == Verb.UPGRADE else Downgrade
        return job(city=city, building=book.buildings[subject])
    troops = book.name_troops(record.troops)
    if verb == Verb.ATTACK:
        return Attack(city=city, target=target, troops=troops, raid=bool(record.raid))
    if verb == Verb.SUPPORT:
        return Support(city=city, target=target, troops=troops)
    if verb == Verb.RESEARCH:
        return Research(city=city, technology=book.technologies[subject])
    if verb == Verb.TRAIN:
        return Train(city=city, unit=book.units[subject], count=int(record.amount))
    if verb == Verb.EXCHANGE:
        give, receive = book.resources[subject], book.resources[record.wanted]
        return Exchange(city=city, give=give, receive=receive, amount=int(record.amount))
    return (
        Found(city=city, target=target)
        if verb == Verb.FOUND
        else Recall(city=city, support=subject)
    )
