"""The records that a world is made of. `layout.py` arranges them in one buffer."""

from typing import Annotated

import numpy as np

from fiefdom.configs import limits

from ..jit.records import Array, Record
from .rules import Amounts, Levels, Troops

HOUR = 3600  # stock is kept in 1/3600ths, so an hour's income arrives in whole parts each second
FIRST_SUPPORT = limits.MAX_MARCHES  # a city's army slots: its attacks, then its supports
ARMY_SLOTS = limits.MAX_MARCHES + limits.MAX_SUPPORTS
TARGET_SLOTS = 2 * limits.MAX_SLOTS  # a view's targets: rival cities, then event tiles

Slots = Annotated[Array[int], np.int32, limits.MAX_SLOTS]


class Job(Record):
    """An entry in a build queue."""

    building: int
    change: int  # +1 or -1
    finish_second: int


class Batch(Record):
    """An entry in a training queue."""

    unit: int
    count: int  # still to appear
    next_second: int
    seconds_each: int


class Links(Record):
    """A city's ties to other rows. Row numbers betray what rivals do, so views leave these out."""

    serial: int  # tells this city from others that have had its row
    next_in_block: int  # or the next free row
    next_turn: int
    previous_turn: int
    first_guest: int  # an army
    armies: Annotated[Array[int], np.int32, ARMY_SLOTS]


class CityRow(Record):
    """A player's city, or an event tile. Stock and garrison hold as of `settled_second`."""

    tile: int  # NONE while the row is unused
    owner: int  # NONE for an event tile
    nation: int
    event: int  # NONE for a player's city
    points: int
    troop_population: int  # of its troops everywhere, those in training too
    links: Links

    settled_second: int
    stock: Amounts  # in 1/3600ths
    income: Amounts  # an hour, after upkeep
    storage: Amounts
    housing: int
    building_population: int
    construction: float
    exchange: float
    commands: bool
    guard_kinds: int  # on an event tile, a bit for each unit that regrows
    technologies: int  # a bit for each that is known here
    under_way: int  # and for each that is being researched, here or for the whole player
    studying: int  # the technology that this city is researching, or NONE
    study_second: int  # when it finishes

    levels: Levels
    planned: Levels  # once the build queue has run
    garrison: Troops
    training: Troops
    away: Troops
    guests: Troops  # other cities' support
    missions: Annotated[Array[int], np.int16, ARMY_SLOTS]

    coming_down: int  # a bit for each building with a downgrade in the queue
    job_count: int
    batch_count: int
    jobs: Annotated[Array[Job], Job, limits.MAX_BUILD_QUEUE]
    batches: Annotated[Array[Batch], Batch, limits.MAX_BATCHES]


class ArmyRow(Record):
    """Troops away from home. They belong to whoever owns their home city."""

    mission: int
    raid: bool
    home: int
    slot: int  # in its home city
    target: int
    target_serial: int
    target_owner: int  # when it set out
    tile: int  # of the target
    arrival_second: int
    population: int
    next: int  # among a player's threats, a city's guests or the free rows
    troops: Troops
    loot: Amounts


class Counters(Record):
    """A player's statistics (Fibich's section 4.4). They ignore the fog, so no agent sees them."""

    cities_captured: int
    cities_lost: int
    cities_founded: int
    attacks_sent: int
    attacks_received: int
    attacks_won: int
    raids: int  # attacks that took loot
    scoutings: int  # attacks by scouts alone
    supports_sent: int
    recalls: int
    killed_attacking: int
    killed_defending: int
    lost_attacking: int
    lost_defending: int
    upgrades: int
    downgrades: int
    exchanges: int
    researches: int
    produced: Amounts  # in 1/3600ths
    looted: Amounts
    lost_to_raids: Amounts
    trained: Annotated[Array[int], np.int64, limits.MAX_UNITS]


class Player(Record):
    """A seat. One more row, reached by the index NONE, stands for the owner of event tiles."""

    nation: int  # that it started as
    team: int  # the first seat of its team, whose seats are in a row. Without teams, its own
    team_size: int
    city_count: int
    points: int
    income: int  # an hour, of all resources
    troop_population: int
    hand: int  # the city whose turn is next
    turns_left: int  # before the clock moves
    first_threat: int  # the army that will reach one of its cities soonest
    report_count: int  # ever received
    borders_revision: int  # when its team last gained or lost a city
    rank: int  # 0 while it plays; 1 is best
    outcome: float
    joined_second: int  # NONE until it joins
    inactive_second: int  # when its player stops playing, or NEVER
    out_second: int  # NONE unless it was eliminated
    technologies: int  # unless research is by city
    counters: Counters


class IntelRow(Record):
    """A summary of troops that were seen. It is small, because every view copies several."""

    second: int  # NONE if nothing was seen
    wall_level: int
    wall_factor: float
    stock: int  # of all resources
    attack: Annotated[Array[float], np.float32, limits.MAX_UNIT_TYPES]
    defence: Annotated[Array[float], np.float32, limits.MAX_UNIT_TYPES]  # before the wall


class Details(Record):
    """What an `IntelRow` sums up."""

    stock: Amounts
    troops: Troops


class ReportRow(Record):
    """What one player learned from one battle. What they did not learn is zero."""

    second: int
    side: int
    source: int  # tile
    tile: int
    won: bool  # by the attacker
    raid: bool
    intel: IntelRow  # for the attacker, what was left; for the defender, the army that came
    details: Details
    attacker: int
    defender: int  # NONE if not learned, or for an event tile
    captured: bool
    wall_before: int
    attackers: Troops
    attackers_lost: Troops
    defenders: Troops
    defenders_lost: Troops
    loot: Amounts


class Block(Record):
    """A square of the map. Searches visit blocks, so that they cost nothing where nothing is."""

    city_count: int
    first_city: int  # if it has any
    event_count: int
    revision: int  # when a tile in it last changed hands
    settled: bool


class Timer(Record):
    second: int
    lot: int  # orders the timers of one second
    alarm: int
    subject: int  # a city, an army or a block


class OrderRow(Record):
    """An exact order. Which fields count depends on the verb."""

    verb: int
    city: int
    subject: int  # the building, unit, technology, support slot, or resource given
    wanted: int  # the resource received
    amount: int
    tile: int
    raid: bool
    troops: Troops


class SeatRow(Record):
    """What a round keeps for each player. It is no part of the game, so it is not saved."""

    illegal_actions: int
    standing: int  # while players are ranked
    order: OrderRow


class SightingRow(Record):
    """A rival city or event tile, as a player knows it. In an empty slot, all is NONE or zero."""

    tile: int
    owner: int
    nation: int
    event: int
    points: int
    attacks_under_way: int  # from the current city
    attacks_incoming: int  # from it, on any of the player's cities
    attacked_second: int  # when the player last attacked it
    attack_won: bool
    hostile_second: int  # when it last attacked the player
    intel: IntelRow


class Contact(Record):
    """A cached target slot. Reports go by the numbers that they have for their player."""

    city: int
    last_attack: int
    last_intel: int
    last_raid: int
    sighting: SightingRow  # but for its points and the attacks either way


class Tiles(Record):
    """The tile in each slot of a city, or NONE."""

    targets: Annotated[Array[int], np.int32, TARGET_SLOTS]
    own: Slots  # then the allied cities
    sites: Slots


class Surroundings(Record):
    """A cache of what lies near one city. Its contacts have a table of their own. Not saved."""

    revision: int  # of the map when last checked; 0 before the first survey
    player: int  # who owned the city then
    reach: int  # changes further away than this cannot alter the slots
    borders_revision: int  # NONE if the slots do not depend on the player's other cities
    report_count: int  # how many of the player's reports have been taken in
    oldest_used: int  # no contact rests on an earlier report
    first_contact: int
    last_raid: int  # on any of the player's cities
    raid_intel: IntelRow
    tiles: Tiles
    own_cities: Slots
    # The greatest squared distance at which a tile of each kind could get into a slot.
    rival_bound: int
    event_bound: int
    own_bound: int
    site_bound: int


class SleepRequest(Record):
    """The sleep that a bot asks for, and the news, beyond the usual, that should end it."""

    until: int  # a second; there is no sleep if it has come
    own_threats: bool  # the attacks on a city in an own or allied slot change
    rival_points: bool  # the points in a rival slot change
    last_raid: bool
    least_points: float  # the player's points for each city enter or leave this band
    most_points: float


class Sleep(Record):
    """A city's request, and how things stood when it was made. Not saved."""

    request: SleepRequest
    alarms: int  # counts the changes in the attacks on this city
    in_band: bool
    own_alarms: int
    city_count: int
    last_raid: int
    rival_points: Slots


class JournalRow(Record):
    """A line of the journal. `history.py` says what each happening puts in it."""

    second: int
    happening: int
    player: int
    tile: int
    other_player: int
    other_tile: int
    subject: int
    amount: int
    resources: Amounts  # the change to the stock at `tile`
    troops: Troops
