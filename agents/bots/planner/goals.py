"""The goals that the strategy agent hands to the others, for one turn of one city."""

from enum import IntEnum

from fiefdom.engine.jit.records import Record, scratch
from fiefdom.engine.state.rules import Amounts

from .charter import Quantities


class Stance(IntEnum):
    PEACE = 0
    PREPARATION = 1  # it raises an army, and declares war when that could win
    WAR = 2


class Goals(Record):
    """Troops and buildings go by their price."""

    stance: int
    # For the economy:
    production: Quantities  # an hour
    resources: Amounts  # in stock. The agent that is saving up sets these
    producer: int  # the building that would pay soonest, or NONE
    site: int  # the slot to settle, or NONE
    trifle: float  # a level under this is built for its point before the city saves or invests
    bargain: float  # and one under this when the economy has no use for the stock
    # For facilities and recruitment:
    facilities: float  # military buildings rise until a level costs this
    garrison: float  # the city's defence
    guards: float  # the most that its defenders may cost
    army: float
    largest_army: float  # if there is nothing else to buy
    slack: float  # the share by which troops may fall short before a turn is spent on them
    escort: float  # an army of this size gets conquerors, whatever they cost
    conquerors: int
    # For command:
    mass: float  # a smaller army stays at home
    scouting: bool
    raiding: bool  # or only armies with a conqueror march


new_goals = scratch(Goals)
