"""The entries through which `dispatch.py` and the aims reach the political verbs."""

from ..jit.kernels import entry, unchecked
from ..jit.records import clear
from ..state.codes import NONE
from ..state.layout import State
from ..state.rows import Aims, CityRow, OrderRow
from ..state.rules import Rules
from .addressing import owner_at
from .switches import in_turn, switch
from .table import VERBS
from .verb import FIRST_POLITICAL, PoliticalVerb

_VERBS = {code: verb for code, verb in VERBS.items() if isinstance(verb, PoliticalVerb)}
_offer = switch({code: verb.offer for code, verb in _VERBS.items()})
_offer_all = in_turn(*(verb.offer for verb in _VERBS.values()))
_decode = switch({code: verb.decode for code, verb in _VERBS.items()})
_check = switch({code: verb.check for code, verb in _VERBS.items()})
_apply = switch({code: verb.apply for code, verb in _VERBS.items()})


@entry
def offer_actions(rules: Rules, world: State, city: CityRow, aims: Aims, verb: int) -> None:
    """Of one verb, or of all if that is NONE, for the current city, whose slots are filled."""
    _complete_aims(rules, world, city, aims, verb)


@unchecked
def _complete_aims(rules: Rules, world: State, city: CityRow, aims: Aims, verb: int) -> None:
    clear(aims.political)
    if verb == NONE:
        _offer_all(rules, world, city, aims)
    elif verb >= FIRST_POLITICAL:
        _offer(verb, (rules, world, city, aims))
    aims.protected = 0
    for slot in range(rules.rival_slots if rules.politics.protection_seconds else 0):
        if aims.tiles.targets[slot] != NONE:
            public = world.diplomacy[owner_at(rules, world, aims.tiles.targets[slot])].public
            aims.protected |= int(public.protected_second > world.second) << slot


@entry
def decode_action(rules: Rules, world: State, aims: Aims, action: int, order: OrderRow) -> None:
    _decode(order.verb, (rules, world, aims, rules.actions[action], order))


@entry
def check_political(rules: Rules, world: State, city: CityRow, order: OrderRow) -> int:
    refusal: int = _check(order.verb, (rules, world, city, order))
    return refusal


@entry
def apply_political(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    _apply(order.verb, (rules, world, city, order))
