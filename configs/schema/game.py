"""The schema of a game: what can be built and trained, and the constants of each rule."""

from graphlib import TopologicalSorter
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import Field, model_validator

from .. import limits
from ..errors import InputError, WrongKeyError, unknown
from .base import (
    Amount,
    Description,
    Distinct,
    Fraction,
    Icon,
    Name,
    Named,
    Number,
    Pace,
    Quantity,
    Seconds,
    Settings,
    Strength,
    Whole,
    count_or,
    limited_to,
)
from .buildings import Building, Growth, Level
from .politics import SWITCH, Alliances, Delay, Loyalty, Market, Morale, Shipments, Wonder
from .technologies import Technology
from .terrain import Terrain

Role = Literal["attacker", "defender", "scout", "ram", "conqueror"]
ROLES: tuple[Role, ...] = get_args(Role)

Count = Annotated[Whole, Field(ge=0, le=limits.MAX_POPULATION)]
Exponent = Annotated[Number, Field(gt=0, le=10)]


class Unit(Settings):
    """A kind of soldier. It neither fights nor dies against a type that `defence` leaves out."""

    type: Name  # one of unit_types; scouts share theirs with no other role
    role: Role  # army presets and bots choose units by it
    cost: Named[Amount] = {}  # by resource
    population: Annotated[Count, Field(ge=1)] = 1  # the housing that one takes
    seconds: Seconds = 60  # to train one
    attack: Strength = 0.0  # its strength when attacking
    defence: Named[Strength] = {}  # by attacking type
    speed: Pace = 10.0  # tiles an hour
    carry: Annotated[Whole, Field(ge=0, le=10**6)] = 0  # loot, of each resource
    upkeep: Named[Annotated[Whole, Field(ge=0, le=10**6)]] = {}  # by resource, an hour
    requires: Named[Level] = {}  # levels, by building
    icon: Icon | None = None


class Nation(Settings):
    """What a nation's cities can build and train. Left out, it is everything there is."""

    description: Description = ""
    buildings: Distinct[Name] | None = None  # null is all
    units: Distinct[Name] | None = None  # null is all that its buildings recruit
    technologies: Distinct[Name] | None = None  # null is all
    icon: Icon | None = None


class ArmyPreset(Settings):
    """A preset that turns "attack that city" into exact troops. Keys are roles or units."""

    share: Named[Fraction]  # of the garrison, rounded up; a unit's own entry beats its role's
    at_most: Named[Annotated[Count, Field(ge=1)]] = {}  # caps each unit's count
    needs: Name | None = None  # a role or unit without which it cannot set out
    orders: Distinct[Literal["attack", "support"]] = ["attack"]  # the actions that send it
    raid: bool = False  # its attacks are raids; blended combat only


class Range(Settings):
    """A whole number drawn evenly from `min` to `max`."""

    min: Amount  # inclusive
    max: Amount  # inclusive

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.min > self.max:
            raise WrongKeyError(("min",), f"is above max {self.max}")
        return self


class Guard(Settings):
    """One kind of unit on an event tile."""

    count: Annotated[Count, Field(ge=1)]  # at first, and at most
    chance: Fraction = 1.0  # that a new tile has this unit
    regrows: Count = 0  # how many, each time


class Event(Settings):
    """A template for event tiles: neutral, guarded, and worth attacking."""

    description: Description = ""
    chance: Fraction  # of passing its roll when a block spawns
    guards: Annotated[Named[Guard], Field(min_length=1)]  # by unit
    regrow_seconds: Seconds | None = None  # how often guards regrow; at least one step
    stock: Named[Range] = {}  # by resource, to loot
    production: Named[Amount] = {}  # by resource, an hour
    per_kill: Named[Range] = {}  # by resource, paid for each guard killed
    annihilation: Named[Range] = {}  # by resource, paid for the last guard
    icon: Icon | None = None


class Spawning(Settings):
    """How often event tiles appear in each settled block, and how many it holds."""

    period_seconds: Seconds = 5400  # at least one step
    per_block: Annotated[Whole, Field(ge=0, le=64)] = 1  # the most event tiles in a block


class Founding(Settings):
    """A new city costs `cost` x (1 + `per_tile` x distance) x (1 + `growth`)^(cities - 1)."""

    cost: Named[Amount]  # the nearest site must cost more than stock gives back
    per_tile: Growth = 0.1  # the rise with distance
    growth: Growth = 0.0  # the rise with each city owned
    stock: Named[Amount] = {}  # of the new city


class LargeBattles(Settings):
    """With N units, past `above`, the exponent is `scale` x (`offset` - N^`power`), or `least`."""

    above: Amount  # the most units, of both sides together, for which loss_exponent holds
    scale: Exponent  # in the formula above
    offset: Quantity  # in the formula above
    power: Fraction  # in the formula above
    least: Exponent  # the exponent is never lower


class Combat(Settings):
    """The constants of a battle."""

    kind: Literal["waves", "blended"] = "waves"  # a wave for each unit type, or one for all
    loss_exponent: Exponent = 1.0  # the stronger side loses (weaker / stronger)^this
    large_battles: LargeBattles | None = None
    base_defence: Strength = 0.0  # added to the defence once a battle
    ram_damage: Annotated[Number, Field(ge=0, le=10**6)] = 4.0  # the most that one ram deals
    ram_exponent: Exponent = 1.5  # how sharply that depends on the rams' wave winning
    captured_armies: Literal["inherited", "disbanded"] = "inherited"  # if their home falls
    morale: Annotated[Morale | None, SWITCH] = None
    unharmed_by_scouts: bool = False  # defenders lose nobody to a wave of scouts
    lone_attack: Strength = 0.0  # a unit that attacks alone with less, unless a scout, dies


class Caps(Settings):
    """How much one city, or one player, can have under way."""

    build_queue: Annotated[Whole, Field(ge=1, le=limits.MAX_BUILD_QUEUE)] = 2  # jobs in a city
    training_queue: Annotated[Whole, Field(ge=1, le=limits.MAX_BATCHES)] = 2  # by building
    marches: Annotated[Whole, Field(ge=1, le=limits.MAX_MARCHES)] = 4  # attacks out of a city
    supports: Annotated[Whole, Field(ge=0, le=limits.MAX_SUPPORTS)] = 2  # out of a city
    reports: Annotated[Whole, Field(ge=1, le=limits.MAX_REPORTS)] = 16  # that a player keeps


TrainAmount = Annotated[int | str, count_or("half", "max", most=limits.MAX_POPULATION)]


class TechTreeNode(NamedTuple):
    """Something in a game's tree. `kind` is "building", "unit" or "technology"."""

    kind: str
    name: str


class Game(Settings):
    """The rules of a game, apart from any map or number of players."""

    name: str = "custom"
    description: Description = ""
    # their names
    resources: Annotated[Distinct[Name], Field(min_length=1), limited_to(limits.MAX_RESOURCES)]
    starting_stock: Named[Amount] = {}  # of each player's first city
    # waves attack in this order
    unit_types: Annotated[Distinct[Name], Field(min_length=1), limited_to(limits.MAX_UNIT_TYPES)]
    buildings: Annotated[Named[Building], limited_to(limits.MAX_BUILDINGS)]
    units: Annotated[Named[Unit], limited_to(limits.MAX_UNITS)]
    nations: Annotated[Named[Nation], Field(min_length=1), limited_to(limits.MAX_NATIONS)]
    technologies: Annotated[Named[Technology], limited_to(limits.MAX_TECHNOLOGIES)] = {}
    research_scope: Literal["player", "city"] = "player"  # whom a technology serves
    armies: Annotated[Named[ArmyPreset], limited_to(limits.MAX_ARMIES)]
    events: Annotated[Named[Event], limited_to(limits.MAX_EVENTS)] = {}
    terrain: Annotated[Named[Terrain], limited_to(limits.MAX_TERRAINS)] = {}
    spawning: Spawning = Spawning.model_construct()
    founding: Founding
    combat: Combat = Combat.model_construct()
    caps: Caps = Caps.model_construct()
    sight: Annotated[Number, Field(ge=1, le=2 * limits.MAX_MAP_SIZE)] | None = None  # null sees all
    march_speed: Pace = 1.0  # multiplies every unit's speed
    downgrade_time: Fraction = 0.25  # a share of the level's building time
    train_amounts: Annotated[Distinct[TrainAmount], Field(min_length=1), limited_to(8)] = [
        1,
        "half",
        "max",
    ]  # what train actions offer
    exchange_share: Annotated[Fraction, Field(gt=0)] = (
        0.5  # of a stock, in one exchange or trade action
    )

    alliances: Annotated[Alliances | None, SWITCH] = None
    wonder: Annotated[Wonder | None, SWITCH] = None
    shipments: Annotated[Shipments | None, SWITCH] = None
    market: Annotated[Market | None, SWITCH] = None
    words: Annotated[Distinct[Name], limited_to(limits.MAX_WORDS)] = []  # that players can say
    protection_seconds: Delay = 0  # for which a new player cannot be attacked, unless they attack
    loyalty: Annotated[Loyalty | None, SWITCH] = None

    @property
    def has_politics(self) -> bool:
        """Whether it has any of the rules between players."""
        sections = self.alliances, self.wonder, self.shipments, self.market, self.loyalty
        return any(sections) or bool(self.words or self.protection_seconds)

    def buildings_of(self, nation: str) -> dict[str, Building]:
        """The buildings in a city of `nation`."""
        own = self.nations[nation].buildings
        return {name: kind for name, kind in self.buildings.items() if own is None or name in own}

    def units_of(self, nation: str) -> dict[str, str]:
        """Each unit that `nation` can train, with the building that trains it."""
        own = self.nations[nation].units
        return {
            unit: name
            for name, building in self.buildings_of(nation).items()
            for unit in building.recruitment
            if own is None or unit in own
        }

    def technologies_of(self, nation: str) -> dict[str, Technology]:
        """What a city of `nation` can research."""
        own = self.nations[nation].technologies
        return {name: one for name, one in self.technologies.items() if own is None or name in own}

    def nodes_of(self, nation: str) -> list[TechTreeNode]:
        """All that `nation` can build, train and research."""
        return [
            *(TechTreeNode("building", name) for name in self.buildings_of(nation)),
            *(TechTreeNode("unit", name) for name in self.units_of(nation)),
            *(TechTreeNode("technology", name) for name in self.technologies_of(nation)),
        ]

    def groups(self) -> dict[str, list[str]]:
        """Units under "role:..." and "type:...", and buildings under "building:<role>"."""
        groups: dict[str, list[str]] = {}
        for name, unit in self.units.items():
            for key in (f"role:{unit.role}", f"type:{unit.type}"):
                groups.setdefault(key, []).append(name)
        for name, building in self.buildings.items():
            for role in building.roles:
                groups.setdefault(f"building:{role}", []).append(name)
        return groups

    def tree(self) -> dict[TechTreeNode, dict[TechTreeNode, int]]:
        """What each thing directly requires."""
        nodes = (TechTreeNode(kind, name) for kind, some in self._things.items() for name in some)
        return {node: self.needs_of(node) for node in nodes}

    def needs_of(self, node: TechTreeNode) -> dict[TechTreeNode, int]:
        """Buildings with their levels, and technologies with 1."""
        thing = self._things[node.kind][node.name]
        earlier = thing.after if node.kind == "technology" else self._unlockers_of(node)
        needs = {TechTreeNode("building", name): level for name, level in thing.requires.items()}
        return needs | {TechTreeNode("technology", name): 1 for name in earlier}

    def _unlockers_of(self, node: TechTreeNode) -> list[str]:
        return [
            name
            for name, one in self.technologies.items()
            if node.name in (one.unlocks.units if node.kind == "unit" else one.unlocks.buildings)
        ]

    @property
    def _things(self) -> dict[str, dict[str, Any]]:
        return {"building": self.buildings, "unit": self.units, "technology": self.technologies}

    def unmet_tree(self) -> dict[TechTreeNode, dict[TechTreeNode, int]]:
        """The same, without the levels that a city starts with."""
        start = {
            TechTreeNode("building", name): one.start_level for name, one in self.buildings.items()
        }
        return {
            node: {need: level for need, level in needs.items() if level > start.get(need, 0)}
            for node, needs in self.tree().items()
        }

    def path_to(self, kind: str, name: str, nation: str | None = None) -> dict[TechTreeNode, int]:
        """All that a new city must build and research before it can have a thing, in order.

        A unit also needs the building that trains it in `nation`, by default the first that can.
        """
        tree, goal = self.unmet_tree(), TechTreeNode(kind, name)
        if goal not in tree:
            raise InputError(unknown(kind, name, [n.name for n in tree if n.kind == kind]))
        if nation is not None and nation not in self.nations:
            raise InputError(unknown("nation", nation, self.nations))
        if nation is not None and goal not in self.nodes_of(nation):
            raise InputError(f"the nation {nation!r} has no {kind} {name!r}")
        for one in [nation] if nation else self.nations:
            if kind == "unit" and (building := self.units_of(one).get(name)):
                if not self.buildings[building].start_level:
                    tree[goal].setdefault(TechTreeNode("building", building), 1)
                break
        order, levels = list(TopologicalSorter(tree).static_order()), {goal: 1}
        for node in reversed(order):
            for need, level in tree[node].items() if node in levels else ():
                levels[need] = max(level, levels.get(need, 0))
        return {node: levels[node] for node in order if node in levels and node != goal}
