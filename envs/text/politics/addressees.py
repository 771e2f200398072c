"""A political order may name a player where the engine's order has one of their cities."""

import re
from typing import Any

from fiefdom.configs.errors import InputError
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.values import Place

from ..vocabulary import ALL_ALLIES, PLAYER, read_place


def with_places(known: KnownFacts, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields as `parse_order` takes them, without "player 3" or "allies"."""
    fields, verb = dict(fields), fields["verb"]
    if verb == "invite" and "player" in fields and "target" not in fields:  # as in an acceptance
        seat = fields.pop("player")
        fields["target"] = seat if _spells(PLAYER, seat) else f"player {seat}"
    if _spells(ALL_ALLIES, fields.get("to")):
        fields["to"] = None
    for key in ("player", "target", "to", "about"):
        if _spells(PLAYER, fields.get(key)):
            [seat] = read_place(fields[key])
            any_city = key == "to" or verb == "invite"
            fields[key] = seat if key == "player" else _city_of(known, seat, any_city)
    return fields


def _spells(pattern: str, value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(pattern, value, re.IGNORECASE))


def _city_of(known: KnownFacts, seat: int, any_city: bool) -> Place:
    cities = *known.cities, *known.allies, *known.rivals
    places = [city.place for city in cities if city.owner == seat]
    if not places:
        raise InputError(f"you know of no city of player {seat}")
    if len(places) > 1 and not any_city:
        raise InputError(f"player {seat} has several cities; name one, as in {places[0]}")
    return places[0]
