"""The tables that a page holds: a replay's own, less what it does not show, and thinned if long."""

from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.codes import NONE, Happening
from fiefdom.viewer.goals import goal_of, scores
from fiefdom.viewer.packing import Columns
from fiefdom.viewer.replays.replay import Replay
from fiefdom.viewer.replays.spans import join, like_previous, pick
from fiefdom.viewer.replays.tables import Rows

WHOLE = (
    *("clock", "cities", "buildings", "research", "jobs", "armies", "standings", "nearest"),
    *("land", "shadows", "routes", "thoughts"),
)
DETAILS = ("stocks", "garrisons", "batches")  # these change at nearly every step
MOST_DETAIL_ROWS = 400_000
UNUSED_COLUMNS = ("slot", "number")

MASKED = NONE  # the kind of an order that was not legal; its subject is the action
ORDERS = (
    Happening.UPGRADE_ORDERED,
    Happening.DOWNGRADE_ORDERED,
    Happening.TRAINING_ORDERED,
    Happening.EXCHANGED,
    Happening.ATTACK_SENT,
    Happening.SUPPORT_SENT,
    Happening.FOUNDING_PAID,
    Happening.RESEARCH_ORDERED,
)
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
    return {
        **{name: _columns(tables[name], UNUSED_COLUMNS) for name in (*WHOLE, "reports")},
        **{name: _columns(_thinned(replay, tables[name], every), ()) for name in DETAILS},
        "orders": _order_columns(_orders(replay), tables["armies"]),
        "milestones": _milestones(tables["journal"]),
        **(
            {"goal": {"step": tables["clock"]["step"], "score": scores(replay, goal)}}
            if goal
            else {}
        ),
    }


def _columns(rows: Rows, without: Iterable[str]) -> Columns:
    return {name: rows[name] for name in rows.dtype.names or () if name not in without}


def _sampled(replay: Replay, rows: Rows, every: int) -> NDArray[np.bool_]:
    """Which rows hold at a multiple of `every`, or at the last step."""
    until = rows["until"]
    first_sample = -(-rows["step"] // every) * every
    return np.asarray((first_sample < until) | (until > replay.header.steps))


def _thinned(replay: Replay, rows: Rows, every: int) -> Rows:
    """Also keep the step at which a tile changed hands: its owner knew nothing of it before."""
    cities, states = replay.tables["cities"], replay.header.steps + 2
    continued = like_previous(cities, ("tile", "owner")) & (
        cities["step"][1:] == cities["until"][:-1]
    )
    firsts = pick(cities, np.append(True, ~continued))
    handovers = firsts["tile"].astype(np.int64) * states + firsts["step"]
    tiles = rows["tile"].astype(np.int64) * states
    before, after = (np.searchsorted(handovers, tiles + rows[end]) for end in ("step", "until"))
    return pick(rows, _sampled(replay, rows, every) | (before < after))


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
    orders["resources"][orders["kind"] != Happening.EXCHANGED] = 0
    orders["amount"][orders["troops"].any(axis=1)] = 0
    return {**_columns(orders, ("second",)), "raid": raid}


def _milestones(journal: Rows) -> Columns:
    """With late starts, and the first time that each player learns each technology."""
    kinds = journal["kind"]
    told = np.isin(kinds, MILESTONES) | (kinds == Happening.STARTED) & (journal["step"] > 0)
    learned = np.flatnonzero(kinds == Happening.RESEARCHED)
    lessons = np.stack([journal[name][learned] for name in ("player", "subject")])
    told[learned[np.unique(lessons, return_index=True, axis=1)[1]]] = True
    rows = pick(journal, told)
    return {key: rows[key] for key in ("step", "kind", "player", "tile", "subject", "amount")}


def _masked(replay: Replay) -> Rows:
    actions = pick(replay.tables["actions"], ~replay.tables["actions"]["legal"])
    rows = np.zeros(len(actions), replay.tables["journal"].dtype)
    rows["kind"], rows["subject"] = MASKED, actions["action"]
    for name in ("step", "player", "tile"):
        rows[name] = actions[name]
    return rows
