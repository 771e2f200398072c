"""Checks that span a whole game: every name refers to something, and no city can get stuck."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from ..errors import KeyPath, WrongKeyError, unknown
from ..limits import MAX_BATCHES, MAX_POPULATION
from .base import require_known
from .buildings import Building
from .game import ROLES, Game, TechTreeNode
from .map_checks import check_terrain
from .politics_checks import check_politics
from .technologies import BY_RESOURCE

_SECTIONS = {"building": "buildings", "unit": "units", "technology": "technologies"}


def check_game(game: Game) -> Game:
    """Return `game`, or raise a `WrongKeyError` for its first inconsistency."""
    _check_resource_names(game)
    _check_units(game)
    _check_armies(game)
    _check_founding(game)
    check_terrain(game)
    for name, building in game.buildings.items():
        require_known("unit", building.recruitment, game.units, ("buildings", name, "recruitment"))
    for name, event in game.events.items():
        require_known("unit", event.guards, game.units, ("events", name, "guards"))
    for name, nation in game.nations.items():
        path = ("nations", name)
        require_known("building", nation.buildings or (), game.buildings, (*path, "buildings"))
        require_known("unit", nation.units or (), game.units, (*path, "units"))
        _check_roles(game, name)
        _check_recruitment(game, name)
        _check_housing(game, name)
    _check_tree(game)
    check_politics(game)
    for name in game.nations:
        _check_recovery(game, name)
    return game


def _check_resource_names(game: Game) -> None:
    def check(owner: object, keys: Iterable[str], path: KeyPath) -> None:
        for key in keys:
            require_known("resource", getattr(owner, key), game.resources, (*path, key))

    check(game, ["starting_stock"], ())
    check(game.founding, ["cost", "stock"], ("founding",))
    for name, building in game.buildings.items():
        check(building, ["cost", "storage", "production"], ("buildings", name))
    for name, unit in game.units.items():
        check(unit, ["cost", "upkeep"], ("units", name))
    for name, event in game.events.items():
        check(event, ["stock", "production", "per_kill", "annihilation"], ("events", name))


def _check_units(game: Game) -> None:
    scout_types = {unit.type for unit in game.units.values() if unit.role == "scout"}
    for name, unit in game.units.items():
        path = ("units", name)
        if unit.type not in game.unit_types:
            raise WrongKeyError((*path, "type"), unknown("unit type", unit.type, game.unit_types))
        if unit.type in scout_types and unit.role != "scout":
            raise WrongKeyError(
                (*path, "type"), f"scouts need the type {unit.type!r} to themselves"
            )
        require_known("unit type", unit.defence, game.unit_types, (*path, "defence"))


def _check_armies(game: Game) -> None:
    known = [*ROLES, *game.units]
    for name, army in game.armies.items():
        require_known("role or unit", army.share, known, ("armies", name, "share"))
        require_known("role or unit", army.at_most, known, ("armies", name, "at_most"))
        if army.raid and game.combat.kind != "blended":
            raise WrongKeyError(("armies", name, "raid"), "needs combat.kind 'blended'")
        if army.needs is not None and army.needs not in known:
            raise WrongKeyError(
                ("armies", name, "needs"), unknown("role or unit", army.needs, known)
            )


def _check_founding(game: Game) -> None:
    founding = game.founding
    margins = [
        int(founding.cost.get(name, 0) * (1 + founding.per_tile) + 0.5)
        - founding.stock.get(name, 0)
        for name in game.resources
    ]
    if min(margins) < 0 or max(margins) == 0:
        raise WrongKeyError(
            ("founding", "cost"),
            "founding would pay for itself: the nearest site must cost more than founding.stock",
        )


def _check_roles(game: Game, nation: str) -> None:
    buildings = game.buildings_of(nation)
    walls = [name for name, building in buildings.items() if building.protection is not None]
    if len(walls) > 1:
        raise WrongKeyError(
            ("nations", nation), f"has more than one protection building: {', '.join(walls)}"
        )
    if not any(building.command for building in buildings.values()):
        raise WrongKeyError(("nations", nation), "has no building with 'command: true'")


def _check_recruitment(game: Game, nation: str) -> None:
    buildings, trained_in = game.buildings_of(nation), game.units_of(nation)
    path = ("nations", nation)
    for unit in game.nations[nation].units or ():
        if unit not in trained_in:
            raise WrongKeyError((*path, "units"), f"none of its buildings recruits {unit!r}")
    for unit, building in trained_in.items():
        for name, other in buildings.items():
            if name != building and unit in other.recruitment:
                raise WrongKeyError(path, f"both {name!r} and {building!r} recruit {unit!r}")
    if (batches := len(set(trained_in.values())) * game.caps.training_queue) > MAX_BATCHES:
        raise WrongKeyError(
            ("caps", "training_queue"),
            f"lets a city of {nation!r} queue {batches} orders; the limit is {MAX_BATCHES}",
        )


def _check_housing(game: Game, nation: str) -> None:
    housing = sum(
        max(building.at(level).housing for level in range(building.max_level + 1))
        for building in game.buildings_of(nation).values()
        if building.housing is not None
    )
    if housing > MAX_POPULATION:
        raise WrongKeyError(
            ("nations", nation), f"can house {housing:,} in a city; the limit is {MAX_POPULATION:,}"
        )


def _check_recovery(game: Game, nation: str) -> None:
    """A city that is downgraded as far as it goes, and robbed, must be able to grow again."""
    buildings = game.buildings_of(nation)
    lowest = [building.at(building.lowest_level) for building in buildings.values()]
    path = ("nations", nation)

    def need(role: str, present: bool) -> None:
        if not present:
            raise WrongKeyError(
                path, f"needs {role} from a building whose start_level and min_level are 1 or more"
            )

    def fits(cost: dict[str, int]) -> bool:
        return all(amount <= storage[name] for name, amount in cost.items())

    def check_growth(name: str, building: Building) -> None:
        steps = game.path_to("building", name) | {
            TechTreeNode("building", name): building.lowest_level + 1
        }
        for node, level in steps.items():
            if node.kind == "building":
                section, what, cost = (
                    "buildings",
                    f"level {level} ",
                    buildings[node.name].at(level).cost,
                )
            else:
                section, what, cost = "technologies", "", game.technologies[node.name].cost
            if not fits(cost):
                raise WrongKeyError(
                    (section, node.name, "cost"),
                    f"{what}costs more than a city of {nation!r} can store at its lowest levels, "
                    f"so the city could get stuck without a larger {name!r}",
                )

    need("construction", any(numbers.construction for numbers in lowest))
    need("housing", any(numbers.housing for numbers in lowest))
    storage = {
        name: sum(numbers.storage.get(name, 0) for numbers in lowest) for name in game.resources
    }
    for name in game.resources:
        need(f"storage of {name}", storage[name] > 0)
        need(f"production of {name}", any(numbers.production.get(name) for numbers in lowest))
    for name, building in buildings.items():
        if (building.storage or building.housing) and building.lowest_level < building.max_level:
            check_growth(name, building)


def _check_tree(game: Game) -> None:
    """Each requirement names something, and can be met by each nation."""
    for section in _SECTIONS.values():
        for name, thing in getattr(game, section).items():
            _check_levels(game, thing.requires, (section, name, "requires"))
    _check_technologies(game)
    try:
        TopologicalSorter(game.unmet_tree()).prepare()
    except CycleError as error:
        cycle: list[TechTreeNode] = error.args[1][::-1]
        chain = " requires ".join(f"{node.kind} {node.name!r}" for node in cycle)
        raise WrongKeyError(
            (_SECTIONS[cycle[0].kind], cycle[0].name), f"is in a cycle: {chain}"
        ) from None
    for nation in game.nations:
        _check_nation(game, nation)


def _check_levels(game: Game, levels: dict[str, int], path: KeyPath) -> None:
    require_known("building", levels, game.buildings, path)
    for building, level in levels.items():
        if level > (top := game.buildings[building].max_level):
            raise WrongKeyError((*path, building), f"is above its max_level {top}")


def _check_technologies(game: Game) -> None:
    for name, technology in game.technologies.items():
        path, unlocks = ("technologies", name), technology.unlocks
        require_known("resource", technology.cost, game.resources, (*path, "cost"))
        require_known("technology", technology.after, game.technologies, (*path, "after"))
        require_known("unit", unlocks.units, game.units, (*path, "unlocks", "units"))
        where = (*path, "unlocks", "buildings")
        require_known("building", unlocks.buildings, game.buildings, where)
        for key, bonuses in technology.boosts:
            kind, known = (
                ("resource", game.resources) if key in BY_RESOURCE else ("unit", game.units)
            )
            require_known(kind, bonuses, known, (*path, "boosts", key))


def _check_nation(game: Game, nation: str) -> None:
    path, tree = ("nations", nation), game.tree()
    listed = game.nations[nation].technologies or ()
    require_known("technology", listed, game.technologies, (*path, "technologies"))
    own = game.nodes_of(nation)
    for node in own:
        for need in tree[node]:
            if need not in own:
                raise WrongKeyError(
                    path, f"lacks {need.name!r}, which its {node.kind} {node.name!r} requires"
                )
