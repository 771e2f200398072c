"""The engine's enumerations. Their numbers are stored in files: add members only at the end."""

from enum import IntEnum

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


class Mission(IntEnum):
    """What an army is doing."""

    UNUSED = 0
    ATTACK = 1
    SUPPORT = 2
    STATIONED = 3
    RETURN = 4
    DISBANDED = 5  # gone, though its timer has yet to ring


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


class Score(IntEnum):
    """What a scenario's goal counts."""

    POINTS = 0
    INCOME = 1
    LOOT = 2
    KILLS_IN_DEFENCE = 3
    CAPTURES = 4


class Refusal(IntEnum):
    """Why an order cannot be given."""

    NONE = 0
    GAME_OVER = 1
    NOT_YOUR_CITY = 2
    NOT_IN_NATION = 3
    MAX_LEVEL = 4
    MIN_LEVEL = 5
    OPPOSITE_JOB_QUEUED = 6
    QUEUE_FULL = 7
    TOO_POOR = 8
    NO_HOUSING = 9
    BUILDINGS_TOO_LOW = 10
    NO_MARKET = 11
    NOTHING_GAINED = 12
    NO_COMMAND = 13
    TOO_MANY_ARMIES = 14
    TOO_FEW_TROOPS = 15
    NO_KNOWN_TARGET = 16
    NOT_STATIONED = 17
    OUT_OF_SIGHT = 18
    TILE_TAKEN = 19
    NOT_RESEARCHED = 20
    ALREADY_RESEARCHED = 21
    NO_UPKEEP = 22
    NO_RAIDS = 23
    UNINHABITABLE = 24
    FRIENDLY_TARGET = 25
    SAME_CITY = 26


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
