"""What terrain costs: against the duel, on a far larger map, and for planes.

python benchmarks/terrain.py
"""

import sys
import time
from typing import Any

import numpy as np

import fiefdom
from fiefdom.engine.features.planes import draw_planes

WORLDS, STEPS, REPEATS = 64, 600, 5


def microseconds(scenario: str, **overrides: Any) -> tuple[float, float]:
    """CPU time for each seat's step of random play, and for its planes. The best of a few games."""
    batch = fiefdom.BatchEnv(scenario, WORLDS, overrides=overrides)
    pairs = np.repeat(np.arange(WORLDS), 2), np.tile(np.arange(2), WORLDS)
    spent = np.zeros((REPEATS, 2))
    for repeat in range(REPEATS):
        batch.reset(seed=0)
        for _ in range(STEPS):
            actions, began = batch.sample_actions(), time.process_time()
            batch.step(actions)
            stepped = time.process_time()
            draw_planes(batch.world().location[0], pairs)
            spent[repeat] += stepped - began, time.process_time() - stepped
    step, planes = spent.min(axis=0) * 1e6 / (STEPS * 2 * WORLDS)
    return float(step), float(planes)


def main() -> None:
    (duel, _), (small, planes) = microseconds("duel"), microseconds("highlands")
    large, _ = microseconds("highlands", map_size=256)
    print(f"a step in highlands takes {small / duel:.2f} times one in duel (target 2)")
    print(f"on 256 times the area, it takes {large / small:.2f} times as long (target 2)")
    print(f"planes take {planes:.1f} microseconds a seat")
    sys.exit(small / duel > 2 or large / small > 2)


if __name__ == "__main__":
    main()
