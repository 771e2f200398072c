"""Python's side of a growing map: filling in its rules, and saying why it has closed."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fiefdom.configs.schema.frontier import Frontier
from fiefdom.configs.schema.scenario import Scenario

from ..state.layout import State
from ..state.rules import NEVER
from ..state.terrain import VOID
from ..state.tiles import place_of

PARTS = 10**9  # a landmark's chance is kept as so many of these


def encode_frontier(record: Any, frontier: Frontier, scenario: Scenario) -> None:
    """Fill in `Rules.frontier`."""
    steps = scenario.step_seconds
    kinds = {name: kind for kind, name in enumerate(scenario.game.terrain, VOID + 1)}
    record.zone_radius, record.homeland_radius = frontier.zone_radius, frontier.homeland_radius
    record.expiry_seconds = frontier.expiry_steps * steps if frontier.expiry_steps else NEVER
    _encode_mix(record.neutral, frontier.neutral, kinds)
    _encode_mix(record.barriers, frontier.barriers, kinds)
    chances = {name: int(chance * PARTS) for name, chance in frontier.landmarks.items()}
    record.landmarks.weights[VOID] = max(0, PARTS - sum(chances.values()))
    _encode_mix(record.landmarks, chances, kinds)
    radius, sides = frontier.homeland_radius, 6 if scenario.map.tiles == "hex" else 8
    for row, nation in zip(record.homelands, scenario.game.nations, strict=False):
        homeland = frontier.homelands[nation]
        row.capital = kinds[homeland.capital]
        tiles = _share_out(sides * radius * (radius + 1) // 2, homeland.terrain)
        _encode_mix(row.tiles, tiles, kinds)


def zone_rows(scenario: Scenario) -> int:
    """The length of a world's table of zones. See `zone_row`."""
    if scenario.frontier is None:
        return 0
    return (scenario.map_size // (scenario.frontier.zone_radius + 1) + 1) ** 2


def why_closed(scenario: Scenario, world: State) -> str | None:
    """When, where and why the map closed, if it is one that grows and it has."""
    frontier, spiral = scenario.frontier, world.spiral
    if frontier is None or spiral.places:
        return None
    cause = (
        f"went unused for frontier.expiry_steps ({frontier.expiry_steps}) and became a barrier"
        if spiral.expired
        else "was taken, and beyond it lie only barriers and the edge that map_size sets"
    )
    return (
        f"the map closed at second {spiral.closed_second:,}: its last place, "
        f"at {place_of(int(spiral.last_place))}, {cause}"
    )


def _encode_mix(mix: Any, weights: Mapping[str, int], kinds: Mapping[str, int]) -> None:
    for name, weight in weights.items():
        mix.weights[kinds[name]] = weight
    mix.total = mix.weights.sum()


def _share_out(tiles: int, weights: Mapping[str, int]) -> dict[str, int]:
    """Whole numbers that come to `tiles`, each less than 1 from its share."""
    ends = np.round(np.cumsum([0, *weights.values()]) * tiles / sum(weights.values()))
    return dict(zip(weights, np.diff(ends).astype(int).tolist(), strict=True))
