"""Making the scenario of a lasting world from any other."""

import math
from typing import Any, NamedTuple

from fiefdom.configs.errors import InputError
from fiefdom.configs.limits import MAX_PLAYERS
from fiefdom.configs.loader import load_scenario
from fiefdom.configs.schema.scenario import Scenario

DAY = 86_400
MAX_DAYS = 10_000


class WorldTerms(NamedTuple):
    """What is fixed when a world is founded, beside its scenario. None is the default."""

    seats: int | None = None
    bots: int | None = None  # at the start
    days: float | None = None  # of the game's, after which it ends
    seed: int | None = None


def lasting_scenario(scenario: Scenario, terms: WorldTerms) -> Scenario:
    """Only bots begin it, and nobody joins or stops by itself. Its map grows with its seats."""
    seats = scenario.players if terms.seats is None else terms.seats
    bots = max(1, seats // 4) if terms.bots is None else terms.bots
    if not 2 <= seats <= MAX_PLAYERS:
        raise InputError(f"a world has 2 to {MAX_PLAYERS:,} seats, not {seats:,}")
    if not 1 <= bots <= seats:
        raise InputError(
            f"a world of {seats:,} seats starts with 1 to {seats:,} bots, not {bots:,}"
        )
    if terms.days is not None and not 0 < terms.days <= MAX_DAYS:
        raise InputError(f"a world lasts over 0 and up to {MAX_DAYS:,} days, not {terms.days:g}")
    if scenario.goal:
        raise InputError(f"{scenario.name} is a drill, for one player: use `fiefdom play`")
    if scenario.teams and seats != scenario.players:
        raise InputError(f"the teams of {scenario.name} fix its seats; leave --seats out")
    steps = terms.days and math.ceil(terms.days * DAY / scenario.step_seconds)
    changes: dict[str, Any] = {
        "name": scenario.name,
        "players": seats,
        "joining": {"at_start": bots},
        "ending": scenario.ending.model_dump() | {"steps": steps},
        "placement": scenario.placement.model_dump() | {"kind": "rings"},
        **dict.fromkeys(("inactivity", "nations")),
    }
    if out := scenario.ending.players_out:
        changes["ending"]["players_out"] = max(1, out * seats // scenario.players)
    if scenario.frontier:  # or the map would close while it waits for people
        changes["frontier"] = scenario.frontier.model_dump() | {"expiry_steps": None}
    if seats > scenario.players and scenario.map.drawing is None:
        block, growth = scenario.placement.block_size, math.sqrt(seats / scenario.players)
        per_block = math.ceil(math.sqrt(seats / scenario.placement.cities_per_block))
        across = max(math.ceil(scenario.map_size * growth / block), per_block)
        changes["map_size"] = block * (across | 1)
    return load_scenario(scenario.model_dump() | changes)
