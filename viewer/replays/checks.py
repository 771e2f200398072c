"""Whether a file's tables hang together, so that whatever shows them can trust every index.

Each check raises `ValueError`. Whether the game kept the rules is for `verification.py` to say.
"""

import numpy as np
from numpy.lib.recfunctions import repack_fields

from fiefdom.engine.game.history import SUBJECTS, WORDING
from fiefdom.engine.state.codes import NONE, Ending, Happening, Mission

from .header import ExactOrder, Header, TurnOrder
from .tables import JOURNEYS, KEYS, POLITICAL_TABLES, TABLES, Rows, like_previous, merge, sizes_of

_POLITICAL_ENTRIES = list(Happening)[Happening.INVITED : Happening.PROTECTION_FORFEITED + 1]


def check_column(
    header: Header, table: str, name: str, array: Rows, shape: tuple[int, ...]
) -> None:
    column = TABLES[table][name]
    if array.shape != shape or not np.can_cast(array.dtype, column.dtype):
        raise ValueError(f"{table}.{name} has the wrong shape or type")
    sizes = sizes_of(header.names) | {
        "states": header.steps + 1,
        "tiles": header.map_size**2,
        "players": len(header.players),
        "turns": header.turns,
    }
    too_low = column.low is not None and not (array >= column.low).all()
    too_high = column.below is not None and (array >= sizes[column.below]).any()
    if too_low or too_high or (array.dtype.kind == "f" and np.isinf(array).any()):
        raise ValueError(f"{table}.{name} has a value out of range")


def check_tables(header: Header, tables: dict[str, Rows]) -> None:
    clock = tables["clock"]
    ticks = np.array_equal(clock["step"], np.arange(header.steps + 1))
    _require(ticks and _ascends(clock["second"]), "clock does not list each step in turn")
    for name, rows in tables.items():
        if name in KEYS:
            _check_spans(name, rows, header.steps)
        else:
            _require(_ascends(rows["step"]), f"{name} is not in order of step")
    _check_cities(tables)
    _check_players(header, tables)
    _check_journal(header, tables["journal"])
    _check_journeys(tables)
    _check_politics(header, tables)
    missions = tables["armies"]["mission"]
    _require(Mission.DISBANDED not in missions, "armies.mission has a value out of range")


def _check_spans(name: str, rows: Rows, steps: int) -> None:
    lasting = (rows["step"] < rows["until"]) & (rows["until"] <= steps + 1)
    _require(lasting.all(), f"{name}.until has a value out of range")
    order = np.lexsort([rows[column] for column in ("step", *reversed(KEYS[name]))])
    overlapping = like_previous(rows, KEYS[name]) & (rows["step"][1:] < rows["until"][:-1])
    _require(_ascends(order) and not overlapping.any(), f"{name} has rows that overlap or stray")


def _check_cities(tables: dict[str, Rows]) -> None:
    cities = tables["cities"]
    owned, lives = cities["owner"] != NONE, _cover(cities, "tile")
    whole = (owned == (cities["nation"] != NONE)) & (owned == (cities["event"] == NONE))
    _require(whole.all(), "cities has one that is neither a city nor an event tile")
    for name in ("buildings", "stocks", "garrisons"):
        _require(np.array_equal(_cover(tables[name], "tile"), lives), f"{name} and cities differ")
    places = [(name, "tile") for name in ("jobs", "batches", "research", "nearest", "shadows")]
    places += [(name, "tile") for name in ("wonders", "merchants", "loyalty")]
    places += [(name, end) for name in JOURNEYS for end in ("home", "target")]
    for table, column in places:
        known = np.isin(tables[table][column], lives["tile"]).all()
        _require(known, f"{table}.{column} names a tile that never had a city")


def _check_players(header: Header, tables: dict[str, Rows]) -> None:
    seats = range(len(header.players))
    whole_game = [(0, header.steps + 1, seat) for seat in seats]
    for name in ("standings", "league") if header.politics else ("standings",):
        covered = _cover(tables[name], "player").tolist() == whole_game
        _require(covered, f"{name} lacks a player at some step")
    standings = tables["standings"]
    most_turns = (
        standings["cities"] * (standings["until"] - standings["step"]).astype(float)
    ).sum()
    _require(header.turns <= most_turns, "it has more turns than its cities can have taken")
    ordering = [one.player for one in header.interventions if isinstance(one, ExactOrder)]
    ordering += [one.mover for one in header.interventions if isinstance(one, TurnOrder)]
    _require(all(seat in seats for seat in ordering), "an order comes from no player")


def _check_journal(header: Header, journal: Rows) -> None:
    sizes = sizes_of(header.names) | {"endings": len(Ending)}
    limits = np.array([sizes.get(SUBJECTS.get(kind, ""), np.inf) for kind in Happening])
    known = (journal["subject"] < limits[journal["kind"]]).all()
    _require(known, "journal.subject has a value out of range")


def _check_journeys(tables: dict[str, Rows]) -> None:
    routes = tables["routes"]
    numbers, lengths = np.unique(routes["route"], return_counts=True)
    _require(_ascends(routes["route"]) and (lengths > 1).all(), "routes has one that is broken")
    for name in JOURNEYS:
        rows = tables[name]
        _require(np.isin(rows["route"], [NONE, *numbers]).all(), f"{name}.route names no route")
        in_order = (rows["departure_second"] <= rows["arrival_second"]).all()
        _require(in_order, f"{name} has one that arrives before it leaves")


def _check_politics(header: Header, tables: dict[str, Rows]) -> None:
    for name in () if header.politics else POLITICAL_TABLES:
        _require(not len(tables[name]), f"{name} has rows in a game without politics")
    steps = tables["prices"]["step"]
    each_step = not len(steps) or np.array_equal(steps, tables["clock"]["step"])
    _require(each_step, "prices does not list each step in turn")
    journal = tables["journal"]
    for name in ("player", "other_player"):
        kinds = [kind for kind in _POLITICAL_ENTRIES if f"{{{name}}}" in WORDING[kind]]
        named = journal[name][np.isin(journal["kind"], kinds)]
        _require(NONE not in named, f"journal.{name} has a value out of range")


def _cover(rows: Rows, key: str) -> Rows:
    """When each value of `key` has a row."""
    return merge(repack_fields(rows[["step", "until", key]]), [key])


def _ascends(values: Rows) -> bool:
    return bool((values[1:] >= values[:-1]).all())


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
