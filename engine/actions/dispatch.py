"""Masks, and the way from an action to its order and its effect, by the verbs' own kernels."""

from collections.abc import Callable

from ..jit.bitsets import write_bits
from ..jit.calls import call_at
from ..jit.kernels import inlined, kernel, unchecked
from ..jit.records import Array, clear
from ..jit.vectors import WORD
from ..mechanics.cities import settle
from ..state.codes import NONE, Ending, Refusal
from ..state.layout import State
from ..state.rows import Aims, CityRow, OrderRow
from ..state.rules import Action, Rules
from .addressing import is_offered
from .switches import in_turn, switch
from .table import VERBS
from .verb import FIRST_POLITICAL, VerbDefinition

WAIT = 0
ORDERED = -1  # in place of an action: the exact order that was checked and left in the seat's row


def _row_by_row(verb: int, allows: Callable[..., bool]) -> Callable[..., None]:
    @inlined
    def write(rules: Rules, city: CityRow, aims: Aims, mask: Array[int]) -> None:
        for action in range(rules.first_action[verb], rules.first_action[verb + 1]):
            mask[action] = allows(rules, city, aims, rules.actions[action])

    return write


@inlined
def _subject_alone(
    rules: Rules, city: CityRow, aims: Aims, action: Action, order: OrderRow
) -> None:
    pass


_VERBS = {code: verb for code, verb in VERBS.items() if isinstance(verb, VerbDefinition)}
_allows = switch({code: verb.allows for code, verb in _VERBS.items()})
_decode = switch({code: verb.decode or _subject_alone for code, verb in _VERBS.items()})
_check = switch({code: verb.check for code, verb in _VERBS.items()})
_apply = switch({code: verb.apply for code, verb in _VERBS.items()})
_mask = in_turn(*(one.mask or _row_by_row(int(code), one.allows) for code, one in _VERBS.items()))
_READING_AIMS = ~sum((not verb.reads_aims) << code for code, verb in _VERBS.items())


@inlined
def reads_aims(rules: Rules, action: int) -> bool:
    return _READING_AIMS >> rules.actions[action].verb & 1 == 1


@kernel
def is_legal(rules: Rules, city: CityRow, aims: Aims, action: int) -> bool:
    row = rules.actions[action]
    if row.verb >= FIRST_POLITICAL:
        return is_offered(rules, aims, action)
    return action == WAIT or bool(_allows(row.verb, (rules, city, aims, row)))


@unchecked
def write_mask(rules: Rules, city: CityRow, aims: Aims, mask: Array[int]) -> None:
    """`is_legal` for every action."""
    clear(mask)
    mask[WAIT] = True
    _mask(rules, city, aims, mask)
    first = rules.first_action[FIRST_POLITICAL]
    for word in range((rules.action_count - first + WORD - 1) // WORD):
        write_bits(mask, first + word * WORD, aims.political[word])


@kernel
def decode(rules: Rules, world: State, row: int, aims: Aims, action: int, order: OrderRow) -> None:
    """Write the order that a legal action other than WAIT stands for in the city in `row`."""
    listed = rules.actions[action]
    order.city, order.verb, order.subject, order.raid = row, listed.verb, listed.subject, False
    if listed.verb >= FIRST_POLITICAL:
        call_at(rules.politics.hooks.decode_action, (rules, world, aims, action, order))
    else:
        _decode(listed.verb, (rules, world.cities[row], aims, listed, order))


@kernel
def check_order(rules: Rules, world: State, player: int, order: OrderRow) -> int:
    """The `Refusal` of an exact order. No reason tells a player what they could not know."""
    if world.ending != Ending.NOT_YET:
        return Refusal.GAME_OVER
    if order.city == NONE or world.cities[order.city].owner != player:
        return Refusal.NOT_YOUR_CITY
    city = world.cities[order.city]
    settle(rules, world, city)
    if order.verb < FIRST_POLITICAL:
        refusal: int = _check(order.verb, (rules, world, city, order))
        return refusal
    if not rules.politics.verbs >> order.verb & 1:
        return Refusal.NOT_IN_GAME
    return call_at(rules.politics.hooks.check_political, (rules, world, city, order))


@kernel
def carry_out(rules: Rules, world: State, order: OrderRow) -> None:
    """Apply an order that was legal when its round began, to a settled city."""
    arguments = rules, world, world.cities[order.city], order
    if order.verb >= FIRST_POLITICAL:
        call_at(rules.politics.hooks.apply_political, arguments)
    else:
        _apply(order.verb, arguments)
