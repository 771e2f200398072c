"""Reading a replay's scenario. It is only a record, which may be of another version.

So whatever is read from it has a default.
"""

import math
from collections.abc import Mapping
from typing import Any


def read(entry: Mapping[str, Any], path: str, default: Any) -> Any:
    """The value under a dotted path, if it is of the default's type."""
    key, _, rest = path.partition(".")
    if rest:
        return read(read(entry, key, {}), rest, default)
    value = entry.get(key)
    usable = type(value) is type(default) and (type(value) is not float or math.isfinite(value))
    return value if usable else default


def wonder_levels(scenario: Mapping[str, Any]) -> int:
    """Those of a finished wonder, or 0 in a game that has none."""
    buildings, name = (
        read(scenario, "game.buildings", {}),
        read(scenario, "game.wonder.building", ""),
    )
    return int(read(read(buildings, name, {}), "max_level", 0))
