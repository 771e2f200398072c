"""Recording politics. Each rule that a game has fills a table of its own."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fiefdom.engine.mechanics.cities import FULL_LOYALTY, loyalty_of
from fiefdom.engine.mechanics.politics.market import pool_size, price_at
from fiefdom.engine.state.codes import NONE, Leg
from fiefdom.engine.tables.rulebook import Rulebook

from .snapshots import Columns, copied
from .tables import Rows, pick


def political_columns(book: Rulebook, step: int, state: Any) -> Iterator[tuple[str, Columns]]:
    """Each table's columns at one step. Tiles are still the engine's."""
    game, cities = book.scenario.game, state.cities[: state.city_rows]
    owned = np.flatnonzero((cities["tile"] != NONE) & (cities["owner"] != NONE))
    makers = {
        "league": (True, _league),
        "dealings": (True, _dealings),
        "wonders": (game.wonder, _wonders),
        "shipments": (game.shipments, _shipments),
        "merchants": (game.shipments, _merchants),
        "loyalty": (game.loyalty, _loyalty),
        "prices": (game.market, _prices),
    }
    for table, (wanted, make) in makers.items():
        if wanted:
            columns = make(book, state, owned)
            yield table, columns | {"step": np.full(len(next(iter(columns.values()))), step)}


def time_departures(shipments: Rows, seconds: Rows) -> None:
    """Merchants leave on an order, in the step before they show, and turn back as they arrive."""
    outward_arrivals = np.roll(shipments["arrival_second"], 1)
    shipments["departure_second"] = np.where(
        shipments["returning"], outward_arrivals, seconds[shipments["step"] - 1]
    )


def _league(book: Rulebook, state: Any, owned: Rows) -> Columns:
    public, alliances = state.diplomacy["public"].copy(), state.players["alliance"][:-1].copy()
    return {"player": np.arange(len(public)), "alliance": alliances} | copied("league", public)


def _dealings(book: Rulebook, state: Any, owned: Rows) -> Columns:
    others, topics = state.diplomacy["others"], state.diplomacy["topics"]
    players, slots = np.nonzero(others)
    rows = pick(state.relations, players * book.rules.politics.relation_rows + slots)
    return copied("dealings", rows) | {
        "player": players,
        "other_player": others[players, slots] - 1,
        "word": rows["word"] - 1,
        "topic": topics[players, slots] - 1,
        "attack_source": np.where(rows["attacked_second"], rows["attack_source"], NONE),
    }


def _wonders(book: Rulebook, state: Any, owned: Rows) -> Columns:
    levels = state.cities["levels"][:, book.rules.politics.wonder]
    rows = owned[levels[owned] > 0]
    return {name: state.cities[name][rows] for name in ("tile", "owner")} | {"level": levels[rows]}


def _shipments(book: Rulebook, state: Any, owned: Rows) -> Columns:
    used = np.flatnonzero(state.shipments["leg"] != Leg.UNUSED)
    rows, (homes, slots) = (
        pick(state.shipments, used),
        np.divmod(used, book.rules.politics.shipment_cap),
    )
    return copied("shipments", rows) | {
        "home": state.cities["tile"][homes],
        "slot": slots,
        "target": rows["tile"],
        "returning": rows["leg"] == Leg.BACK,
        "departure_second": rows["arrival_second"],  # see `time_departures`
        "route": np.full(len(used), NONE),
    }


def _merchants(book: Rulebook, state: Any, owned: Rows) -> Columns:
    """As `idle_merchants` has it, for all cities at once."""
    rules, levels = book.rules.politics, state.cities["levels"][owned]
    exchanges = rules.shipments.exchanges >> np.arange(levels.shape[1]) & 1
    away = state.shipments["merchants"].reshape(-1, rules.shipment_cap)[owned].sum(axis=1)
    idle = (levels * exchanges).max(axis=1, initial=0) * rules.shipments.merchants - away
    return {"tile": state.cities["tile"][owned], "idle": idle.clip(min=0)}


def _loyalty(book: Rulebook, state: Any, owned: Rows) -> Columns:
    loyalty = np.full(len(owned), FULL_LOYALTY)
    for at in np.flatnonzero(state.cities["loyal_second"][owned] > state.second):
        loyalty[at] = loyalty_of(book.rules, state, state.cities[owned[at]])
    return {"tile": state.cities["tile"][owned], "loyalty": loyalty}


def _prices(book: Rulebook, state: Any, owned: Rows) -> Columns:
    rules, resources = book.rules, range(len(book.resources))
    return {"prices": [[price_at(rules, at, pool_size(rules, state, at)) for at in resources]]}
