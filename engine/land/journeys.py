"""How long a march would take, as far as a view tells."""

from fiefdom.engine.kernels import kernel
from fiefdom.engine.marches import travel_seconds
from fiefdom.engine.rules import Rules, Troops
from fiefdom.engine.view import View


@kernel
def march_seconds(rules: Rules, view: View, troops: Troops, start: int, end: int) -> int:
    """From the city in hand to a tile in one of its slots, or from a threat's source to its aim."""
    return travel_seconds(rules, view.city.technologies, troops, start, end)
