"""The things in a world as Python values, with names in place of indices.

A place is (x, y). Troops list only the units of which there are some. The readers take the
engine's records, or a replay's rows under the same field names.
"""

from dataclasses import dataclass
from typing import Any

from ..mechanics.cities import FULL_LOYALTY
from ..state.codes import NONE, Mission, Side
from ..state.rows import FIRST_SUPPORT, HOUR
from ..state.tiles import place_of
from ..tables.rulebook import GameNames

Place = tuple[int, int]


def optional(number: Any) -> int | None:
    return None if number == NONE else int(number)


def place(tile: Any) -> Place:
    return place_of(int(tile))


def as_mappings(rows: Any) -> list[dict[str, Any]]:
    """A table's rows by field, which are many times quicker to read than its records."""
    names = rows.dtype.names
    columns = (
        as_mappings(column) if column.dtype.names and column.ndim == 1 else _plain(column)
        for column in (rows[name] for name in names)
    )
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _plain(column: Any) -> Any:
    return column.tolist() if column.ndim == 1 else column


def by_place(rows: Any) -> list[Any]:
    return sorted(rows, key=lambda row: place(row["tile"]))


def _name(names: list[str], index: int) -> str | None:
    return None if index == NONE else names[index]


@dataclass(frozen=True)
class BuildJob:
    building: str
    change: int  # +1 or -1
    finish_second: int


@dataclass(frozen=True)
class TrainingBatch:
    unit: str
    count: int  # still to appear
    next_second: int
    seconds_each: int


@dataclass(frozen=True)
class Study:
    technology: str
    finish_second: int


@dataclass(frozen=True)
class KnownCity:
    """What anyone in sight knows of a city or event tile."""

    place: Place
    owner: int | None  # None for an event tile
    nation: str | None
    event: str | None
    points: int


@dataclass(frozen=True)
class City(KnownCity):
    """A city as its owner knows it."""

    stock: dict[str, int]
    income: dict[str, int]  # an hour, after upkeep
    storage: dict[str, int]
    population: int
    housing: int
    levels: dict[str, int]
    garrison: dict[str, int]
    away: dict[str, int]
    guests: dict[str, int]
    build_queue: tuple[BuildJob, ...]
    training_queue: tuple[TrainingBatch, ...]
    technologies: tuple[str, ...]
    study: Study | None


@dataclass(frozen=True)
class Army:
    home: Place
    target: Place  # where it was sent
    mission: str  # "attack", "support", "stationed" or "return"
    raid: bool
    support_slot: int | None  # what a recall names
    arrival_second: int
    troops: dict[str, int]
    loot: dict[str, int]


@dataclass(frozen=True)
class Intel:
    """Troops that were seen, and the wall and stock beside them."""

    second: int
    troops: dict[str, int]
    wall_level: int
    stock: dict[str, int]


@dataclass(frozen=True)
class Report:
    """What one player learned from a battle. A supporter's `defenders` are its own troops."""

    second: int
    side: str  # "attacker", "defender" or "supporter"
    source: Place
    target: Place
    attacker: int
    defender: int | None
    attack_won: bool
    captured: bool
    attackers: dict[str, int]
    attackers_lost: dict[str, int]
    defenders: dict[str, int] | None  # None if no attacker came back to tell
    defenders_lost: dict[str, int] | None
    wall_before: int | None
    wall_after: int | None
    loot: dict[str, int]
    stock_left: dict[str, int] | None  # only an attacker is told
    raid: bool = False
    loyalty: int | None = None  # of the city afterwards, if that was seen and was not full


def public_facts(
    names: GameNames, row: Any
) -> tuple[Place, int | None, str | None, str | None, int]:
    """The fields of a `KnownCity`, from a city's record or from a sighting of it."""
    nation, event = _name(names.nations, row["nation"]), _name(names.events, row["event"])
    return place(row["tile"]), optional(row["owner"]), nation, event, int(row["points"])


def read_city(names: GameNames, row: Any) -> City:
    nation = int(row["nation"])
    built = [] if nation == NONE else names.builds[nation]
    levels = zip(names.buildings, row["levels"].tolist(), strict=False)
    jobs, batches = row["jobs"][: row["job_count"]], row["batches"][: row["batch_count"]]
    studying = _name(names.technologies, row["studying"])
    return City(
        *public_facts(names, row),
        stock=names.name_amounts(row["stock"] // HOUR),
        income=names.name_amounts(row["income"]),
        storage=names.name_amounts(row["storage"]),
        population=int(row["building_population"] + row["troop_population"]),
        housing=int(row["housing"]),
        levels={building: level for building, level in levels if building in built},
        garrison=names.name_troops(row["garrison"]),
        away=names.name_troops(row["away"]),
        guests=names.name_troops(row["guests"]),
        build_queue=tuple(BuildJob(names.buildings[job[0]], *job[1:]) for job in jobs.tolist()),
        training_queue=tuple(
            TrainingBatch(names.units[one[0]], *one[1:]) for one in batches.tolist()
        ),
        technologies=names.name_technologies(int(row["technologies"])),
        study=Study(studying, int(row["study_second"])) if studying else None,
    )


def read_army(names: GameNames, row: Any, home_tile: Any) -> Army:
    slot = int(row["slot"])
    return Army(
        home=place(home_tile),
        target=place(row["tile"]),
        mission=Mission(row["mission"]).name.lower(),
        raid=bool(row["raid"]),
        support_slot=slot - FIRST_SUPPORT if slot >= FIRST_SUPPORT else None,
        arrival_second=int(row["arrival_second"]),
        troops=names.name_troops(row["troops"]),
        loot=names.name_amounts(row["loot"]),
    )


def read_intel(names: GameNames, row: Any, details: Any) -> Intel | None:
    if row["second"] == NONE:
        return None
    troops, stock = names.name_troops(details["troops"]), names.name_amounts(details["stock"])
    return Intel(int(row["second"]), troops, int(row["wall_level"]), stock)


def read_report(names: GameNames, row: Any) -> Report:
    side, intel = Side(row["side"]), row["intel"]
    saw_city = intel["second"] != NONE
    saw_defenders = saw_city or side == Side.SUPPORTER
    saw_stock = saw_city and side == Side.ATTACKER
    return Report(
        second=int(row["second"]),
        side=side.name.lower(),
        source=place(row["source"]),
        target=place(row["tile"]),
        attacker=int(row["attacker"]),
        defender=optional(row["defender"]),
        attack_won=bool(row["won"]),
        captured=bool(row["captured"]),
        attackers=names.name_troops(row["attackers"]),
        attackers_lost=names.name_troops(row["attackers_lost"]),
        defenders=names.name_troops(row["defenders"]) if saw_defenders else None,
        defenders_lost=names.name_troops(row["defenders_lost"]) if saw_defenders else None,
        wall_before=int(row["wall_before"]) if saw_city else None,
        wall_after=int(intel["wall_level"]) if saw_city else None,
        loot=names.name_amounts(row["loot"]),
        stock_left=names.name_amounts(row["details"]["stock"]) if saw_stock else None,
        raid=bool(row["raid"]),
        loyalty=FULL_LOYALTY - int(row["loyalty_lost"]) if row["loyalty_lost"] else None,
    )
