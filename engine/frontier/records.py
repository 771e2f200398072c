"""The records of a growing map: its part of the rules, and of a world."""

from typing import Annotated

import numpy as np

from fiefdom.configs.limits import MAX_NATIONS, MAX_TERRAINS
from fiefdom.engine.records import Array, Record


class Mix(Record):
    """Kinds of ground to draw from."""

    total: int
    weights: Annotated[Array[int], np.int32, MAX_TERRAINS + 1]  # by kind


class Homeland(Record):
    capital: int  # a kind of ground
    tiles: Mix  # how many of each kind lie around it


class Prototypes(Record):
    """`Rules.frontier`. It is all zeros unless the map grows."""

    joining_plug: int
    expiry_plug: int
    zone_radius: int
    homeland_radius: int
    expiry_seconds: int
    neutral: Mix
    landmarks: Mix  # VOID stands for none
    barriers: Mix
    homelands: Annotated[Array[Homeland], Homeland, MAX_NATIONS]


class Zone(Record):
    """A zone that has been opened, or else all zeros."""

    expiry_second: int
    centre: int  # a tile
    neutral: bool  # or it is a place for a player
    back: int  # the side that faces the zone that opened it
    next: int  # in the queue


class Spiral(Record):
    """`Header.spiral`: the queue of zones that are open and have no land yet, oldest first."""

    begun: bool
    waiting: int
    places: int  # how many of those are for players. With none, the map has closed
    first: int
    last: int
    # Once it has closed: when, the centre of its last place, and whether that went unused.
    closed_second: int
    last_place: int
    expired: bool
