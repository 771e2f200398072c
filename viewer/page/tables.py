"""The tables that a page holds: a replay's own, less what it does not show, and thinned if long."""

from collections import defaultdict
from itertools import count

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.actions.table import VERBS
from fiefdom.engine.state.codes import NONE, Happening, Side

from ..goals import goal_of, scores
from ..replays.replay import Replay
from ..replays.tables import Rows, join, like_previous, pick
from .packing import Columns, columns_of
from .politics import political_tables

WHOLE = (
    *("clock", "cities", "buildings", "research", "jobs", "armies", "standings", "nearest"),
    *("land", "shadows", "routes", "thoughts"),
)
DETAILS = ("stocks", "garrisons", "batches")  # these change at nearly every step
MOST_DETAIL_ROWS = 400_000
UNUSED_COLUMNS = ("slot", "number")

MASKED = NONE  # the kind of an order that was not legal; its subject is the action
ORDERS = [next(iter(verb.journal)) for verb in VERBS.values() if verb.journal]
ORDERS.append(Happening.TOLD_ALLIES)
DEALS = (Happening.EXCHANGED, Happening.TRADED, Happening.SHIPPED)
TIMED = (Happening.ATTACK_SENT, Happening.SUPPORT_SENT, Happening.HEADING_HOME, Happening.SHIPPED)
MILESTONES = (Happening.FOUNDED, Happening.ELIMINATED, Happening.MAP_CLOSED)


def detail_every(replay: Replay) -> int:
    """The least of 1, 2, 5, 10, 20, ... steps apart at which the details are few enough."""
    for every in (digit * 10**power for power in count() for digit in (1, 2, 5)):
        rows = sum(_sampled(replay, replay.tables[name], every).sum() for name in DETAILS)
        if rows <= MOST_DETAIL_ROWS or every >= replay.header.steps:
            break
    return int(every)


def page_tables(replay: Replay, every: int) -> dict[str, Columns]:
    tables, goal = replay.tables, goal_of(replay)
    scored = (
        {"goal": {"step": tables["clock"]["step"], "score": scores(replay, goal)}} if goal else {}
    )
    return {
        **{name: columns_of(tables[name], UNUSED_COLUMNS) for name in WHOLE},
        "reports": _report_columns(tables["reports"], tables["journal"]),
        "inherited": _inherited(replay),
        **{name: columns_of(_thinned(replay, tables[name], every)) for name in DETAILS},
        "orders": _order_columns(_orders(replay), tables["armies"]),
        "milestones": _milestones(tables["journal"]),
        **political_tables(replay),
        **scored,
    }


def _sampled(replay: Replay, rows: Rows, every: int) -> NDArray[np.bool_]:
    """Which rows hold at a multiple of `every`, or at the last step."""
    until = rows["until"]
    first_sample = -(-rows["step"] // every) * every
    return np.asarray((first_sample < until) | (until > replay.header.steps))


def _thinned(replay: Replay, rows: Rows, every: int) -> Rows:
    """Also keep the step at which a tile changed hands: its owner knew nothing of it before."""
    before, after = _handovers_within(replay, _handovers(replay), rows)
    return pick(rows, _sampled(replay, rows, every) | (before < after))


def _handovers(replay: Replay) -> Rows:
    """The first row of `cities` for each time that a tile gets an owner."""
    cities = replay.tables["cities"]
    continued = like_previous(cities, ("tile", "owner")) & (
        cities["step"][1:] == cities["until"][:-1]
    )
    return pick(cities, np.append(True, ~continued))


def _handovers_within(replay: Replay, handovers: Rows, rows: Rows) -> list[Rows]:
    """For each span, where those of its tile that fall within it start and stop in `handovers`."""

    def key(table: Rows, step: str) -> Rows:
        return np.asarray(table["tile"].astype(np.int64) * (replay.header.steps + 2) + table[step])

    return [np.searchsorted(key(handovers, "step"), key(rows, end)) for end in ("step", "until")]


def _inherited(replay: Replay) -> Columns:
    """The troops that came with a city, at home, away or in training: its owner ordered none."""
    handovers, tables = _handovers(replay), replay.tables
    garrisons, batches = tables["garrisons"], tables["batches"]
    heads = garrisons["garrison"].sum(axis=1) + garrisons["away"].sum(axis=1)
    changes = np.zeros(len(handovers) + 1, np.int64)
    for rows, counts in ((garrisons, heads), (batches, batches["count"])):
        start, stop = _handovers_within(replay, handovers, rows)
        np.add.at(changes, start, counts)
        np.subtract.at(changes, stop, counts)
    troops = changes.cumsum()[:-1]
    # A captured city's attack may land, for its captor, before the step is over.
    taken = {key: at for at, key in enumerate(handovers[["step", "tile", "owner"]].tolist())}
    attacks = pick(tables["reports"], tables["reports"]["side"] == Side.ATTACKER)
    dead = attacks["attackers_lost"].sum(axis=1).tolist()
    for key, fallen in zip(attacks[["step", "source", "attacker"]].tolist(), dead, strict=True):
        if key in taken:
            troops[taken[key]] += fallen
    return {"step": handovers["step"], "player": handovers["owner"], "inherited": troops}


def _report_columns(reports: Rows, journal: Rows) -> Columns:
    """In the order of their battles, with the head count that each one's reader `lost`.

    A defender's report counts the dead of all who defended, and a supporter's only its own.
    """
    battle, side = _battles_of(reports, journal), reports["side"]
    attackers, defenders = (
        reports[f"{who}_lost"].sum(axis=1) for who in ("attackers", "defenders")
    )
    guests = np.bincount(battle, defenders * (side == Side.SUPPORTER))[battle].astype(np.int64)
    lost = np.where(side == Side.ATTACKER, attackers, defenders - guests * (side == Side.DEFENDER))
    columns = {**columns_of(reports, UNUSED_COLUMNS), "battle": battle, "lost": lost}
    order = np.lexsort((battle, reports["step"]))
    return {name: column[order] for name, column in columns.items()}


def _battles_of(reports: Rows, journal: Rows) -> NDArray[np.int64]:
    """Each report's battle, by number. A reader has one report of it, or one for each support."""
    fought, numbers = pick(journal, journal["kind"] == Happening.BATTLE), defaultdict(list)
    for number, key in enumerate(fought[["second", "tile", "other_tile"]].tolist()):
        numbers[key].append(number)
    latest: dict[int, int] = {}  # by reader
    found = []
    for reader, side, *key in reports[["player", "side", "second", "source", "tile"]].tolist():
        first = max(0, latest.get(reader, NONE) + (side != Side.SUPPORTER))
        latest[reader] = next((one for one in numbers[tuple(key)] if one >= first), first)
        found.append(latest[reader])
    return np.array(found, np.int64)


def _orders(replay: Replay) -> Rows:
    """Journal entries, each under the step in which it was ordered, and masked actions."""
    journal, seconds = replay.tables["journal"], replay.tables["clock"]["second"]
    # Armies turn home as the clock runs. One that turns before it has moved on was recalled.
    recalled = (journal["kind"] == Happening.HEADING_HOME) & (
        journal["second"] == seconds[journal["step"] - 1]
    )
    orders = pick(journal, np.isin(journal["kind"], ORDERS) | recalled)
    orders["step"] = np.maximum(0, orders["step"] - 1)
    orders = join([orders, _masked(replay)])
    return pick(orders, np.lexsort((orders["player"], orders["step"])))


def _order_columns(orders: Rows, armies: Rows) -> Columns:
    raids = set(pick(armies, armies["raid"])[["home", "slot", "arrival_second"]].tolist())
    raid = orders["kind"] == Happening.ATTACK_SENT
    raid[raid] = [
        leg in raids for leg in pick(orders, raid)[["tile", "subject", "amount"]].tolist()
    ]
    # The page words no order's cost and no second of arrival, and those compress badly.
    orders["resources"][~np.isin(orders["kind"], DEALS)] = 0
    orders["amount"][np.isin(orders["kind"], TIMED)] = 0
    return {**columns_of(orders, ("second",)), "raid": raid}


def _milestones(journal: Rows) -> Columns:
    """With late starts, and the first time that each player learns each technology."""
    kinds = journal["kind"]
    told = np.isin(kinds, MILESTONES) | (kinds == Happening.STARTED) & (journal["step"] > 0)
    learned = np.flatnonzero(kinds == Happening.RESEARCHED)
    lessons = np.stack([journal[name][learned] for name in ("player", "subject")])
    told[learned[np.unique(lessons, return_index=True, axis=1)[1]]] = True
    rows = pick(journal, told)
    return {key: rows[key] for key in ("step", "second", "kind", "player", "tile", "subject")}


def _masked(replay: Replay) -> Rows:
    actions = pick(replay.tables["actions"], ~replay.tables["actions"]["legal"])
    rows = np.zeros(len(actions), replay.tables["journal"].dtype)
    rows["kind"], rows["subject"] = MASKED, actions["action"]
    for name in ("step", "player", "tile"):
        rows[name] = actions[name]
    return rows
