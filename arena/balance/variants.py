"""The settings that are compared, and the games that each of them is tried in."""

import json
import math
from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement, cycle, islice, product
from typing import Any

from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import ScenarioLike, load_scenario
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.state.seeds import Purpose, derive_seed
from fiefdom.envs.sides import by_seat, count_sides

from ..games import LineUp, as_list, finite_rulebook

MAX_VARIANTS = 32

Pairing = tuple[int, int]  # two agents, by index. An agent against itself is a mirror.


def settings_of(vary: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Every combination of the values. The first has each key's first."""
    if not isinstance(vary, Mapping):
        raise InputError(f'vary is a mapping, as in {{"map_size": [15, 21]}}, not {vary!r:.60}')
    for key, values in vary.items():
        if isinstance(values, str) or not isinstance(values, Sequence) or not values:
            raise InputError(f"vary: {key} needs a list of one or more values, not {values!r:.60}")
    if (count := math.prod(map(len, vary.values()))) > MAX_VARIANTS:
        raise InputError(f"vary: that makes {count:,} settings, and the limit is {MAX_VARIANTS}")
    return [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]


def label_of(settings: Mapping[str, Any]) -> str:
    """The settings as `--set` would take them."""
    values = (json.dumps(value, default=str, ensure_ascii=False) for value in settings.values())
    return " ".join(map("{}={}".format, settings, values)).replace('"', "")


def load_variant(scenario: ScenarioLike, overrides: Overrides) -> Scenario:
    """The scenario with `overrides`, among which `nations` may be too few: they then repeat."""
    if overrides.get("nations") is None:
        return finite_rulebook(scenario, overrides).scenario
    unpinned = finite_rulebook(scenario, {**overrides, "nations": None}).scenario
    nations = as_list(overrides["nations"])
    pinned = list(islice(cycle(nations), max(unpinned.players, len(nations))))
    return load_scenario(unpinned, {"nations": pinned})


def pairings_of(agents: int, seats: int) -> list[Pairing]:
    pairings = combinations_with_replacement(range(agents), 2)
    return [(one, other) for one, other in pairings if seats > 1 or one == other]


def line_ups_of(pairing: Pairing, scenario: Scenario, deals: int, seed: int) -> list[LineUp]:
    """Two games for each deal. The agents take alternate sides of a map, and then change places.

    In a mirror that would be the same game twice, so its second game has a map of its own. No seed
    depends on the scenario, which pairs the games of one setting with those of another.
    """
    mirror, sides = pairing[0] == pairing[1], range(count_sides(scenario))
    return [
        LineUp(
            derive_seed(Purpose.EVALUATION, seed, *pairing, deal, turn * mirror),
            by_seat(scenario, [pairing[(side + turn) % 2] for side in sides]),
        )
        for deal in range(deals)
        for turn in range(2)
    ]
