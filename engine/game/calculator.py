"""One battle by the engine's own combat, with no world around it.

The kernels run here as plain Python, so nothing has to be compiled first.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from numbers import Integral
from typing import Any

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.limits import MAX_POPULATION
from fiefdom.configs.loader import GameLike, load_game, load_scenario
from fiefdom.configs.parsing.layers import Overrides

from ..jit.records import table
from ..mechanics.economy.requirements import bonus
from ..mechanics.war.combat import Battle, fight, superiority
from ..state.codes import NONE, Boost
from ..tables.encoding import spread
from ..tables.rulebook import Rulebook, rulebook_of

FIELD = {"players": 1, "map_size": 5, "step_seconds": 1, "ending": {"steps": 1}}  # any would do
MOST_POINTS = 10**9


@dataclass(frozen=True)
class BattleResult:
    """The dead are listed for every unit that took part, even where there are none."""

    game: str
    defender_nation: str
    raid: bool
    attackers: dict[str, int]
    defenders: dict[str, int]
    wall: int
    attacker_points: int | None  # these two are None if morale did not count
    defender_points: int | None
    attack_won: bool
    attackers_lost: dict[str, int]
    defenders_lost: dict[str, int]
    wall_after: int

    def to_json(self) -> dict[str, Any]:
        """What `fiefdom battle --json` prints."""
        return asdict(self)


def battle(
    game: GameLike,
    attackers: Mapping[str, int],
    defenders: Mapping[str, int] | None = None,
    *,
    defender_nation: str | None = None,
    wall: int = 0,
    raid: bool = False,
    attacker_points: int | None = None,
    defender_points: int | None = None,
    overrides: Overrides | None = None,
) -> BattleResult:
    """Fight `attackers` against `defenders`, both counts by unit, with no technologies.

    `wall` is the level of the wall of `defender_nation`, by default the game's first nation.
    Morale counts if both players' points are given, which takes a game with `combat.morale`.
    The keys of `overrides` start at the game, as in `{"combat.base_defence": 0}`.
    """
    loaded = load_game(game, overrides)
    book = rulebook_of(load_scenario({**FIELD, "game": loaded.model_dump(exclude={"terrain"})}))
    attacking = _check_troops(book, "attackers", attackers)
    defending = _check_troops(book, "defenders", {} if defenders is None else defenders)
    if not any(attacking.values()):
        raise InputError("attackers: an attack needs at least one unit")
    if raid and loaded.combat.kind != "blended":
        raise InputError(f"raid: only blended combat has raids, and {loaded.name} fights in waves")
    nation = book.nations[0] if defender_nation is None else defender_nation
    points = attacker_points, defender_points
    return replace(
        work_out(book, attacking, defending, nation, wall, raid, *points), game=loaded.name
    )


def work_out(
    book: Rulebook,
    attacking: dict[str, int],
    defending: dict[str, int],
    nation: str,
    wall: int,
    raid: bool,
    attacker_points: int | None,
    defender_points: int | None,
    technologies: int = 0,
) -> BattleResult:
    """`technologies` has a bit for each that the attackers' home knows."""
    record = table(Battle, 1, sizes=book.sizes)[0]
    record.wall, record.wall_level = _check_wall(book, nation, wall), wall
    record.raid = raid
    record.superiority = _check_points(book, attacker_points, defender_points)
    spread(record.attackers, attacking, book.units)
    spread(record.defenders, defending, book.units)
    for unit in range(len(book.units)):
        record.attack_bonus[unit] = bonus(book.rules, technologies, Boost.ATTACK, unit)
    fight(book.rules, record)
    return BattleResult(
        game=book.scenario.game.name,
        defender_nation=nation,
        raid=bool(raid),
        attackers=attacking,
        defenders=defending,
        wall=int(wall),
        attacker_points=None if attacker_points is None else int(attacker_points),
        defender_points=None if defender_points is None else int(defender_points),
        attack_won=bool(record.won),
        attackers_lost=dict.fromkeys(attacking, 0) | book.name_troops(record.attackers_lost),
        defenders_lost=dict.fromkeys(defending, 0) | book.name_troops(record.defenders_lost),
        wall_after=int(record.wall_level),
    )


def _check_troops(book: Rulebook, side: str, troops: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(troops, Mapping):
        raise InputError(f"{side}: expected counts by unit, not {troops!r:.60}")
    for unit, count in troops.items():
        if unit not in book.units:
            raise InputError(f"{side}: {unknown('unit', unit, book.units)}")
        _check_count(f"{side}: {unit}", count, MAX_POPULATION)
    return {unit: int(count) for unit, count in troops.items()}


def _check_wall(book: Rulebook, nation: str, level: int) -> int:
    """The nation's wall, or NONE, once it is known that it can have this level."""
    if nation not in book.nations:
        raise InputError(unknown("nation", nation, book.nations))
    wall = int(book.rules.nations[book.nations.index(nation)].wall)
    if wall == NONE and level != 0:
        raise InputError(f"wall: the nation {nation!r} builds none")
    _check_count("wall", level, 0 if wall == NONE else book.rules.buildings[wall].max_level)
    return wall


def _check_points(book: Rulebook, attacker: int | None, defender: int | None) -> float:
    """The attacker's superiority, or 0 if morale is not to count."""
    if attacker is None and defender is None:
        return 0.0
    if attacker is None or defender is None:
        missing = "attacker" if attacker is None else "defender"
        raise InputError(f"points: morale needs both players', and the {missing}'s are missing")
    _check_count("attacker's points", attacker, MOST_POINTS)
    _check_count("defender's points", defender, MOST_POINTS)
    game = book.scenario.game
    if not game.combat.morale:
        raise InputError(f"points: they count only with combat.morale, which {game.name} lacks")
    return superiority(int(attacker), int(defender))


def _check_count(name: str, count: object, most: int) -> None:
    if isinstance(count, bool) or not isinstance(count, Integral) or not 0 <= int(count) <= most:
        raise InputError(f"{name}: expected a whole number from 0 to {most:,}, not {count!r:.60}")
