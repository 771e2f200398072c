"""The records of politics. Their tables have rows only in a game that has it.

A second of 0 means never: nothing that these record can happen then, or end then.
"""

from typing import Annotated

import numpy as np

from fiefdom.configs.limits import MAX_RELATIONS

from ..jit.records import Array, Record
from .rows import Id, Small
from .rules import Amounts


class PoliticalCounters(Record):
    invitations_sent: int
    alliances_joined: int  # by accepting, or by being accepted while alone
    alliances_left: int
    betrayals: int  # former allies whom the player left, and then attacked with more than scouts
    shipments_sent: int
    resources_shipped: int
    resources_received: int
    trades: int
    words_said: int
    wonder_levels_rammed: int
    wonders_captured: int


class PublicRecord(Record):
    """What everyone knows of a player, in any game with politics."""

    protected_second: int  # until which they cannot be attacked
    allied_second: int  # since when they are in their alliance, if they have allies
    leaves_second: int  # when the notice that they gave runs out
    wonder_level: Id  # of their highest
    wonder_tile: Id


class Diplomacy(Record):
    """A seat's part in politics. The two arrays go with its rows of `relations`."""

    public: PublicRecord
    invited_second: int  # no invitation to the player is open later than this
    news: int  # counts what has reached the player, to end a `Wait`
    others: Annotated[Array[int], np.int16, MAX_RELATIONS]  # 1 + whom each is with, or 0
    topics: Annotated[Array[int], np.int32, MAX_RELATIONS]  # 1 + the tile of their last word, or 0
    counters: PoliticalCounters


class Relation(Record):
    """What a player remembers of another. The table ends in a blank row, for all strangers."""

    touched_second: int  # the least recent makes room for a new one
    invited_second: int  # until which their invitation is open
    inviting_second: int  # and the player's to them
    word_second: int
    attacked_second: int  # when they last attacked the player or an ally with more than scouts
    parted_second: int  # when one of the two left their alliance
    received: int  # from their shipments, over all resources
    attack_source: Id  # the tile that their last attack came from
    word: Small  # 1 + the last that they said, or 0
    deserted: bool  # it was the player who left
    betrayed: bool  # and who has since attacked them


class ShipmentRow(Record):
    """Merchants away from their city. Each city has a run of these rows."""

    leg: Small
    tile: Id  # where they were sent
    recipient: Id  # its owner then
    merchants: Id
    arrival_second: int
    cargo: Amounts


class Pool(Record):
    """The market's stock of one resource."""

    surplus: float  # over its size at rest, just after its last trade
    traded_second: int
