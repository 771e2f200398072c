"""Turning a scenario's terrain into `Rules.land`, and into the ground that its games begin on."""

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.limits import MAX_MAP_SIZE
from fiefdom.configs.schema.game import Game
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.schema.terrain import Terrain, home_terrain

from ..state.terrain import PLAIN_COST, VOID


def encode_land(land: Any, scenario: Scenario) -> None:
    game, layout = scenario.game, scenario.map
    kinds = list(game.terrain.values())
    land.kind_count, land.hexagonal = len(kinds), layout.tiles == "hex"
    land.hides = scenario.fog and any(kind.blocks_sight for kind in kinds)
    land.generated, land.patch_size = scenario.has_generated_map, layout.patch_size
    land.home = 1 + list(game.terrain).index(home_terrain(game.terrain))
    land.start_count = len(layout.starts)
    land.starts[: len(layout.starts)] = [x + y * MAX_MAP_SIZE for x, y in layout.starts]
    shares = list(accumulate(kind.share for kind in kinds))
    for row, kind, share in zip(land.kinds[1:], kinds, shares, strict=False):
        _encode_kind(row, kind, game)
        row.share_so_far = share / (shares[-1] or 1)
    land.least_costs = land.kinds["nations"]["travel_cost"][land.kinds["walkable"]].min(axis=0)


def _encode_kind(row: Any, kind: Terrain, game: Game) -> None:
    row.walkable, row.habitable = kind.walkable, kind.holds_cities
    row.blocks_sight = kind.blocks_sight
    for affinity, nation in zip(row.nations, game.nations, strict=False):
        affinity.travel_cost = round(kind.travel_cost_for(nation) * PLAIN_COST)
        for index, resource in enumerate(game.resources):
            affinity.production[index] = kind.production_for(nation).get(resource, 1.0)


def first_ground(scenario: Scenario, land: Any) -> NDArray[np.uint8]:
    """By tile. A generated map is all home terrain, until its starting cities stand."""
    size = scenario.map_size if scenario.game.terrain else 0
    ground = np.full((size, size), land.home if land.generated else VOID, np.uint8)
    kinds = {kind.symbol: 1 + index for index, kind in enumerate(scenario.game.terrain.values())}
    for y, row in enumerate(scenario.map.rows):
        ground[y, : len(row)] = [kinds[symbol] for symbol in row]
    return ground.reshape(-1)
