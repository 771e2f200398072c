"""The verbs, and the action table that they give a scenario."""

from importlib import import_module
from itertools import zip_longest
from typing import get_args

from fiefdom.configs.schema.scenario import Scenario

from ..state.codes import Verb
from .verb import PoliticalVerb, TableRow, VerbDefinition
from .verbs import Order

_ORDERS = get_args(Order)
for _verb, _order in zip_longest(list(Verb)[1:], _ORDERS):
    _names = _order and {_order.__name__.lower(), _order.model_fields["verb"].default}
    if _verb is None or _names != {_verb.name.lower()}:
        raise ImportError(
            f"{_verb!r} does not go with {_order}: `Order` must list a class for each `Verb` after "
            "WAIT, in the same order, with that name as its own and as its `verb`"
        )
VERBS: dict[Verb, VerbDefinition | PoliticalVerb] = {
    Verb(code): import_module(order.__module__).DEFINITION for code, order in enumerate(_ORDERS, 1)
}


def action_table(scenario: Scenario) -> list[TableRow]:
    """Its rows depend on a game's names and structure, and not on the game's numbers."""
    rows = (row for verb in VERBS.values() for row in verb.rows(scenario))
    return [TableRow("wait", Verb.WAIT), *rows]
