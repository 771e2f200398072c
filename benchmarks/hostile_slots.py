"""How many attacks in `realm`, among `veteran`s, come from a city that the defender has a slot for.

python benchmarks/hostile_slots.py [GAMES]

Every attack on a player's city counts, scouts too. It is covered at one of the defender's turns if
its home is then in a rival or hostile slot of their view, whichever of their cities is current.
`veteran` ignores hostile slots, so each row with 4 rival slots is of the same games.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

import fiefdom
from fiefdom.engine.game.view_values import look
from fiefdom.engine.state.codes import NONE

TARGET = 0.95  # with 4 hostile slots, at the defender's first turn


def coverage(hostile: int, seed: int) -> Iterable[list[bool]]:
    """For each attack of a game, whether it was covered at each of the defender's turns."""
    world = fiefdom.World("realm", seed, overrides={"slots.hostile": hostile})
    worlds, index = world.location
    slots, attacks = world.scenario.slots.rivals + hostile, defaultdict(list)
    while not world.over:
        state: Any = worlds.open(index)
        for seat in world.movers:
            if state.players[seat].threat.count:
                targets = look(worlds, index, seat)[0][0].aims.tiles.targets[:slots].tolist()
                row = state.players[seat].first_threat
                while row != NONE:
                    army = state.armies[row]
                    home, row = state.cities[army.home], army.next
                    if home.owner != seat:
                        key = int(army.home), int(army.slot), int(army.arrival_second)
                        attacks[key].append(home.tile in targets)
        fiefdom.roll_out(world, "veteran", 1)
    return attacks.values()


def main(games: int) -> None:
    print("hostile slots  attacks  at the first turn  at some turn  at every turn")
    first = {}
    for hostile in (0, 2, 4, 8):
        attacks = [turns for seed in range(games) for turns in coverage(hostile, seed)]
        first[hostile], some, every = np.mean([(one[0], any(one), all(one)) for one in attacks], 0)
        print(f"{hostile:13} {len(attacks):8,} {first[hostile]:18.1%} {some:13.1%} {every:14.1%}")
    print(f"the target is {TARGET:.0%} at the first turn, with 4")
    sys.exit(int(first[4] < TARGET))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
