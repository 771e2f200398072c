"""How each order is written. A new verb needs one line in `SYNTAX` to be read and written."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, get_args

from fiefdom.configs.schema.game import Game
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.orders import Wait, stored_fields_of
from fiefdom.engine.actions.verb import BaseOrder
from fiefdom.engine.actions.verbs import Order, Say

from .words import REMARK, amounts, joined, section

WAIT = "wait"
WAIT_STEPS = 10  # of a wait that names no time. Without a limit, it could sleep through the game.
MAX_REPLY = 20_000  # characters
ALLIES = "allies"  # in place of a city, to say a word to


class Syntax(NamedTuple):
    template: str  # of its fields, without its city, its flags and those that may be left out
    meaning: str
    synonyms: tuple[str, ...] = ()
    in_game: Callable[[Game], object] = lambda game: True
    padding: str = ""  # a pattern for words that add nothing, before or after the fields


# Their words begin an order only in a game that has them, and a player may stand for a place.
POLITICAL = {
    "invite": Syntax(
        "{target}",
        'that city\'s owner, into an alliance; or "invite player NUMBER"',
        in_game=lambda game: game.alliances,
        padding=r"(?:in)?to\s+(?:(?:join\s+)?(?:an|the|my|our)\s+alliance|ally)",
    ),
    "accept": Syntax(
        "player {player}",
        "that player's invitation",
        in_game=lambda game: game.alliances,
        padding=r"(?:invitation|invite)\s+(?:from|of)|\u2019?s\s+(?:invitation|invite)",
    ),
    "leave": Syntax(
        "",
        "give notice of leaving your alliance",
        in_game=lambda game: game.alliances,
        padding="alliance",
    ),
    "ship": Syntax(
        "{cargo} to {target}",
        "a city of any player, yours too",
        in_game=lambda game: game.shipments,
    ),
    "trade": Syntax(
        "{amount} {give} for {receive}",
        "at the market's prices, at once",
        ("sell",),
        lambda game: game.market,
        r"(?:at|in|on)\s+(?:the\s+)?market",
    ),
    "say": Syntax(
        "{word}",
        f'to that city\'s owner, or "to player NUMBER", or "to {ALLIES}"; "about" may be left out',
        in_game=lambda game: game.words,
    ),
}
CITYLESS = ("invite", "accept", "leave", "say")  # the same from any of a player's cities
SYNTAX = {
    "upgrade": Syntax("{building}", "queue its next level", ("build",)),
    "downgrade": Syntax("{building}", "take a level down, to free population; no refund"),
    "train": Syntax("{count} {unit}", "they appear one by one", ("recruit",)),
    "exchange": Syntax(
        "{amount} {give} for {receive}",
        "trade resources at once",
        in_game=lambda game: any(one.exchange for one in game.buildings.values()),
    ),
    "attack": Syntax("{target} with {troops}", "a rival city that you know of"),
    "support": Syntax(
        "{target} with {troops}",
        "station troops in another city, to defend it",
        ("reinforce",),
        lambda game: game.caps.supports,
    ),
    "recall": Syntax(
        "{support}",
        "call home the support with that number",
        in_game=lambda game: game.caps.supports,
    ),
    "found": Syntax("{target}", "a new city, at once, on a free tile in sight", ("settle",)),
    "research": Syntax(
        "{technology}", "a city studies one at a time", ("study",), lambda game: game.technologies
    ),
    **POLITICAL,
}
ORDERS: dict[str, type[BaseOrder]] = {kind.__name__.lower(): kind for kind in get_args(Order)}
if ORDERS.keys() != SYNTAX.keys():
    raise ImportError(f"`SYNTAX` must have a line for each verb: {ORDERS.keys() ^ SYNTAX.keys()}")


class OrderField(NamedTuple):
    name: str
    form: str  # "place", "name", "counts" (by name), "number" or "flag"
    kind: str  # of its names, if it has any
    optional: bool  # a place that may be left out, and so is written after its name


def _fields(order: type[BaseOrder]) -> list[OrderField]:
    forms: dict[object, str] = {str: "name", int: "number", bool: "flag"}
    fields = order.model_fields
    return [
        OrderField(name, "place", "", not fields[name].is_required())
        if stored.kind == "place"
        else OrderField(name, forms.get(fields[name].annotation, "counts"), stored.kind, False)
        for name, stored in stored_fields_of(order).items()
    ]


FIELDS = {verb: _fields(order) for verb, order in ORDERS.items()}
FIELDS[WAIT] = []
FLAGS = {
    field.name: verb for verb, fields in FIELDS.items() for field in fields if field.form == "flag"
}


def verb_words(game: Game) -> dict[str, str]:
    """Each word that begins an order, with its verb. A flag stands for its verb, as "raid" does."""
    verbs = [verb for verb in SYNTAX if verb not in POLITICAL or SYNTAX[verb].in_game(game)]
    words = {word: verb for verb in verbs for word in (verb, *SYNTAX[verb].synonyms)}
    return words | FLAGS | {WAIT: WAIT}


def write_order(order: Order | Wait, *, with_city: bool = True) -> str:
    """The text that `read_order` reads as this order."""
    if isinstance(order, Wait):
        return f"wait until {order.until}"
    values = {name: amounts(one) if isinstance(one, dict) else one for name, one in order}
    word = next((flag for flag in FLAGS if values.get(flag) is True), order.verb)
    if isinstance(order, Say):
        values["to"] = order.to or ALLIES
    city = with_city and f"{preposition(order.verb)} {order.city}"
    return joined(word, _filled(order.verb, values), city, by=" ")


def _filled(verb: str, values: Mapping[str, object]) -> str:
    optional = (field.name for field in FIELDS[verb] if field.optional)
    clauses = (values[name] and f"{name} {values[name]}" for name in optional)
    return joined(SYNTAX[verb].template.format(**values), *clauses, by=" ")


def preposition(verb: str) -> str:
    """The word before the city that gives the order."""
    return "from" if any(field.form == "place" for field in FIELDS[verb]) else "in"


def usage(verb: str) -> str:
    """As in "train NUMBER UNIT"."""
    if verb == WAIT:
        return "wait NUMBER seconds"
    blanks = {
        field.name: {
            "place": "(X, Y)",
            "name": field.kind.upper(),
            "counts": f"NUMBER {field.kind.upper()}, NUMBER {field.kind.upper()}",
            "number": "NUMBER",
            "flag": "",
        }[field.form]
        for field in FIELDS[verb]
    }
    return joined(verb, _filled(verb, blanks), by=" ")


def verbs_of(game: Game) -> list[str]:
    """Those that can ever be allowed in a game."""
    return [verb for verb, syntax in SYNTAX.items() if syntax.in_game(game)]


def describe_syntax(scenario: Scenario) -> str:
    game = scenario.game
    lines = [usage(verb) + REMARK + SYNTAX[verb].meaning for verb in verbs_of(game)]
    if game.combat.kind == "blended":
        lines.append(usage("attack").replace("attack", "raid") + REMARK + "attack as a raid")
    example = f'{{"verb": "upgrade", "building": "{next(iter(game.buildings))}"}}'
    news = joined(
        "a battle, an attack on its way",
        game.alliances and "an invitation, a change in your alliance",
        game.wonder and "a change in a wonder",
        game.shipments and "a shipment",
        game.words and "a word",
        "something finished or come home",
        by=", ",
    )
    cityless = ", ".join(verb for verb in verbs_of(game) if verb in CITYLESS)
    return section(
        "ORDERS",
        [
            *lines,
            f"{usage(WAIT)}{REMARK}ends early on news: {news}",
            f"wait until SECOND{REMARK}likewise",
            f"wait{REMARK}likewise, for {WAIT_STEPS * scenario.step_seconds} seconds",
            'If you have several cities, end an order with its city: "in (X, Y)" or "from (X, Y)".',
            cityless and f"These need no city: {cityless}.",
            f"JSON works too: {example}.",
            f"Give one order in each reply, of up to {MAX_REPLY} characters. If you write anything "
            'else, put the order alone on a last line that starts with "Order:".',
        ],
    )
