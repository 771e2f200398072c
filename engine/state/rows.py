"""The records that a world is made of. `layout.py` arranges them in one buffer."""

from typing import Annotated

import numpy as np

from fiefdom.configs import limits

from ..jit.kernels import COMPILED
from ..jit.records import Array, Record
from ..jit.vectors import WORD
from .rules import Amounts, Levels, Troops

HOUR = 3600  # stock is kept in 1/3600ths, so an hour's income arrives in whole parts each second
FIRST_SUPPORT = limits.MAX_MARCHES  # a city's army slots: its attacks, then its supports
ARMY_SLOTS = limits.MAX_MARCHES + limits.MAX_SUPPORTS

# Compiled code widens these as it reads them. NumPy does not, so uncompiled they are wide.
Id = Annotated[int, np.int32 if COMPILED else np.int64]  # a tile, row or seat, or a count of such
Small = Annotated[int, np.int8 if COMPILED else np.int64]  # a code, building, unit, level or slot
Seat = Annotated[int, np.int16 if COMPILED else np.int64]
Slots = Annotated[Array[int], np.int32, limits.MAX_SLOTS]


class Job(Record):
    """An entry in a build queue."""

    building: Small
    change: Small  # +1 or -1
    finish_second: int


class Batch(Record):
    """An entry in a training queue."""

    unit: Small
    count: Id  # still to appear
    next_second: int
    seconds_each: int


class ThreatRow(Record):
    """The attacks that are on their way to a city, or to any of a player's. Or else all zeros."""

    count: Id
    source: Id  # the tile that the first comes from
    tile: Id  # and that it is aimed at
    arrival_second: int


class Traffic(Record):
    """Running totals of the attacks on a city and from it. `traffic.py` keeps them. Not saved."""

    threat: ThreatRow
    # By attack slot: where its army was sent, when it next arrives, and 1 + the seat it threatens.
    targets: Annotated[Array[int], np.int32, "marches"]
    arrivals: Annotated[Array[int], np.int64, "marches"]
    defenders: Annotated[Array[int], np.int16, "marches"]


class Links(Record):
    """A city's ties to other rows. Row numbers betray what rivals do, so views leave these out."""

    armies: Annotated[Array[int], np.int32, ARMY_SLOTS]
    serial: int  # tells this city from others that have had its row
    next_in_block: Id  # or the next free row
    next_turn: Id
    previous_turn: Id
    first_guest: Id  # an army
    traffic: Traffic


class CityRow(Record):
    """A player's city, or an event tile. Stock and garrison hold as of `settled_second`."""

    links: Links  # what its neighbours read lies together, from the end of these to `points`
    tile: Id  # NONE while the row is unused
    owner: Id  # NONE for an event tile
    points: Id
    nation: Small
    event: Small  # NONE for a player's city
    job_count: Small
    batch_count: Small
    troop_population: int  # of its troops everywhere, those in training too
    settled_second: int
    stock: Amounts  # in 1/3600ths
    income: Amounts  # an hour, after upkeep
    storage: Amounts
    housing: int
    building_population: int
    construction: float
    exchange: float
    commands: bool
    studying: Small  # the technology that this city is researching, or NONE
    study_second: int  # when it finishes
    loyal_second: int  # from when its loyalty is full
    technologies: int  # a bit for each that is known here
    under_way: int  # and for each that is being researched, here or for the whole player
    guard_kinds: int  # on an event tile, a bit for each unit that regrows
    coming_down: int  # a bit for each building with a downgrade in the queue
    levels: Levels
    planned: Levels  # once the build queue has run
    garrison: Troops
    training: Troops
    away: Troops
    guests: Troops  # other cities' support
    missions: Annotated[Array[int], np.int16, ARMY_SLOTS]
    jobs: Annotated[Array[Job], Job, "jobs"]
    batches: Annotated[Array[Batch], Batch, "batches"]


class ArmyRow(Record):
    """Troops away from home. They belong to whoever owns their home city."""

    mission: Small
    raid: bool
    slot: Small  # in its home city
    home: Id
    target: Id
    target_owner: Id  # when it set out
    tile: Id  # of the target
    next: Id  # among a player's threats, a city's guests or the free rows
    previous: Id  # among a player's threats, unless it is the first. Not saved
    target_serial: int
    arrival_second: int
    population: int
    troops: Troops
    loot: Amounts


class Counters(Record):
    """A player's statistics (Fibich's section 4.4). They ignore the fog, so no agent sees them."""

    produced: Amounts  # in 1/3600ths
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
    looted: Amounts
    lost_to_raids: Amounts
    trained: Annotated[Array[int], np.int64, "units"]


class Player(Record):
    """A seat. One more row, reached by the index NONE, stands for the owner of event tiles."""

    nation: Small  # that it started as
    team: Seat  # the first seat of its team, whose seats are in a row. Without teams, its own
    team_size: Seat
    alliance: Seat  # the first seat among it and its allies. Saved only where that can change
    next_ally: Seat  # or NONE. Not saved
    city_count: Id
    hand: Id  # the city whose turn is next
    turns_left: Id  # before the clock moves
    first_threat: Id  # the army that will reach one of its cities soonest
    last_threat: Id  # and latest, if there is any. Not saved
    rank: Id  # 0 while it plays; 1 is best
    points: int
    income: int  # an hour, of all resources
    troop_population: int
    report_count: int  # ever received
    threat: ThreatRow  # a running total, which is not saved
    outcome: float
    inactive_second: int  # when its player stops playing, or NEVER
    borders_revision: int  # when its team last gained or lost a city
    joined_second: int  # NONE until it joins
    out_second: int  # NONE unless it was eliminated
    technologies: int  # unless research is by city
    counters: Counters


class IntelRow(Record):
    """A summary of troops that were seen."""

    second: int  # NONE if nothing was seen
    wall_level: int
    wall_factor: float
    stock: int  # of all resources
    attack: Annotated[Array[float], np.float32, "unit_types"]
    defence: Annotated[Array[float], np.float32, "unit_types"]  # before the wall


class Details(Record):
    """What an `IntelRow` sums up."""

    stock: Amounts
    troops: Troops


class ReportRow(Record):
    """What one player learned from one battle. What they did not learn is zero."""

    second: int
    source: Id  # tile
    tile: Id
    attacker: Id
    defender: Id  # NONE if not learned, or for an event tile
    side: Small
    won: bool  # by the attacker
    raid: bool
    captured: bool
    wall_before: Small
    loyalty_lost: Small  # how far the city was from full loyalty afterwards
    intel: IntelRow  # for the attacker, what was left; for the defender, the army that came
    details: Details
    attackers: Troops
    attackers_lost: Troops
    defenders: Troops
    defenders_lost: Troops
    loot: Amounts


class Block(Record):
    """A square of the map. Searches visit blocks, so that they cost nothing where nothing is."""

    city_count: Id
    first_city: Id  # if it has any
    event_count: Id
    settled: bool
    revision: int  # when a tile in it last changed hands


class Timer(Record):
    second: int
    lot: int  # orders the timers of one second
    alarm: Small
    subject: Id  # a city, an army, a block, a seat or a shipment


class OrderRow(Record):
    """An exact order. Which fields count depends on the verb."""

    verb: int
    city: int
    subject: int  # the building, unit, technology, support slot, inviter, word, or resource given
    wanted: int  # the resource received, or the tile that a word is about
    amount: int
    tile: int
    raid: bool
    troops: Troops
    cargo: Amounts


class SeatRow(Record):
    """What a round keeps for each player. It is no part of the game, so it is not saved."""

    illegal_actions: int
    standing: int  # while players are ranked
    order: OrderRow


class Contact(Record):
    """A cached target slot. Reports go by their rows, with NONE for no such report."""

    tile: Id  # all is NONE in an empty slot
    city: Id
    owner: Id
    nation: Small
    event: Small
    attack_won: bool
    points: Id  # as `read_targets` last found them
    last_attack: Id  # the player's last on it
    last_intel: Id  # the last that came back with news
    last_raid: Id  # its own last on the player
    attacked_second: int  # of the first of those three
    hostile_second: int  # and of the third


class Tiles(Record):
    """The tile in each slot of a city, or NONE."""

    targets: Annotated[Array[int], np.int32, "targets"]  # rivals, event tiles, hostile cities
    own: Slots  # then the allied cities
    sites: Slots


class Aims(Record):
    """What a city's actions depend on, beside the city itself.

    `take_aim` renews the hostile slots, and all that follows the tiles.
    """

    tiles: Tiles
    city_count: Id
    attacking_presets: Id  # a bit for each preset that could set out now
    supporting_presets: Id
    protected: int  # a bit for each rival slot whose owner cannot be attacked
    # A bit for each political action that is legal, counting from the first.
    political: Annotated[Array[int], np.uint32, limits.MAX_POLITICAL_ACTIONS // WORD]


class Surroundings(Record):
    """A cache of what lies near one city. Its contacts have a table of their own. Not saved."""

    revision: int  # of the map when last checked; 0 before the first survey
    report_count: int  # how many of the player's reports have been taken in
    last_raid: Id  # the row of the last report of an attack on any of the player's cities
    first_contact: Id
    aims: Aims
    own_cities: Slots
    player: Id  # who owned the city at the last survey
    reach: Id  # changes further away than this cannot alter the slots
    borders_revision: int  # NONE if the slots do not depend on the player's other cities
    # The greatest squared distance at which a tile of each kind could get into a slot.
    rival_bound: int
    event_bound: int
    own_bound: int
    site_bound: int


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
