"""The values that each stored field of a world may hold, whatever the other fields do.

Compiled code indexes with them unchecked. `invariants.py` holds the fields to each other.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs import limits

from ...maps.zones import SIDES
from ...state.chance import NOISE_RANGE
from ...state.codes import NONE, Alarm, Ending, Mission, Side
from ...state.rows import ARMY_SLOTS, HOUR
from ...state.rules import NEVER
from ...state.seeds import SEED_RANGE
from ...state.tiles import place_of
from ...tables.rulebook import Rulebook

MOST = 2**60  # of any count or second, so that sums of a few fit in 64 bits
MOST_TROOPS = 2**30  # and these in 32
_ANY = np.iinfo(np.int64).min, np.iinfo(np.int64).max
_TILES = (
    *("cities.tile", "armies.tile", "reports.tile", "reports.source"),
    *("zones.centre", "spiral.last_place"),
)


class InvariantError(ValueError):
    """A world that no play can reach."""


def require(holds: Any, field: str, fault: str) -> None:
    """`holds` is one truth, or an array of them whose first axis is the rows of `field`."""
    if not np.all(holds):
        row = f" in row {np.argwhere(~holds)[0, 0]}" if np.ndim(holds) else ""
        raise InvariantError(f"{field}{row} {fault}")


def check_ranges(book: Rulebook, fields: Mapping[str, NDArray[Any]]) -> None:
    """A field that is not listed is a count."""
    ranges = _ranges(book, fields)
    for name, column in fields.items():
        flag = column.dtype == bool
        values = column.view(np.uint8) if flag else column
        # As arrays: NumPy 2.0 can crash when it compares with a Python int that is out of range.
        low, high = map(np.asarray, ranges.get(name, (0, 1 if flag else MOST)))
        holds = (low <= values) & (values <= high)
        if not holds.all():
            value, low, high = (
                np.broadcast_to(one, holds.shape)[~holds][0] for one in (values, low, high)
            )
            require(holds, name, f"is {value:,}, and must be from {low:,} to {high:,}")
    size = book.scenario.map_size
    for name in filter(fields.__contains__, _TILES):
        x, y = place_of(fields[name])  # type: ignore[arg-type]
        require((fields[name] == NONE) | (np.maximum(x, y) < size), name, "is off the map")


def _ranges(book: Rulebook, fields: Mapping[str, NDArray[Any]]) -> dict[str, tuple[Any, Any]]:
    rules: Any = book.rules
    players, cities, armies = rules.players, len(fields["cities.tile"]), len(fields["armies.tile"])
    past, revisions = fields["world.second"], (0, fields["world.revision"])

    def each(names: list[str], length: int, most: int) -> tuple[int, NDArray[np.int64]]:
        """A record's array is longer than the game needs."""
        return 0, np.where(np.arange(length) < len(names), most, 0)

    def among(table: str, names: str, bounds: tuple[Any, Any]) -> dict[str, tuple[Any, Any]]:
        return {f"{table}.{name}": bounds for name in names.split()}

    troops = each(book.units, limits.MAX_UNITS, MOST_TROOPS)
    amounts = each(book.resources, limits.MAX_RESOURCES, MOST // HOUR)
    technologies = 0, 2 ** len(book.technologies) - 1
    walls = rules.nations["wall"][: len(book.nations)]
    return {
        "world.seed": (0, SEED_RANGE - 1),
        **among("world", "draws tile_salt revision", (0, NOISE_RANGE - 1)),
        "world.second": (0, min(MOST, rules.end_second)),
        "world.ending": (0, max(Ending)),
        "world.joined": (rules.attendance.at_start, players),
        "world.mover_count": (0, 1 if rules.sequential else players),
        "world.timer_count": (0, len(fields["timers.alarm"])),
        "world.city_rows": (0, cities),
        "world.army_rows": (0, armies),
        "world.free_city": (NONE, cities - 1),
        "world.free_army": (NONE, armies - 1),
        "players.nation": (0, len(book.nations) - 1),
        "players.team": (NONE, players - 1),
        "players.hand": (NONE, cities - 1),
        "players.first_threat": (NONE, np.r_[np.full(players, armies - 1), 0]),
        "players.report_count": (0, NOISE_RANGE - 1),
        "players.borders_revision": revisions,
        "players.rank": (0, players),
        "players.outcome": (-1, 1),
        **among("players", "joined_second out_second", (NONE, past)),
        "players.inactive_second": (0, NEVER),
        "players.technologies": technologies,
        "players.troop_population": (-MOST, MOST),  # see `invariants._check_troops`
        **among("players.counters", "produced looted lost_to_raids", _ANY),  # they may wrap round
        "movers": (0, players - 1),
        "blocks.first_city": (NONE, cities - 1),
        "blocks.revision": revisions,
        "grid": (0, cities),
        "timers.second": (past, MOST),
        "timers.alarm": (0, max(Alarm)),
        "timers.subject": (NONE, max(cities, armies, book.lengths["blocks"]) - 1),
        "cities.tile": (NONE, MOST),
        "cities.owner": (NONE, players - 1),
        "cities.nation": (NONE, len(book.nations) - 1),
        "cities.event": (NONE, len(book.events) - 1),
        "cities.troop_population": (-MOST, MOST),
        "cities.links.serial": (NONE, revisions[1]),
        **among("cities.links", "next_in_block next_turn previous_turn", (NONE, cities - 1)),
        **among("cities.links", "first_guest armies", (NONE, max(0, armies - 1))),
        "cities.settled_second": (0, past),
        "cities.stock": each(book.resources, limits.MAX_RESOURCES, MOST),
        "cities.guard_kinds": (0, 2 ** len(book.units) - 1),
        **among("cities", "technologies under_way", technologies),
        "cities.studying": (NONE, max(0, len(book.technologies) - 1)),
        **among("cities", "levels planned", (0, rules.buildings["max_level"])),
        **among("cities", "garrison training away guests", troops),
        "cities.job_count": (0, rules.build_queue),
        "cities.batch_count": (0, limits.MAX_BATCHES),
        "cities.jobs.building": (0, len(book.buildings) - 1),
        "cities.jobs.change": (-1, 1),
        "cities.batches.unit": (0, max(0, len(book.units) - 1)),
        "cities.batches.count": (0, MOST_TROOPS),
        "cities.batches.seconds_each": (0, limits.MAX_SECONDS + 1),
        "armies.mission": (0, max(Mission)),
        **among("armies", "home target", (0, cities - 1)),
        "armies.slot": (0, ARMY_SLOTS - 1),
        "armies.target_serial": (0, NEVER),
        "armies.target_owner": (NONE, players - 1),
        "armies.next": (NONE, armies - 1),
        "armies.troops": troops,
        "armies.loot": amounts,
        "reports.second": (0, past),
        "reports.side": (0, max(Side)),
        "reports.attacker": (0, players - 1),
        "reports.defender": (NONE, players - 1),
        "reports.intel.second": (NONE, past),
        **among(
            "reports",
            "wall_before intel.wall_level",
            (0, rules.buildings["max_level"][walls[walls != NONE]].max(initial=0)),
        ),
        **among("reports.intel", "wall_factor attack defence", (0, np.finfo(np.float32).max)),
        **among("reports", "loot details.stock", amounts),
        **among("reports", "attackers attackers_lost defenders defenders_lost", troops),
        "reports.details.troops": troops,
        "ground": (0, len(book.scenario.game.terrain)),
        **among("spiral", "waiting places", (0, book.lengths["zones"])),
        **among("spiral", "first last", (0, book.lengths["zones"] - 1)),
        "spiral.closed_second": (0, past),
        "zones.expiry_second": (0, NEVER + MOST),
        "zones.back": (0, SIDES - 1),
        "zones.next": (0, book.lengths["zones"] - 1),
    }
