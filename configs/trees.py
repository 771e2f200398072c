"""Checks on a game's tree: each requirement names something, and can be met by each nation."""

from graphlib import CycleError, TopologicalSorter

from .errors import KeyPath, WrongKeyError
from .game import Game, Node
from .schema import require_known
from .technologies import BY_RESOURCE

_SECTIONS = {"building": "buildings", "unit": "units", "technology": "technologies"}


def check_tree(game: Game) -> None:
    for section in _SECTIONS.values():
        for name, thing in getattr(game, section).items():
            _check_levels(game, thing.requires, (section, name, "requires"))
    _check_technologies(game)
    try:
        TopologicalSorter(game.unmet_tree()).prepare()
    except CycleError as error:
        cycle: list[Node] = error.args[1][::-1]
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
