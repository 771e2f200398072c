"""Learning the fight system offline (Engel's section 6.3.3.1).

Each kind of fighter attacks each other kind, with armies of the same total price and no wall. Only
the losses are read, so the table holds for whatever combat rule a game has.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.mechanics.war.combat import fight, new_battle
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.tables.rulebook import Rulebook

SMALLEST_ARMY = 10_000  # of the dearest fighter, so that rounding and `base_defence` do not tell
LARGEST_ARMY = 2**30


@dataclass(frozen=True)
class FightTable:
    """What the fights showed. A score runs from 0, for a rout, through 1/2 to 1."""

    fighters: list[int]
    scores: NDArray[np.float64]  # the attacker's, by attacking and defending unit
    offence: NDArray[np.float64]  # by unit, over all defenders
    defence: NDArray[np.float64]  # by attack type and unit; 0 for a type that no fighter has


@lru_cache(maxsize=256)
def learn_fights(book: Rulebook) -> FightTable:
    """The fights of every unit that some nation trains, but for scouts and conquerors."""
    units = book.table["units"][0, : len(book.units)]
    fights = units["trainable"] & ~np.isin(units["role"], [Role.SCOUT, Role.CONQUEROR])
    fighters = np.flatnonzero(fights).tolist()
    prices = np.maximum(1, units["cost"].sum(axis=1))
    counts = np.minimum(SMALLEST_ARMY * (prices[fights].max(initial=1) / prices), LARGEST_ARMY)
    scores = np.zeros((len(units), len(units)))
    for attacker, defender in product(fighters, repeat=2):
        scores[attacker, defender] = _score(book, attacker, defender, counts)
    defence = np.zeros((book.rules.type_count, len(units)))
    for unit_type in set(units["unit_type"][fights].tolist()):
        against = scores[fights & (units["unit_type"] == unit_type)]
        defence[unit_type] = fights * (1 - against.mean(axis=0))
    return FightTable(fighters, scores, scores.sum(axis=1) / max(1, len(fighters)), defence)


def best_units(book: Rulebook) -> dict[str, tuple[str, str]]:
    """Engel's table 6.3: for each attack type, the best unit with it and the best against it."""
    table, best = learn_fights(book), {}
    for unit_type, name in enumerate(book.scenario.game.unit_types):
        armed = [unit for unit in table.fighters if book.rules.units[unit].unit_type == unit_type]
        if armed:
            attacker = armed[table.offence[armed].argmax()]
            best[name] = book.units[attacker], book.units[table.defence[unit_type].argmax()]
    return best


def _score(book: Rulebook, attacker: int, defender: int, counts: NDArray[np.float64]) -> float:
    battle = new_battle(book.rules)
    battle.attackers[attacker] = int(counts[attacker])
    battle.defenders[defender] = int(counts[defender])
    battle.wall = NONE
    fight(book.rules, battle)
    slain = battle.defenders_lost[defender] / battle.defenders[defender]
    return (1 + slain - battle.attackers_lost[attacker] / battle.attackers[attacker]) / 2
