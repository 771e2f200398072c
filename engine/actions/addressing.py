"""What the political verbs share: the slots that they aim at, and marking their legal actions."""

from fiefdom.configs.limits import MAX_SLOTS
from fiefdom.configs.schema.scenario import Scenario

from ..jit.bitsets import first_bits
from ..jit.kernels import inlined, kernel
from ..jit.vectors import WORD, bits, vector
from ..mechanics.fog import knows
from ..state.codes import NONE, Refusal
from ..state.layout import State
from ..state.rows import Aims, CityRow
from ..state.rules import Rules
from ..state.tiles import city_at
from .verb import FIRST_POLITICAL


def addressed_rivals(scenario: Scenario) -> int:
    """Political actions aim only at this many of the rival slots."""
    return min(scenario.slots.rivals, MAX_SLOTS)


@inlined
def rivals_in(rules: Rules, aims: Aims) -> int:
    """A bit for each of those that holds a city."""
    return bits(vector(aims.tiles.targets) != NONE) & first_bits(rules.politics.addressed_rivals)


@inlined
def offer_rows(rules: Rules, aims: Aims, verb: int, row: int, legal: int) -> None:
    """Mark some of a verb's actions as legal. `legal` has up to 31 bits, from its `row`th on."""
    first = rules.first_action[verb] - rules.first_action[FIRST_POLITICAL] + row
    word, wanted = first // WORD, legal << first % WORD
    aims.political[word] |= wanted & first_bits(WORD)
    if wanted >> WORD:
        aims.political[word + 1] |= wanted >> WORD


@inlined
def is_offered(rules: Rules, aims: Aims, action: int) -> bool:
    bit = action - rules.first_action[FIRST_POLITICAL]
    return aims.political[bit // WORD] & 1 << bit % WORD != 0


@inlined
def owner_at(rules: Rules, world: State, tile: int) -> int:
    """Of the city on a tile that has one."""
    return world.cities[city_at(rules, world, tile)].owner


@kernel
def check_known(rules: Rules, world: State, city: CityRow, tile: int) -> Refusal:
    row = city_at(rules, world, tile)
    known = row != NONE and knows(rules, world, city.owner, row)
    return Refusal.NONE if known else Refusal.NO_KNOWN_TARGET


@kernel
def check_addressee(rules: Rules, world: State, city: CityRow, tile: int) -> Refusal:
    """Say why `tile` does not name another player, for the owner of `city`."""
    if check_known(rules, world, city, tile) != Refusal.NONE:
        return Refusal.NO_KNOWN_TARGET
    if owner_at(rules, world, tile) == NONE:
        return Refusal.NOT_A_PLAYER
    return Refusal.OWN_CITY if owner_at(rules, world, tile) == city.owner else Refusal.NONE
