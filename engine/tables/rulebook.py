"""All that follows from a scenario alone: its rules as a record, and the names of things."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, cast

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.schema.scenario import Scenario, digest_of, essence
from fiefdom.configs.variation import variant_of

from ..actions.slots import trainable_units
from ..actions.table import action_table
from ..features.critic_state import write_overview
from ..features.rule_features import GROUP, rule_features
from ..features.vector import label_features
from ..jit.calls import address_of, python_address
from ..jit.feature_writer import FeatureGroup, FeatureWriter, Labels
from ..jit.formats import fixed_values
from ..jit.records import Table
from ..maps.generation import generate
from ..maps.growth import grow_for, ring_expiry
from ..maps.route_cache import recall_line, recall_route
from ..mechanics.seats.joining import admit
from ..state.chance import noise
from ..state.layout import blank_world, open_world
from ..state.rules import Rules
from ..state.sizes import SizeClass, common_class, tightest_class
from ..view.hostile import fill_hostile_slots
from ..view.no_fog import reveal_targets
from ..view.terrain import add_prospect
from .encoding import encode_rules
from .frontier import encode_frontier, zone_rows
from .politics import FEATURE_HOOKS, link_politics
from .terrain import first_ground

CACHED_RULEBOOKS = 32
SPECIALISED_SEATS = 512  # in one world or batch, from which its game is compiled for itself
_rulebooks: dict[tuple[str, SizeClass], "Rulebook"] = {}


def rulebook_of(scenario: Scenario, sizes: SizeClass | None = None) -> "Rulebook":
    """The rulebook of `scenario`, shared with other worlds of the same scenario."""
    key = scenario.model_dump_json(), sizes or common_class([scenario])
    if key not in _rulebooks:
        if len(_rulebooks) >= CACHED_RULEBOOKS:
            _rulebooks.clear()
        _rulebooks[key] = Rulebook(scenario, key[1])
    return _rulebooks[key]


def rulebooks_for(scenarios: Sequence[Scenario], worlds: int) -> list["Rulebook"]:
    """The rulebooks of so many worlds that play side by side. They have one size class."""
    sizes = common_class(scenarios)
    if _specialises(worlds * scenarios[0].players):
        books = (book for one in scenarios for book in rulebook_of(one, sizes).variants())
        values = (fixed_values(Rules, book.rules) for book in books)
        shared = frozenset.intersection(*map(frozenset, values))
        sizes = tightest_class(scenarios)._replace(constants=shared)
    return [rulebook_of(scenario, sizes) for scenario in scenarios]


def draw_among(count: int, seed: int) -> int:
    """Which of so many books the game with this seed has. The game's own draws count from 1."""
    return noise(seed, 0) % count if count > 1 else 0


def _specialises(seats: int) -> bool:
    choice = os.environ.get("FIEFDOM_SPECIALISE", "")
    if choice not in ("", "0", "1"):
        raise InputError(f"FIEFDOM_SPECIALISE is 0 for never or 1 for always, not {choice!r:.60}")
    return choice == "1" if choice else seats >= SPECIALISED_SEATS


@dataclass(eq=False, repr=False)
class GameNames:
    """What the indices in a world's records, or in a replay's, stand for."""

    resources: list[str]
    units: list[str]
    buildings: list[str]
    nations: list[str]
    events: list[str]
    technologies: list[str]
    terrains: list[str]
    builds: list[list[str]]  # by nation, its buildings
    words: list[str] = field(default_factory=list)

    def name_troops(self, troops: Table) -> dict[str, int]:
        """Troops by name, without the units of which there are none."""
        return {
            unit: count for unit, count in zip(self.units, troops.tolist(), strict=False) if count
        }

    def name_technologies(self, bits: int) -> tuple[str, ...]:
        return tuple(name for bit, name in enumerate(self.technologies) if bits >> bit & 1)

    def name_amounts(self, amounts: Table) -> dict[str, int]:
        """An amount for each resource, by name."""
        return dict(zip(self.resources, amounts.tolist(), strict=False))


class Rulebook(GameNames):
    """Never changed once made and linked, so copies and threads share it.

    That of a scenario with `variants` is never played by: each game has one of its variants'.
    """

    def __init__(self, scenario: Scenario, sizes: SizeClass) -> None:
        self.scenario, self.sizes, game = scenario, sizes, scenario.game
        self.variant_count = scenario.variants.count if scenario.variants else 1
        self._variants: dict[int, Rulebook] = {}
        self._variant_of: tuple[Rulebook, int] | None = None
        self.resources, self.units = list(game.resources), list(game.units)
        self.buildings, self.nations = list(game.buildings), list(game.nations)
        self.events, self.technologies = list(game.events), list(game.technologies)
        self.terrains, self.words = list(game.terrain), list(game.words)
        self.builds = [list(game.buildings_of(nation)) for nation in game.nations]
        actions = action_table(scenario)
        self.action_names = tuple(action.name for action in actions)
        self.action_targets = tuple(action.target for action in actions)
        self._action_indices = {name: index for index, name in enumerate(self.action_names)}
        self.table = encode_rules(scenario, sizes, actions)  # one row, as entries take it
        self.rules = cast(Rules, self.table[0])
        if scenario.frontier:
            encode_frontier(self.rules.frontier, scenario.frontier, scenario)
        self.features = self._blank_labels()  # the names, bounds and groups that a view gives
        link_politics(self.rules.politics, python_address, FEATURE_HOOKS)  # until `link_hooks`
        label_features(self.rules, sizes, self.features)
        self.ground = first_ground(scenario, self.rules.land)
        self.kept_reports = scenario.players * game.caps.reports
        targets = self.rules.rival_slots + self.rules.event_slots + self.rules.hostile_slots
        # The tables of a world whose lengths the rules fix.
        self.lengths = {
            "blocks": int(self.rules.blocks_across) ** 2,
            "grid": scenario.map_size**2,
            "ground": len(self.ground),
            "trails": len(self.ground),
            "hostiles": scenario.slots.hostile,
            "zones": zone_rows(scenario),
            "diplomacy": scenario.players * game.has_politics,
            "relations": scenario.players * int(self.rules.politics.relation_rows)
            + game.has_politics,
            "pools": len(game.resources) * bool(game.market),
            "reports": self.kept_reports + (0 if scenario.fog else 1 + int(targets)),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        if self._variant_of:
            return Rulebook.variant, self._variant_of
        return rulebook_of, (self.scenario, self.sizes)

    @property
    def origin(self) -> "Rulebook":
        """The book that this is a variant of, or else itself."""
        return self._variant_of[0] if self._variant_of else self

    def variant(self, index: int) -> "Rulebook":
        """Each is made when it is first wanted. A scenario without `variants` is its only one."""
        if self.scenario.variants is None:
            return self
        if index not in self._variants:
            book = Rulebook(variant_of(self.scenario, index), self.sizes)
            book._variant_of = self, index
            self._variants.setdefault(index, book)
        return self._variants[index]

    def variants(self) -> list["Rulebook"]:
        return [self.variant(index) for index in range(self.variant_count)]

    def for_game(self, seed: int) -> "Rulebook":
        """The variant that the game with this seed is played by."""
        return self.variant(draw_among(self.variant_count, seed))

    @cached_property
    def game_digests(self) -> frozenset[str]:
        """Of the game of each variant."""
        return frozenset(digest_of(book.scenario.game) for book in self.variants())

    @cached_property
    def essence(self) -> dict[str, Any]:
        return dict(essence(self.scenario))

    def link_hooks(self) -> None:
        """Compile the optional parts of the engine that the scenario needs, to play it.

        The mechanics reach them with `call_at`, through the addresses that are left in the rules.
        """
        scenario, land, frontier = self.scenario, self.rules.land, self.rules.frontier
        link = partial(address_of, sizes=self.sizes)
        link_politics(self.rules.politics, link)
        if scenario.joining:
            self.rules.attendance.admit = link(admit)
        if scenario.slots.hostile:
            self.rules.hostile_hook = link(fill_hostile_slots)
        if not scenario.fog:
            self.rules.reveal_hook = link(reveal_targets)
        if scenario.game.terrain:
            land.route_hook, land.prospect_hook = link(recall_route), link(add_prospect)
        if land.hides:
            land.sight_hook = link(recall_line)
        if land.generated:
            land.generation_hook = link(generate)
        if scenario.frontier:
            frontier.joining_hook = link(grow_for)
            frontier.expiry_hook = link(ring_expiry)

    def action_index(self, action: object) -> int:
        """The index of an action that is given by name or by index."""
        if type(action) is int and 0 <= action < len(self.action_names):
            return action
        if isinstance(action, str):
            if action not in self._action_indices:
                raise InputError(unknown("action", action, self.action_names))
            return self._action_indices[action]
        try:
            index = None if isinstance(action, bool) else cast(Any, action).__index__()
        except (AttributeError, TypeError):
            index = None
        if index is None:
            raise InputError(f"an action is an integer or a name, not {action!r:.60}")
        if not 0 <= index < len(self.action_names):
            raise InputError(f"action {index} is outside 0 to {len(self.action_names) - 1}")
        return int(index)

    @cached_property
    def rule_features(self) -> dict[str, float]:
        """The features that follow a view's, for those who ask for the game's numbers."""
        return rule_features(self.scenario, self.rules.scales)

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        """Of the scenario's observation."""
        return self.names_of_features(self.scenario.rule_features)

    def names_of_features(self, with_rules: bool) -> tuple[str, ...]:
        return (*self.features.names, *(self.rule_features if with_rules else ()))

    @property
    def feature_groups(self) -> dict[str, FeatureGroup]:
        first, end = len(self.features.names), len(self.feature_names)
        rules = {GROUP: FeatureGroup(slice(first, end), 1, end - first)} if end > first else {}
        return self.features.groups | rules

    @cached_property
    def overview(self) -> Labels:
        """The names of one seat's part of the unfogged state."""
        labels = self._blank_labels()
        world = open_world(self.rules, blank_world(self.sizes, {"players": 1}))
        write_overview(self.rules, world, 0, cast(FeatureWriter, labels))
        return labels

    def _blank_labels(self) -> Labels:
        game = self.scenario.game
        return Labels(
            {
                "resource": self.resources,
                "building": self.buildings,
                "unit": trainable_units(game),
                "type": game.unit_types,
                "nation": self.nations,
                "event": self.events,
                "terrain": self.terrains,
                "technology": self.technologies,
                "word": self.words,
            }
        )
