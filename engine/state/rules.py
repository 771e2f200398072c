"""A scenario's numbers, as one record that all its worlds share. `rulebook.py` fills it in."""

from typing import Annotated

import numpy as np

from fiefdom.configs import limits

from ..jit.formats import Fixed
from ..jit.records import Array, Record
from .codes import Boost, Role, Verb
from .frontier import FrontierRules
from .politics_rules import PoliticsRules
from .terrain import LandRules

# A length in quotes is that of the game's `SizeClass`. Items past the game's own count are zero.
Amounts = Annotated[Array[int], np.int64, "resources"]
Troops = Annotated[Array[int], np.int32, "units"]
Levels = Annotated[Array[int], np.int16, "buildings"]
Strengths = Annotated[Array[float], np.float64, "unit_types"]
Bonuses = Annotated[Array[float], np.float64, "units"]

NEVER = 2**62  # a second, or any other threshold, that is not reached
PER_MILLE = 1000  # a handicap is a whole number of thousandths
HALF, MOST = -1, -2  # training amounts that depend on what a city can afford


class Level(Record):
    """What one level of a building costs to reach, and what the building then gives."""

    cost: Amounts
    population: int
    seconds: int
    total_population: int  # of this level and those below it
    storage: Amounts
    production: Amounts  # an hour
    housing: int
    construction: float
    exchange: float
    training_speed: float
    wall_factor: float


class Requirement(Record):
    """What a city must have before it can upgrade, train or research something."""

    technologies: int  # a bit for each
    count: int
    buildings: Levels  # a list, with `levels` beside it
    levels: Levels


class Needs(Record):
    levels: Levels  # of one building, by the building or unit that needs it


class Requirements(Record):
    """Those of all buildings, or all units, by what they need: to check them all at once."""

    keys: int  # a bit for each building that one of them needs
    needs: Annotated[Array[Needs], Needs, "buildings"]
    technologies: Annotated[Array[int], np.int64, limits.MAX_TECHNOLOGIES]  # bits: which need it
    studies: int  # a bit for each technology that one of them needs


class BuildingRules(Record):
    start_level: int
    min_level: int
    max_level: int
    commands: bool
    ignores_housing: bool  # it houses, stores or commands, and so is a way out of a full city
    has_requirement: bool
    requirement: Requirement
    levels: Annotated[Array[Level], Level, limits.MAX_LEVEL + 2]  # so that each has a next one


class UnitRules(Record):
    unit_type: int
    role: int
    population: int
    seconds: int
    carry: int
    attack: float
    speed: float  # tiles an hour
    trainable: bool  # by some nation; the others only guard event tiles
    cost: Amounts
    defence: Strengths
    resists: Annotated[Array[bool], np.int8, "unit_types"]  # the types in `defence`
    requirement: Requirement
    upkeep: Amounts  # an hour


class TechnologyRules(Record):
    cost: Amounts
    seconds: int
    requirement: Requirement
    boosts: Annotated[Array[float], np.float64, len(Boost), limits.MAX_UNITS]


class NationRules(Record):
    wall: int  # a building, or NONE
    builds: Annotated[Array[bool], np.int8, "buildings"]
    trains_in: Annotated[Array[int], np.int16, "units"]  # a building, or NONE
    technologies: int  # a bit for each that it can research
    buildings: int  # and for each that it builds
    units: int  # and for each that it trains
    unit_requirements: Requirements  # the building that trains a unit is among its requirements


class Preset(Record):
    """An army that the action table offers."""

    needed: int  # a bit for each unit of which one must be present
    raid: bool
    share: Annotated[Array[float], np.float64, "units"]
    at_most: Troops  # 0 for the units that it leaves at home


class Span(Record):
    """Amounts drawn evenly between two bounds."""

    low: Amounts
    high: Amounts


class EventRules(Record):
    chance: float
    regrow_seconds: int  # 0 if its guards never regrow
    guards: Troops
    guard_chance: Annotated[Array[float], np.float64, "units"]
    regrows: Troops
    production: Amounts
    stock: Span
    per_kill: Span
    annihilation: Span


class Start(Record):
    """One of the scenario's starting cities."""

    seat: int
    further: bool  # it is not the seat's first
    within: int
    levels: Levels  # NONE where the game's holds
    stock: Span
    fewest: Troops
    most: Troops


class GoalRules(Record):
    seat: int  # NONE if the scenario has no goal
    score: int
    par: float


class LargeBattleRules(Record):
    above: int  # NEVER if the exponent is the same in all battles
    scale: float
    offset: float
    power: float
    least: float


class Attendance(Record):
    """Who joins late, and who stops playing."""

    at_start: int
    period_seconds: int  # 0 if there is no schedule
    at_once: int
    admit: int  # the address of `joining.admit`, if any seat joins late
    lapse_chance: float
    soonest_lapse: int  # in steps
    latest_lapse: int
    caretaker: bool
    may_lapse: Annotated[Array[bool], np.int8, limits.MAX_PLAYERS]


class Action(Record):
    """A row of the action table. Each verb's module says what its two numbers mean."""

    verb: int
    subject: int
    variant: int


class Scales(Record):
    """Typical magnitudes in this game: a feature is 0.5 when its quantity equals one."""

    stock: float
    income: float
    population: float
    strength: float
    seconds: float


class Widths(Record):
    """How many features a slot of each group has."""

    rival: Fixed[int]  # or a hostile city's
    event: Fixed[int]
    own: Fixed[int]
    ally: Fixed[int]
    site: Fixed[int]
    support: Fixed[int]


class Rules(Record):
    """The `Fixed` fields are the game's structure, which no change to its numbers alters."""

    resource_count: Fixed[int]
    type_count: Fixed[int]
    unit_count: Fixed[int]
    building_count: Fixed[int]
    nation_count: Fixed[int]
    preset_count: Fixed[int]
    event_count: Fixed[int]
    technology_count: Fixed[int]
    action_count: Fixed[int]

    players: int
    team_count: Fixed[int]  # 0 without teams
    smallest_team: int
    has_allies: Fixed[bool]  # by teams or by alliances
    sequential: Fixed[bool]
    step_seconds: int
    cities_per_step: int  # NEVER for all of them
    end_by_conquest: bool
    end_second: int
    end_players_out: int
    end_points: int
    end_cities_gained: int
    goal: GoalRules

    map_size: int
    block_size: int
    block_shift: int  # added to x and y, so that one block is centred on the map
    blocks_across: int
    block_rings: int
    cities_per_block: int
    mirrored: bool
    min_start_distance: float
    max_start_distance: float
    team_reach: int

    fog: Fixed[bool]
    reveal_hook: int  # the address of `no_fog.reveal_targets`, if there is no fog
    sight: float  # wider than the map, if sight is unlimited
    site_radius: float
    rival_slots: Fixed[int]
    event_slots: Fixed[int]
    hostile_slots: Fixed[int]
    hostile_hook: int  # the address of `hostile.fill_hostile_slots`, if there are any
    own_slots: Fixed[int]
    ally_slots: Fixed[int]
    friend_slots: Fixed[int]  # the two together: allied cities follow own ones in the same arrays
    site_slots: Fixed[int]

    build_queue: Fixed[int]
    training_queue: Fixed[int]
    march_cap: Fixed[int]
    support_cap: Fixed[int]
    report_cap: int

    starting_stock: Amounts
    founding_cost: Amounts
    founding_stock: Amounts
    founding_per_tile: float
    founding_growth: float
    downgrade_time: float
    exchange_share: float
    has_upkeep: Fixed[bool]
    has_handicaps: Fixed[bool]
    research_by_city: Fixed[bool]
    blended: Fixed[bool]
    # By unit type, a bit for each unit that strikes in its wave; 0 if it struck in an earlier one.
    waves: Annotated[Array[int], np.int64, "unit_types"]
    loss_exponent: float
    large_battles: LargeBattleRules
    base_defence: float
    ram_damage: float
    ram_exponent: float
    disband_on_capture: bool
    morale_exponent: float  # 0 without morale
    most_morale: float
    unharmed_by_scouts: bool
    lone_attack: float
    spawn_seconds: int
    events_per_block: int

    scales: Scales
    widths: Widths
    politics: PoliticsRules
    trainable: Fixed[int]  # a bit for each unit that is
    # and for each that has the role
    roles: Fixed[Annotated[Array[int], np.int64, len(Role)]]
    min_levels: Levels
    max_levels: Levels
    producers: Fixed[int]  # a bit for each building that produces or stores
    ignoring_housing: int  # a bit for each building that `ignores_housing`
    building_requirements: Requirements
    train_amount_count: Fixed[int]
    train_amounts: Annotated[Array[int], np.int64, limits.MAX_ARMIES]  # counts, HALF or MOST
    nations: Annotated[Array[NationRules], NationRules, limits.MAX_NATIONS]
    units: Annotated[Array[UnitRules], UnitRules, "units"]
    presets: Annotated[Array[Preset], Preset, limits.MAX_ARMIES]
    events: Annotated[Array[EventRules], EventRules, limits.MAX_EVENTS]
    actions: Annotated[Array[Action], Action, "actions"]
    # the actions for each subject
    variant_count: Fixed[Annotated[Array[int], np.int64, len(Verb)]]
    # the table is in order of verb
    first_action: Fixed[Annotated[Array[int], np.int64, len(Verb) + 1]]
    # by verb, subject and variant; NONE where the table has no such action
    action_index: Annotated[Array[int], np.int16, len(Verb), "subjects", limits.MAX_ARMIES]
    buildings: Annotated[Array[BuildingRules], BuildingRules, "buildings"]
    technologies: Annotated[Array[TechnologyRules], TechnologyRules, limits.MAX_TECHNOLOGIES]
    team_sizes: Annotated[Array[int], np.int32, limits.MAX_TEAMS]
    attendance: Attendance
    land: LandRules
    frontier: FrontierRules
    start_count: int
    starts: Annotated[Array[Start], Start, limits.MAX_STARTING_CITIES]
    handicaps: Annotated[Array[int], np.int16, limits.MAX_PLAYERS]  # by seat, if it has any
