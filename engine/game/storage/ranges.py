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
from ...state.codes import NONE, Alarm, Ending, Leg, Mission, Side
from ...state.rows import ARMY_SLOTS, HOUR
from ...state.rules import NEVER
from ...state.seeds import SEED_RANGE
from ...state.tiles import place_of
from ...tables.rulebook import Rulebook

MOST = 2**60  # of any count or second, so that sums of a few fit in 64 bits
MOST_TROOPS = 2**30  # and these in 32
_ANY = np.iinfo(np.int64).min, np.iinfo(np.int64).max  # of counters that may wrap round
_MOST_FLOAT = np.finfo(np.float32).max
_TILES = (
    *("cities.tile", "armies.tile", "reports.tile", "reports.source"),
    *("zones.centre", "spiral.last_place"),
    *("diplomacy.public.wonder_tile", "relations.attack_source", "shipments.tile"),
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
    past, revision = fields["world.second"], fields["world.revision"]

    def each(names: list[str], length: int, most: int) -> tuple[int, NDArray[np.int64]]:
        """A record's array is longer than the game needs."""
        return 0, np.where(np.arange(length) < len(names), most, 0)

    troops = each(book.units, book.sizes.units, MOST_TROOPS)
    amounts = each(book.resources, book.sizes.resources, MOST // HOUR)
    technologies = 0, 2 ** len(book.technologies) - 1
    zones, walls = book.lengths["zones"], rules.nations["wall"][: len(book.nations)]
    highest_wall = rules.buildings["max_level"][walls[walls != NONE]].max(initial=0)
    politics, shipments = rules.politics, len(fields.get("shipments.leg", ()))
    pools = politics.market.pools[: book.lengths["pools"]]
    shared: dict[str, tuple[Any, Any]] = {  # a key lists the fields that have a range
        # Seconds and counts
        "world.second": (0, min(MOST, rules.end_second)),
        "cities.settled_second reports.second spiral.closed_second": (0, past),
        "players.joined_second players.out_second reports.intel.second": (NONE, past),
        "timers.second": (past, MOST),
        "players.inactive_second armies.target_serial": (0, NEVER),
        "zones.expiry_second": (0, NEVER + MOST),
        "cities.batches.seconds_each": (0, limits.MAX_SECONDS + 1),
        "world.seed": (0, SEED_RANGE - 1),
        "world.draws world.tile_salt world.revision players.report_count": (0, NOISE_RANGE - 1),
        "players.borders_revision blocks.revision": (0, revision),
        "cities.links.serial": (NONE, revision),
        "world.timer_count": (0, len(fields["timers.alarm"])),
        "cities.job_count": (0, rules.build_queue),
        "cities.batch_count": (0, book.sizes.batches),
        # Seats, rows and tiles
        "movers reports.attacker": (0, players - 1),
        "players.team cities.owner armies.target_owner reports.defender": (NONE, players - 1),
        "players.rank": (0, players),
        "world.joined": (rules.attendance.at_start, players),
        "world.mover_count": (0, 1 if rules.sequential else players),
        "world.city_rows grid": (0, cities),
        "armies.home armies.target": (0, cities - 1),
        "world.free_city players.hand blocks.first_city": (NONE, cities - 1),
        "cities.links.next_in_block": (NONE, cities - 1),
        "cities.links.next_turn cities.links.previous_turn": (NONE, cities - 1),
        "world.army_rows": (0, armies),
        "world.free_army armies.next": (NONE, armies - 1),
        "cities.links.first_guest cities.links.armies": (NONE, max(0, armies - 1)),
        "players.first_threat": (NONE, np.r_[np.full(players, armies - 1), 0]),
        "armies.slot": (0, ARMY_SLOTS - 1),
        "timers.subject": (
            NONE,
            max(cities, armies, book.lengths["blocks"], players, shipments) - 1,
        ),
        "spiral.waiting spiral.places": (0, zones),
        "spiral.first spiral.last zones.next": (0, zones - 1),
        "zones.back": (0, SIDES - 1),
        "cities.tile": (NONE, MOST),
        # Codes, and the game's things
        "world.ending": (0, max(Ending)),
        "timers.alarm": (0, max(Alarm)),
        "armies.mission": (0, max(Mission)),
        "reports.side": (0, max(Side)),
        "players.nation": (0, len(book.nations) - 1),
        "cities.nation": (NONE, len(book.nations) - 1),
        "cities.event": (NONE, len(book.events) - 1),
        "cities.jobs.building": (0, len(book.buildings) - 1),
        "cities.batches.unit": (0, max(0, len(book.units) - 1)),
        "cities.guard_kinds": (0, 2 ** len(book.units) - 1),
        "cities.studying": (NONE, max(0, len(book.technologies) - 1)),
        "players.technologies cities.technologies cities.under_way": technologies,
        "ground": (0, len(book.scenario.game.terrain)),
        # Politics
        "players.alliance": (NONE, players - 1),
        "diplomacy.others": (0, players),
        "diplomacy.topics": (0, limits.MAX_MAP_SIZE**2),
        "diplomacy.public.allied_second pools.traded_second": (0, past),
        "relations.touched_second relations.word_second": (0, past),
        "relations.attacked_second relations.parted_second": (0, past),
        "relations.word": (0, politics.word_count),
        "shipments.leg": (0, max(Leg)),
        "shipments.recipient": (0, players - 1),
        "shipments.merchants": (0, politics.shipments.merchants * limits.MAX_LEVEL),
        "shipments.cargo": amounts,
        "pools.surplus": (0.5 - pools, MOST),
        "cities.loyal_second": (
            0,
            (past + 100 * politics.loyalty.regrowth_seconds) * (politics.loyalty.drop > 0),
        ),
        "reports.loyalty_lost": (0, 100),
        # Quantities
        "players.outcome cities.jobs.change": (-1, 1),
        "cities.levels cities.planned": (0, rules.buildings["max_level"]),
        "reports.wall_before reports.intel.wall_level": (0, highest_wall),
        "reports.intel.wall_factor reports.intel.attack reports.intel.defence": (0, _MOST_FLOAT),
        "cities.stock": each(book.resources, book.sizes.resources, MOST),
        "armies.loot reports.loot reports.details.stock": amounts,
        "players.counters.produced players.counters.looted players.counters.lost_to_raids": _ANY,
        "cities.garrison cities.training cities.away cities.guests armies.troops": troops,
        "reports.attackers reports.defenders reports.details.troops": troops,
        "reports.attackers_lost reports.defenders_lost": troops,
        "cities.batches.count": (0, MOST_TROOPS),
        "players.troop_population cities.troop_population": (-MOST, MOST),  # see `_check_troops`
    }
    return {name: bounds for names, bounds in shared.items() for name in names.split()}
