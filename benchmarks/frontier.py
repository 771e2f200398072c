"""The CPU time of each `add_player()`, as a map grows from 1 player to 10,000.

python benchmarks/frontier.py
"""

import sys
import time

import numpy as np
from scipy import ndimage

import fiefdom

PLAYERS, JOINS_A_STEP = 10_000, 10  # slow enough that places expire once the map is wide
TARGET_MS, TARGET_RATIO = 20, 2
OVERRIDES = {
    "players": PLAYERS,
    "joining": {"at_start": 1, "every_steps": None},
    "map_size": 1001,
    "ending.steps": None,
    "frontier.expiry_steps": 20,
}
HEX_SIDES = [[0, 1, 1], [1, 1, 1], [1, 1, 0]]  # once each row is slid to its axial place


def grow(world: fiefdom.World) -> np.ndarray:
    """Each join's milliseconds."""
    milliseconds = []
    for joiner in range(1, PLAYERS):
        began = time.process_time()
        world.add_player()
        milliseconds.append((time.process_time() - began) * 1000)
        if joiner % JOINS_A_STEP == 0:
            world.advance(world.scenario.step_seconds)
    return np.array(milliseconds)


def pieces_of_land(world: fiefdom.World) -> int:
    kinds = [False, *(kind.walkable for kind in world.scenario.game.terrain.values())]
    ys, xs = np.nonzero(np.array(kinds)[world.atlas().ground])
    size = world.scenario.map_size
    axial = np.zeros((size, 2 * size), bool)
    axial[ys, xs - ys // 2 + size] = True
    return ndimage.label(axial, HEX_SIDES)[1]


def main() -> None:
    warm = fiefdom.World("frontier", 0)  # so that no join pays for compiling
    warm.add_player()
    world = fiefdom.World("frontier", 0, overrides=OVERRIDES)
    joins = grow(world)
    slow, first, last = np.quantile(joins, 0.999), joins[:1000].mean(), joins[-1000:].mean()
    pieces = pieces_of_land(world)
    print(f"median join {np.median(joins):.3f} ms; slowest {joins.max():.2f} ms")
    print(f"99.9% of joins within {slow:.2f} ms (target {TARGET_MS})")
    print(f"last thousand / first thousand: {last / first:.2f} (target {TARGET_RATIO})")
    print(f"pieces of walkable land: {pieces} (target 1)")
    sys.exit(bool(slow >= TARGET_MS or last > TARGET_RATIO * first or pieces != 1))


if __name__ == "__main__":
    main()
