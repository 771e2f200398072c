"""Terrain. A drawn map is in the scenario; of any other, a player knows the tiles in sight.

The rest is guessed in patches, from the kinds that can be walked on, so that every city can be
reached. Within the range of sight it is also clear, so that it hides nothing that is seen.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...jit.kernels import kernel
from ...jit.records import Array
from ...state.chance import NOISE_RANGE, noise
from ...state.layout import State
from ...state.rules import Rules
from ...state.terrain import VOID
from ...state.tiles import squared_distance, tile_at
from ...tables.rulebook import Rulebook
from ..atlas import Atlas
from ..values import place

UNSEEN, SETTLED = 255, 254  # in place of a kind; on the second, a city is known to stand
DRAWS = 16  # of a kind, before the home terrain has to do


def known_ground(
    book: Rulebook, world: Any, team_tiles: Iterable[int], settled: Iterable[int]
) -> NDArray[np.uint8]:
    """By tile, for a team with cities on `team_tiles` that knows of others on `settled`."""
    if not (book.rules.land.generated or book.scenario.frontier):
        return book.ground
    atlas = Atlas(book, world.ground)
    seen = atlas.seen_from(map(place, team_tiles))
    if book.rules.mirrored:
        seen |= seen[::-1, ::-1]
    ground = np.where(seen, atlas.ground, np.uint8(UNSEEN))
    for x, y in map(place, settled):
        if not seen[y, x]:
            ground[y, x] = SETTLED
    return ground.reshape(-1)


@kernel
def sample_ground(rules: Rules, world: State, known: Array[int], team_tiles: Array[int]) -> None:
    size, patch = rules.map_size, max(1, rules.land.patch_size)
    for index in range(len(known)):
        x, y, kind = index % size, index // size, int(known[index])
        if kind == SETTLED:
            kind = rules.land.home
        elif kind == UNSEEN:
            key = noise(noise(world.seed, 0), x // patch + y // patch * size + rules.players)
            kind = _draw_kind(rules, key, _is_in_range(rules, team_tiles, tile_at(rules, x, y)))
        world.ground[index] = kind


@kernel
def _is_in_range(rules: Rules, team_tiles: Array[int], tile: int) -> bool:
    reach = rules.sight + 1  # a line may graze a tile that is further than its end
    for index in range(len(team_tiles)):
        if squared_distance(rules, team_tiles[index], tile) <= reach * reach:
            return True
    return False


@kernel
def _draw_kind(rules: Rules, key: int, clear: bool) -> int:
    """By the shares of a generated map, or the neutral terrain of a growing one."""
    kinds, neutral = rules.land.kinds, rules.frontier.neutral
    for count in range(DRAWS):
        lot, kind = noise(key, count) / NOISE_RANGE, VOID
        while kind < rules.land.kind_count and lot >= 0:
            kind += 1
            share = kinds[kind].share_so_far - kinds[kind - 1].share_so_far
            lot -= neutral.weights[kind] / neutral.total if neutral.total else share
        if kinds[kind].walkable and not (clear and kinds[kind].blocks_sight):
            return kind
    return rules.land.home
