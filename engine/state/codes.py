"""The engine's enumerations. Their numbers are stored in files: add members only at the end."""

from enum import IntEnum
from typing import Self

NONE = -1  # no tile, city, army, player, slot or second


class Role(IntEnum):
    """What a unit is for."""

    ATTACKER = 0
    DEFENDER = 1
    SCOUT = 2
    RAM = 3
    CONQUEROR = 4


class Verb(IntEnum):
    """The kinds of order, and of action."""

    WAIT = 0
    UPGRADE = 1
    DOWNGRADE = 2
    TRAIN = 3
    EXCHANGE = 4
    ATTACK = 5
    SUPPORT = 6
    RECALL = 7
    FOUND = 8
    RESEARCH = 9
    INVITE = 10  # this and all that follow are political
    ACCEPT = 11
    LEAVE = 12
    SHIP = 13
    TRADE = 14
    SAY = 15


class Mission(IntEnum):
    """What an army is doing."""

    UNUSED = 0
    ATTACK = 1
    SUPPORT = 2
    STATIONED = 3
    RETURN = 4
    DISBANDED = 5  # gone, though its timer has yet to ring


class Leg(IntEnum):
    """Where merchants are going."""

    UNUSED = 0
    OUT = 1
    BACK = 2


class Alarm(IntEnum):
    """What a timer is set for."""

    CONSTRUCTION = 0
    REGROWTH = 1
    SPAWNING = 2
    ARRIVAL = 3  # of support, or of an army at home
    ATTACK = 4
    RESEARCH = 5
    JOINING = 6
    EXPIRY = 7  # of the oldest open zone of a growing map
    PARTING = 8  # this and the next are political
    SHIPMENT = 9


class Boost(IntEnum):
    """The numbers that a technology can raise."""

    ATTACK = 0  # by unit
    DEFENCE = 1
    SPEED = 2
    CARRY = 3
    TRAINING = 4
    PRODUCTION = 5  # by resource
    STORAGE = 6


class Side(IntEnum):
    """A player's part in a battle."""

    ATTACKER = 0
    DEFENDER = 1
    SUPPORTER = 2


class Ending(IntEnum):
    """How a game ended."""

    NOT_YET = 0
    CONQUEST = 1
    PLAYERS_OUT = 2
    POINTS = 3
    CITIES_GAINED = 4
    TIME = 5
    WONDER = 6


class Score(IntEnum):
    """What a scenario's goal counts."""

    POINTS = 0
    INCOME = 1
    LOOT = 2
    KILLS_IN_DEFENCE = 3
    CAPTURES = 4


class Refusal(IntEnum):
    """Why an order cannot be given."""

    reason: str

    def __new__(cls, code: int, reason: str = "") -> Self:
        refusal = int.__new__(cls, code)
        refusal._value_, refusal.reason = code, reason
        return refusal

    NONE = 0
    GAME_OVER = 1, "the game is over"
    NOT_YOUR_CITY = 2, "the player has no city there"
    NOT_IN_NATION = 3, "the city's nation does not have that"
    MAX_LEVEL = 4, "the building is, or will be, at its highest level"
    MIN_LEVEL = 5, "the building is, or will be, at its lowest level"
    OPPOSITE_JOB_QUEUED = 6, "the opposite job is queued for that building"
    QUEUE_FULL = 7, "the queue is full"
    TOO_POOR = 8, "the city cannot pay for it"
    NO_HOUSING = 9, "the city has too little free population"
    BUILDINGS_TOO_LOW = 10, "a building that it needs is too low"
    NO_MARKET = 11, "the city has no building that exchanges"
    NOTHING_GAINED = 12, "it would gain nothing: too small an amount, a full store, or one resource"
    NO_COMMAND = 13, "the city has no command building"
    TOO_MANY_ARMIES = 14, "the city has as many armies out as it may"
    TOO_FEW_TROOPS = 15, "the garrison does not hold those troops"
    NO_KNOWN_TARGET = 16, "the player knows of no city or event tile there"
    NOT_STATIONED = 17, "no support in that slot has arrived"
    OUT_OF_SIGHT = 18, "the tile is out of sight"
    TILE_TAKEN = 19, "the tile is taken"
    NOT_RESEARCHED = 20, "a technology that it needs is not known"
    ALREADY_RESEARCHED = 21, "the technology is known, or under way"
    NO_UPKEEP = 22, "the city's income cannot keep those troops"
    NO_RAIDS = 23, "only blended combat has raids"
    UNINHABITABLE = 24, "no city can stand on that terrain"
    FRIENDLY_TARGET = 25, "the target is an ally's city or the player's own"
    SAME_CITY = 26, "the target is the city that the troops or the cargo are in"
    NOT_IN_GAME = 27, "the game has no such orders"
    PROTECTED = 28, "the target's owner is new, and under protection"
    NOT_A_PLAYER = 29, "the target is an event tile"
    OWN_CITY = 30, "the target is the player's own"
    ALREADY_INVITED = 31, "an invitation to that player is still open"
    ALLIANCE_FULL = 32, "the alliance has no room"
    UNDER_NOTICE = 33, "a player who has given notice joins no alliance, and brings nobody into one"
    NOT_INVITED = 34, "no invitation from that player is open"
    INVITER_OUT = 35, "the player who sent the invitation is out of the game"
    ALREADY_ALLIED = 36, "the player must first leave their alliance"
    NO_ALLIES = 37, "the player has no allies"
    ALREADY_LEAVING = 38, "the player has given notice already"
    TOO_MANY_SHIPMENTS = 39, "the city has as many shipments out as it may"
    TOO_FEW_MERCHANTS = 40, "the merchants at home cannot carry that much"


class Happening(IntEnum):
    """The kinds of journal entry."""

    STARTED = 0
    FOUNDED = 1
    FOUNDING_PAID = 2
    UPGRADE_ORDERED = 3
    UPGRADED = 4
    DOWNGRADE_ORDERED = 5
    DOWNGRADED = 6
    TRAINING_ORDERED = 7
    EXCHANGED = 8
    ATTACK_SENT = 9
    SUPPORT_SENT = 10
    SUPPORT_ARRIVED = 11
    HEADING_HOME = 12
    RETURNED = 13
    BATTLE = 14
    ATTACKERS_LOST = 15
    DEFENDERS_LOST = 16
    WALL_BROKEN = 17
    LOOTED = 18
    BOUNTY_PAID = 19
    CAPTURED = 20
    DISBANDED = 21
    EVENT_APPEARED = 22
    EVENT_REGREW = 23
    EVENT_GONE = 24
    ELIMINATED = 25
    ENDED = 26
    RESEARCH_ORDERED = 27
    RESEARCHED = 28
    PLACE_EXPIRED = 29
    MAP_CLOSED = 30
    INVITED = 31
    ACCEPTED = 32
    NOTICE_GIVEN = 33
    PARTED = 34
    BETRAYED = 35
    SHIPPED = 36
    DELIVERED = 37
    SHIPMENT_TURNED = 38
    MERCHANTS_RETURNED = 39
    TRADED = 40
    SAID = 41
    TOLD_ALLIES = 42
    WONDER_RAMMED = 43
    LOYALTY_LOWERED = 44
    PROTECTION_FORFEITED = 45
