"""What a page holds of politics. In a game without it, the tables are empty."""

from itertools import count, pairwise
from typing import Any

import numpy as np
from numpy.lib.recfunctions import repack_fields

from fiefdom.engine.mechanics.cities import FULL_LOYALTY
from fiefdom.engine.state.codes import NONE, Happening

from ..palette import ALLIANCE_COLOURS
from ..replays.header import Header
from ..replays.political_state import PoliticalState
from ..replays.replay import Replay
from ..replays.tables import Rows, holding, join, like_previous, merge, pick
from ..stored_scenario import wonder_levels
from .packing import Columns, columns_of

AFFAIRS = (
    *(Happening.INVITED, Happening.ACCEPTED, Happening.NOTICE_GIVEN, Happening.PARTED),
    *(Happening.BETRAYED, Happening.SAID, Happening.TOLD_ALLIES, Happening.DELIVERED),
    *(Happening.WONDER_RAMMED, Happening.PROTECTION_FORFEITED),
)
MEMBERSHIP = np.dtype(
    [(name, np.int64) for name in ("step", "until", "player", "alliance", "leaves_second")]
)


def describe_politics(header: Header) -> dict[str, Any]:
    return {
        "has_politics": header.politics,
        "has_alliances": header.has_alliances,
        "alliance_colours": ALLIANCE_COLOURS,
        "wonder_levels": wonder_levels(header.scenario),
        "full_loyalty": FULL_LOYALTY,
        "words": header.names.words,
    }


def political_tables(replay: Replay) -> dict[str, Columns]:
    tables = replay.tables
    protection = repack_fields(tables["league"][["step", "until", "player", "protected_second"]])
    prices = tables["prices"]
    return {
        **{name: columns_of(tables[name]) for name in ("wonders", "merchants", "loyalty")},
        "shipments": columns_of(tables["shipments"], without=["slot"]),
        "memberships": columns_of(_memberships(replay)),
        "protection": columns_of(merge(protection[protection["protected_second"] > 0], ["player"])),
        "prices": {"step": prices["step"], "prices": prices["prices"].astype(np.float32)},
        "affairs": _affairs(replay),
    }


def _memberships(replay: Replay) -> Rows:
    """Alliances are numbered as they form. One lasts for as long as two members stay together."""
    header, league = replay.header, replay.tables["league"]
    changes = np.unique(league["step"]).tolist() if header.has_alliances else []
    rows, numbers, before = [], count(), dict[int, set[int]]()
    for step, until in pairwise([*changes, header.steps + 1]):
        now, alliances = holding(league, step), {}
        for members in map(set, PoliticalState(header, replay.tables, step).alliances()):
            heirs = (one for one, old in before.items() if len(old & members) > 1)
            number = next(heirs, None)
            number = next(numbers) if number is None or number in alliances else number
            alliances[number] = members
            rows += [(step, until, seat, number, now["leaves_second"][seat]) for seat in members]
        before = alliances
    return merge(np.array(rows, MEMBERSHIP), ["player"])


def _affairs(replay: Replay) -> Columns:
    """The journal's entries, with no `reader`, and each word again as its `reader` heard it."""
    journal = replay.tables["journal"]
    told = pick(journal, np.isin(journal["kind"], AFFAIRS))
    # A player who is out leaves their alliance, which is no news.
    fallen = set(journal[journal["kind"] == Happening.ELIMINATED][["second", "player"]].tolist())
    falling = np.array([one in fallen for one in told[["second", "player"]].tolist()], bool)
    told = pick(told, ~(falling & (told["kind"] == Happening.PARTED)))
    heard = _heard(replay)
    rows, readers = join([told, heard]), np.append(np.full(len(told), NONE), heard["other_player"])
    order = np.lexsort((rows["second"], rows["step"]))
    return {**columns_of(pick(rows, order), without=["troops"]), "reader": readers[order]}


def _heard(replay: Replay) -> Rows:
    """As journal entries. A hearer is not told who else heard, or of a city that is new to them."""
    dealings = replay.tables["dealings"]
    fresh = dealings["word"] != NONE
    fresh[1:] &= ~like_previous(
        dealings, ("player", "other_player", "word", "word_second", "topic")
    )
    words = pick(dealings, fresh)
    rows = np.zeros(len(words), replay.tables["journal"].dtype)
    rows["kind"], rows["tile"] = Happening.SAID, NONE
    rows["step"], rows["second"] = words["step"], words["word_second"]
    rows["player"], rows["other_player"] = words["other_player"], words["player"]
    rows["subject"], rows["other_tile"] = words["word"], words["topic"]
    return rows
