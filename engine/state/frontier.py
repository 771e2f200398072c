"""The records of a growing map: its part of the rules, and of a world."""

from typing import Annotated

import numpy as np

from fiefdom.configs.limits import MAX_NATIONS, MAX_TERRAINS

from ..jit.records import Array, Record


class TerrainMix(Record):
    """Kinds of ground to draw from."""

    total: int
    weights: Annotated[Array[int], np.int32, MAX_TERRAINS + 1]  # by kind


class HomelandRules(Record):
    capital: int  # a kind of ground
    tiles: TerrainMix  # how many of each kind lie around it


class FrontierRules(Record):
    """`Rules.frontier`. It is all zeros unless the map grows."""

    joining_hook: int
    expiry_hook: int
    zone_radius: int
    homeland_radius: int
    expiry_seconds: int
    neutral: TerrainMix
    landmarks: TerrainMix  # VOID stands for none
    barriers: TerrainMix
    homelands: Annotated[Array[HomelandRules], HomelandRules, MAX_NATIONS]


class Zone(Record):
    """A zone that has been opened, or else all zeros."""

    expiry_second: int
    centre: int  # a tile
    neutral: bool  # or it is a place for a player
    back: int  # the side that faces the zone that opened it
    next: int  # in the queue


class Spiral(Record):
    """`State.spiral`: the queue of zones that are open and have no land yet, oldest first."""

    begun: bool
    waiting: int
    places: int  # how many of those are for players. With none, the map has closed
    first: int
    last: int
    # Once it has closed: when, the centre of its last place, and whether that went unused.
    closed_second: int
    last_place: int
    expired: bool
