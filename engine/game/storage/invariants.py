"""How the fields of a settled world agree, after any play and in any imagined world.

Each check may rely on those before it, and all rely on `ranges.py`.
"""

from typing import Any

import numpy as np

from ...jit.kernels import entry
from ...jit.records import Table, columns
from ...maps.growth import zone_row
from ...mechanics.economy.stock import update_output
from ...state.codes import NONE, Alarm, Ending, Leg, Mission
from ...state.layout import Buffers, open_world
from ...state.rows import FIRST_SUPPORT
from ...state.rules import NEVER
from ...state.terrain import VOID
from ...state.tiles import block_of, grid_index, place_of
from ...tables.rulebook import Rulebook
from .ranges import MOST_TROOPS, require


def check_invariants(book: Rulebook, buffer: Buffers) -> None:
    """Raise `InvariantError`, which names a field."""
    world = _LiveRows(book, buffer)
    for check in (
        *(_check_city_rows, _check_map, _check_zones, _check_armies, _check_troops),
        *(_check_jobs, _check_batches, _check_buildings, _check_research, _check_output),
        *(_check_players, _check_turns, _check_timers, _check_reports, _check_politics),
    ):
        check(world)


class _LiveRows:
    """A world's rows in use, and which of them are what."""

    def __init__(self, book: Rulebook, buffer: Buffers) -> None:
        state: Any = open_world(book.rules, buffer)
        self.book, self.buffer, self.state = book, buffer, state
        self.rules: Any = book.rules
        self.players: Table = state.players[:-1]
        self.cities: Table = state.cities[: state.city_rows]
        self.armies: Table = state.armies[: state.army_rows]
        self.on_map, self.owned = self.cities["tile"] != NONE, self.cities["owner"] != NONE
        # An event tile that has gone keeps its row, with no serial, until its timer rings.
        self.in_use = self.on_map | (self.cities["links"]["serial"] == NONE)
        self.events = self.in_use & ~self.owned


def _check_city_rows(world: _LiveRows) -> None:
    cities, owned, links = world.cities, world.owned, world.cities["links"]
    _check_lists(
        "world.free_city", [world.state.free_city], links["next_in_block"], ~world.in_use - 1
    )
    _require_blank(cities, "cities", ~world.in_use, "tile", "owner", "links.next_in_block")
    require(world.on_map | ~owned, "cities.owner", "owns a city that is not on the map")
    require(~world.on_map | (links["serial"] > 0), "cities.links.serial", "is missing")
    for name, has in (("nation", owned), ("event", world.events)):
        fits = (cities[name] != NONE) == has
        require(fits | ~world.in_use, f"cities.{name}", "does not fit cities.owner")
    settled = cities["settled_second"] == world.state.second
    require(settled | ~world.on_map, "cities.settled_second", "is not world.second")
    for name in ("levels", "job_count", "batch_count", "technologies", "missions"):
        _require_equal(cities[name], 0, f"cities.{name}", "cities.event", world.events)
    _require_equal(cities["studying"], NONE, "cities.studying", "cities.event", world.events)
    guards = world.rules.events["guards"][cities["event"]]
    fits = (cities["garrison"] <= guards).all(axis=1)
    require(fits | ~world.events, "cities.garrison", "is more than the event's guards")


def _check_map(world: _LiveRows) -> None:
    rules, state, tiles = world.rules, world.state, world.cities["tile"]
    rows, blocks = np.flatnonzero(world.on_map), state.blocks[: world.book.lengths["blocks"]]
    spots: Any = grid_index(rules, tiles[rows])  # type: ignore[arg-type]
    require(np.array_equal(state.grid[spots], rows + 1), "grid", "differs from cities.tile")
    require(np.count_nonzero(state.grid) == len(rows), "grid", "has more than cities.tile")
    if rules.land.kind_count:
        habitable = rules.land.kinds["habitable"][state.ground[spots]].all()
        require(habitable, "ground", "cannot hold a city that stands on it")
    block = np.where(world.on_map, block_of(rules, tiles), NONE)  # type: ignore[arg-type]
    for name, counted in (("city_count", world.on_map), ("event_count", world.events)):
        _require_equal(blocks[name], _sums(block, counted, len(blocks)), f"blocks.{name}", "cities")
    firsts = np.where(blocks["city_count"], blocks["first_city"], NONE)
    _check_lists("blocks.first_city", firsts, world.cities["links"]["next_in_block"], block)
    settled = blocks["settled"].sum()
    _require_equal(state.settled_blocks, settled, "world.settled_blocks", "blocks.settled")
    most = world.owned.sum() if rules.event_count else 0
    require(settled <= most, "blocks.settled", "has more blocks than can have been settled")


def _check_zones(world: _LiveRows) -> None:
    rules, spiral, radius = world.rules, world.state.spiral, world.rules.frontier.zone_radius
    zones = world.state.zones[: world.book.lengths["zones"]]
    opened, centres = zones["expiry_second"] > 0, zones["centre"]
    if not radius:
        return
    _require_blank(zones, "zones", ~opened)
    spots = np.array(place_of(centres))
    fits = ((radius <= spots) & (spots < rules.map_size - radius)).all(axis=0)
    fits &= zone_row(rules, centres) == np.arange(len(zones))
    require(fits | ~opened, "zones.centre", "is not where that zone can be")
    waiting, row = np.zeros(len(zones), bool), spiral.first
    for left in reversed(range(spiral.waiting)):
        whole = opened[row] and not waiting[row] and (left or row == spiral.last)
        require(whole, "spiral.first", "begins a broken list")
        waiting[row], row = True, zones["next"][row]
    _require_equal(spiral.places, (waiting & ~zones["neutral"]).sum(), "spiral.places", "zones")
    if spiral.begun and not opened.any():  # an imagined map has grown and closed
        return
    require(spiral.begun == opened.any(), "spiral.begun", "does not follow from zones")
    land, laid = world.state.ground != VOID, opened & ~waiting
    area = 3 * radius * (radius + 1) + 1 if rules.land.hexagonal else (2 * radius + 1) ** 2
    fits = np.array_equal(land[grid_index(rules, centres[opened])], laid[opened])
    require(fits and land.sum() == area * laid.sum(), "ground", "does not follow from zones")


def _check_armies(world: _LiveRows) -> None:
    rules, cities, armies = world.rules, world.cities, world.armies
    mission, home, slot, target = (armies[name] for name in ("mission", "home", "slot", "target"))
    free, attacks = mission == Mission.UNUSED, mission == Mission.ATTACK
    out, stationed = ~free & (mission != Mission.DISBANDED), mission == Mission.STATIONED
    _check_lists("world.free_army", [world.state.free_army], armies["next"], free - 1)
    _require_blank(armies, "armies", free, "next")
    require(free | world.owned[home], "armies.home", "is no player's city")
    supports = (slot >= FIRST_SUPPORT) & (slot < FIRST_SUPPORT + rules.support_cap)
    fits = (slot < rules.march_cap) & ~stationed & (mission != Mission.SUPPORT)
    require(fits | (supports & ~attacks) | ~out, "armies.slot", "does not fit armies.mission")
    missions, rows = np.zeros((2, *cities["missions"].shape), np.int64)
    np.add.at(missions, (home[out], slot[out]), mission[out])
    rows[home[out], slot[out]] = np.flatnonzero(out)
    _require_equal(cities["missions"], missions, "cities.missions", "armies")
    _require_equal(cities["links"]["armies"], rows, "cities.links.armies", "armies")
    require(np.count_nonzero(missions) == out.sum(), "armies.slot", "is taken twice")

    serial, owner = armies["target_serial"], cities["owner"][target]
    known = (serial > 0) & ((serial <= world.state.revision) | (serial == NEVER))
    require(known | free, "armies.target_serial", "is that of no city")
    stands, on_player = serial == cities["links"]["serial"][target], armies["target_owner"] != NONE
    fits = (cities["tile"][target] == armies["tile"]) & (on_player == (owner != NONE))
    require(fits | ~stands | free, "armies.target", "differs from armies.tile or target_owner")
    require(world.on_map[target] | ~stationed, "armies.target", "is not on the map")
    threats = attacks & on_player
    require((owner != NONE) | ~threats, "armies.target", "is no player's city")
    firsts = np.where(world.in_use, cities["links"]["first_guest"], NONE)
    hosts, defenders = np.where(stationed, target, NONE), np.where(threats, owner, NONE)
    _check_lists("cities.links.first_guest", firsts, armies["next"], hosts)
    _check_lists("players.first_threat", world.players["first_threat"], armies["next"], defenders)
    soonest = armies["arrival_second"] <= armies["arrival_second"][armies["next"]]
    require(soonest | ~threats | (armies["next"] == NONE), "armies.next", "arrives sooner")


def _check_troops(world: _LiveRows) -> None:
    cities, armies, sizes = world.cities, world.armies, world.rules.units["population"]
    troops, count = armies["troops"], len(cities)
    hosts = np.where(armies["mission"] == Mission.STATIONED, armies["target"], NONE)
    _require_equal(cities["away"], _sums(armies["home"], troops, count), "cities.away", "armies")
    _require_equal(cities["guests"], _sums(hosts, troops, count), "cities.guests", "armies")
    _require_equal(armies["population"], troops @ sizes, "armies.population", "armies.troops")
    own = cities["garrison"].astype(np.int64) + cities["training"] + cities["away"]
    require(own + cities["guests"] <= MOST_TROOPS, "cities.garrison", "has too many troops")
    # An imagined ally has the population that is known of them, whatever units were drawn for it.
    exact = ~world.owned | (not world.rules.has_allies)
    housed = own @ sizes * world.owned
    _require_equal(cities["troop_population"], housed, "cities.troop_population", "troops", exact)


def _check_jobs(world: _LiveRows) -> None:
    cities, jobs = world.cities, world.cities["jobs"]
    queued = np.arange(jobs.shape[1]) < cities["job_count"][:, None]
    _require_blank(jobs, "cities.jobs", ~queued)
    require((jobs["change"] != 0) == queued, "cities.jobs.change", "is 0")
    in_turn = np.diff(jobs["finish_second"]) > 0
    require(in_turn | ~queued[:, 1:], "cities.jobs.finish_second", "is out of order")
    ups, downs = (
        _tally(jobs["building"], jobs["change"] == change, world.book.sizes.buildings)
        for change in (1, -1)
    )
    require((ups == 0) | (downs == 0), "cities.jobs.change", "goes both ways")
    planned = np.maximum(cities["levels"] + ups - downs, world.rules.buildings["min_level"])
    planned = np.where(ups | downs, planned, cities["levels"])
    _require_equal(cities["planned"], planned, "cities.planned", "cities.levels and jobs")
    coming_down = (downs > 0) @ (1 << np.arange(downs.shape[1]))
    _require_equal(cities["coming_down"], coming_down, "cities.coming_down", "cities.jobs")


def _check_batches(world: _LiveRows) -> None:
    cities, batches = world.cities, world.cities["batches"]
    queued = np.arange(batches.shape[1]) < cities["batch_count"][:, None]
    _require_blank(batches, "cities.batches", ~queued)
    for name, least in (("count", 0), ("seconds_each", 0), ("next_second", world.state.second)):
        require((batches[name] > least) | ~queued, f"cities.batches.{name}", "is too low")
    buildings = world.rules.nations["trains_in"][cities["nation"][:, None], batches["unit"]]
    require((buildings != NONE) | ~queued, "cities.batches.unit", "is not of the city's nation")
    fits = _tally(buildings, queued, world.book.sizes.buildings) <= world.rules.training_queue
    require(fits, "cities.batches", "overfill a queue")
    training = _tally(batches["unit"], batches["count"], world.book.sizes.units)
    _require_equal(cities["training"], training, "cities.training", "cities.batches")


def _check_buildings(world: _LiveRows) -> None:
    count = len(world.book.buildings)
    kinds, cities = world.rules.buildings[:count], world.cities
    levels, planned = cities["levels"][:, :count], cities["planned"][:, :count]

    def at(name: str, level: Table = levels) -> Any:
        return kinds["levels"][name][np.arange(count), level]

    for name, expected in {
        "points": np.maximum(0, levels - kinds["start_level"]).sum(axis=1),
        "housing": at("housing").sum(axis=1),
        "building_population": at("total_population", np.maximum(levels, planned)).sum(axis=1),
        "construction": at("construction").max(axis=1),
        "exchange": at("exchange").max(axis=1),
        "commands": (kinds["commands"] & (levels > 0)).any(axis=1),
    }.items():
        _require_equal(cities[name], expected, f"cities.{name}", "cities.levels")


def _check_research(world: _LiveRows) -> None:
    cities, owners = world.cities, world.cities["owner"]
    studying = world.owned & (cities["studying"] != NONE)
    require(~studying | bool(world.book.technologies), "cities.studying", "is no technology")
    under_way = np.where(studying, np.int64(1) << np.maximum(0, cities["studying"]), 0)
    if not world.rules.research_by_city:
        shared = np.zeros(len(world.state.players), np.int64)
        np.bitwise_or.at(shared, owners, under_way)
        under_way, known = shared[owners], world.state.players["technologies"][owners]
        _require_equal(cities["technologies"], known, "cities.technologies", "its owner's")
    _require_equal(cities["under_way"], under_way, "cities.under_way", "cities.studying")


def _check_output(world: _LiveRows) -> None:
    copy, events = world.buffer.copy(), world.rules.events
    _reckon_all(world.book.table, copy)
    reckoned, kind = _LiveRows(world.book, copy).cities, world.cities["event"]
    for name, of_event in {
        "income": events["production"],
        "storage": np.maximum(events["stock"]["high"], events["production"]),
    }.items():
        expected = np.where(world.events[:, None], of_event[kind], reckoned[name])
        expected[:, len(world.book.resources) :] = 0
        _require_equal(world.cities[name], expected, f"cities.{name}", "what the city has")


@entry
def _reckon_all(rules: Table, buffer: Buffers) -> None:
    world = open_world(rules[0], buffer)
    for row in range(world.city_rows):
        if world.cities[row].owner != NONE:
            update_output(rules[0], world, world.cities[row])


def _check_players(world: _LiveRows) -> None:
    state, players, cities = world.state, world.players, world.cities
    seats, sides = np.arange(len(players)), world.book.scenario.sides
    _require_blank(state.players, "players", np.r_[seats < 0, True], "team", "alliance", "counters")
    firsts = [*(side[0] for side in sides for _ in side), NONE]
    _require_equal(state.players["team"], np.array(firsts), "players.team", "the scenario")
    sizes = np.array([len(side) for side in sides for _ in side])
    _require_equal(players["team_size"], sizes, "players.team_size", "the scenario")
    for name, parts in {
        "city_count": world.owned,
        "points": cities["points"],
        "income": cities["income"].sum(axis=1),
        "troop_population": cities["troop_population"],
    }.items():
        total = _sums(cities["owner"], parts, len(players))
        _require_equal(players[name], total, f"players.{name}", "their cities")
    has_cities, alive = players["city_count"] > 0, players["out_second"] == NONE
    joined = (seats < state.joined) & (players["joined_second"] != NONE)
    require(joined | ~has_cities, "players.joined_second", "or world.joined leaves out an owner")
    require(alive | ~has_cities, "players.out_second", "is set for the owner of a city")
    _require_equal(state.players_alive, alive.sum(), "world.players_alive", "players.out_second")
    if state.ending == Ending.NOT_YET:
        require(alive == (players["rank"] == 0), "players.rank", "does not fit players.out_second")
        require(~alive | (players["outcome"] == 0), "players.outcome", "is set too soon")
    else:
        require((players["rank"] > 0) | ~has_cities, "players.rank", "is 0, after world.ending")


def _check_turns(world: _LiveRows) -> None:
    state, players, links = world.state, world.players, world.cities["links"]
    owners, movers = world.cities["owner"], state.movers[: state.mover_count]
    _check_lists("players.hand", players["hand"], links["next_turn"], owners, rings=True)
    back = links["previous_turn"][links["next_turn"]] == np.arange(len(links))
    require(back | ~world.owned, "cities.links.next_turn", "does not fit previous_turn")
    require(players["turns_left"] <= players["city_count"], "players.turns_left", "is too high")
    require(np.diff(movers) > 0, "movers", "is not in order of seat")
    require(players["turns_left"][movers] > 0, "movers", "has no players.turns_left")


def _check_timers(world: _LiveRows) -> None:
    state, rules, cities, armies = world.state, world.rules, world.cities, world.armies
    timers = state.timers[: state.timer_count]
    second, lot, alarm = timers["second"], timers["lot"], timers["alarm"]
    above = np.maximum(0, np.arange(len(timers)) - 1) // 2
    require(second >= second[above] + (lot < lot[above]), "timers.second", "is out of heap order")

    def match(alarms: list[Alarm], waiting: Table, what: str, seconds: Table | None = None) -> None:
        """Each row that is waiting has one timer, and no other has any."""
        own = timers[np.isin(alarm, alarms)]
        whole = np.array_equal(np.sort(own["subject"]), np.flatnonzero(waiting))
        require(whole, "timers.subject", f"and timers.alarm do not follow from {what}")
        on_time = seconds is None or np.array_equal(seconds[own["subject"]], own["second"])
        require(on_time, "timers.second", f"does not follow from {what}")

    finishes, mission = cities["jobs"]["finish_second"][:, 0], armies["mission"]
    match([Alarm.CONSTRUCTION], cities["job_count"] > 0, "cities.jobs", finishes)
    studying = world.owned & (cities["studying"] != NONE)
    match([Alarm.RESEARCH], studying, "cities.studying", cities["study_second"])
    regrows = rules.events["regrow_seconds"][cities["event"]] > 0
    match([Alarm.REGROWTH], world.events & regrows, "cities.event")
    match([Alarm.SPAWNING], state.blocks["settled"], "blocks.settled")
    marching = ~np.isin(mission, [Mission.UNUSED, Mission.STATIONED])
    match([Alarm.ATTACK, Alarm.ARRIVAL], marching, "armies", armies["arrival_second"])
    notices, shipments = state.diplomacy["public"]["leaves_second"], state.shipments
    match([Alarm.PARTING], notices > 0, "diplomacy.public.leaves_second", notices)
    match(
        [Alarm.SHIPMENT], shipments["leg"] != Leg.UNUSED, "shipments", shipments["arrival_second"]
    )
    for kind in (Alarm.ATTACK, Alarm.ARRIVAL):
        own = mission[timers["subject"][alarm == kind]]
        fits = ((own == Mission.ATTACK) == (kind == Alarm.ATTACK)) | (own == Mission.DISBANDED)
        require(fits.all(), "timers.alarm", "does not follow from armies.mission")
    expires = 0 < rules.frontier.expiry_seconds < NEVER
    for kind, possible, needed in (
        (Alarm.JOINING, rules.attendance.period_seconds > 0, state.joined < rules.players),
        (Alarm.EXPIRY, expires, state.spiral.waiting > 0),
    ):
        count = np.count_nonzero(alarm == kind)
        fits = (possible and needed) <= count <= possible
        require(fits, "timers.alarm", f"has {count} for {kind.name.lower()}")


def _check_reports(world: _LiveRows) -> None:
    reports = world.state.reports[: world.book.kept_reports]
    for side in ("attackers", "defenders"):
        fits = reports[f"{side}_lost"] <= reports[side]
        require(fits, f"reports.{side}_lost", f"is more than reports.{side}")


def _check_politics(world: _LiveRows) -> None:
    state, rules, cities = world.state, world.rules.politics, world.cities
    if not rules.present:
        return
    public, others = state.diplomacy["public"], state.diplomacy["others"]
    used, seats = others > 0, np.arange(len(others))
    require(
        ~used[:, rules.relation_rows :], "diplomacy.others", "has more than there are relations"
    )
    require(
        used | (state.diplomacy["topics"] == 0), "diplomacy.topics", "is set, though not in use"
    )
    _require_blank(
        state.relations, "relations", ~np.r_[used[:, : rules.relation_rows].ravel(), False]
    )
    out = state.shipments["leg"] != Leg.UNUSED
    _require_blank(state.shipments, "shipments", ~out)
    homes = np.flatnonzero(out) // max(1, rules.shipment_cap)
    require(world.owned[homes].all(), "shipments.leg", "is set for no player's city")
    if rules.alliance_size:
        firsts = world.players["alliance"]
        fits = (firsts >= 0) & (firsts <= seats) & (firsts[firsts] == firsts)
        require(fits, "players.alliance", "is not the first seat of an alliance")
        require(np.bincount(firsts) <= rules.alliance_size, "players.alliance", "has too many")
    else:
        _require_equal(public["leaves_second"], 0, "diplomacy.public.leaves_second", "the game")
    highest = np.zeros(len(state.players), np.int64)
    if rules.wonder != NONE:
        levels = cities["levels"][:, rules.wonder]
        np.maximum.at(highest, cities["owner"], levels)
        for seat in np.flatnonzero(highest):
            tiles = cities["tile"][(cities["owner"] == seat) & (levels == highest[seat])]
            _require_equal(
                public["wonder_tile"][seat], tiles.min(), "diplomacy.public.wonder_tile", "cities"
            )
    _require_equal(public["wonder_level"], highest[:-1], "diplomacy.public.wonder_level", "cities")


def _check_lists(
    field: str, firsts: Any, following: Table, lists: Table, *, rings: bool = False
) -> None:
    """From `firsts[i]`, `following` visits once each row whose `lists` is i, and then ends."""
    firsts, nexts, unvisited = np.asarray(firsts), following.tolist(), lists.tolist()
    whole, lengths = firsts == NONE, _sums(lists, lists != NONE, len(firsts))
    for index in np.flatnonzero(lengths).tolist():
        row, left = int(firsts[index]), int(lengths[index])
        while left and 0 <= row < len(nexts) and unvisited[row] == index:
            unvisited[row], row, left = NONE, nexts[row], left - 1
        whole[index] = not left and row == (firsts[index] if rings else NONE)
    require(whole.squeeze(), field, "begins a broken list")


def _require_equal(values: Any, expected: Any, field: str, cause: str, rows: Any = True) -> None:
    """In the rows for which `rows` is true."""
    holds = np.transpose(np.transpose(values == expected) | np.logical_not(rows))
    require(holds, field, f"does not follow from {cause}")


def _require_blank(rows: Table, table: str, unused: Table, *kept: str) -> None:
    """The engine takes a row into use without clearing it."""
    for name, column in columns(rows, table):
        if not name.removeprefix(f"{table}.").startswith(kept) and column[unused].any():
            filled = column.reshape(*unused.shape, -1).any(axis=-1)
            require(~(filled & unused), name, "is set, though not in use")


def _sums(groups: Table, values: Table, count: int) -> Table:
    """Of the values in each of `count` groups, leaving out those in NONE."""
    sums = np.zeros((count + 1, *values.shape[1:]), np.int64)
    np.add.at(sums, groups, values)
    return sums[:-1]


def _tally(kinds: Table, values: Table, count: int) -> Table:
    """By city and by building, or other kind: the sum of `values` over the city's queue."""
    sums = np.zeros((len(kinds), count), np.int64)
    np.add.at(sums, (np.arange(len(kinds))[:, None], kinds), values)
    return sums
