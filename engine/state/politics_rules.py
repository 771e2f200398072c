"""The numbers of the rules between players. A game has only those that it asks for."""

from typing import Annotated

import numpy as np

from fiefdom.configs.limits import MAX_RESOURCES

from ..jit.formats import Fixed
from ..jit.records import Array, Record


class MarketRules(Record):
    pools: Annotated[Array[float], np.float64, MAX_RESOURCES]  # at rest
    depth: float  # the worth of each of those
    fee: float
    recovery_seconds: int


class ShipmentRules(Record):
    exchanges: int  # a bit for each building whose level gives merchants
    merchants: int
    load: int
    speed: float
    share: float


class LoyaltyRules(Record):
    drop: int  # 0 in a game without loyalty
    regrowth_seconds: int
    after_capture: int


class PoliticalHooks(Record):
    """The addresses of the entries with these names, so that other games compile none of them."""

    offer_actions: int
    decode_action: int
    check_political: int
    apply_political: int
    ring_political: int
    open_hostilities: int
    settle_battle: int
    part_ways: int
    track_wonders: int
    rank_by_wonders: int
    show_wonders: int
    add_politics: int
    write_rival_politics: int
    write_ally_politics: int
    write_politics: int


class PoliticsRules(Record):
    present: Fixed[bool]  # the game has any of these rules
    verbs: Fixed[int]  # a bit for each political verb that it has
    relation_rows: Fixed[int]  # of each player
    addressed_rivals: Fixed[int]  # how many of the rival slots political actions aim at

    alliance_size: Fixed[int]  # the largest; 0 if none can form
    invitation_slots: Fixed[int]
    invitation_seconds: int
    notice_seconds: int

    wonder: Fixed[int]  # a building, or NONE
    tenure_seconds: int
    rams_per_level: int

    word_count: Fixed[int]
    shipment_cap: Fixed[int]  # 0 without shipments
    has_market: Fixed[bool]
    protection_seconds: int

    shipments: ShipmentRules
    market: MarketRules
    loyalty: LoyaltyRules
    hooks: PoliticalHooks
