"""The verbs, and the action table that they give a scenario."""

from importlib import import_module
from typing import get_args

from fiefdom.configs.schema.scenario import Scenario

from ..state.codes import Verb
from .verb import TableRow, VerbDefinition
from .verbs import Order

VERBS: dict[Verb, VerbDefinition] = {
    Verb[order.__name__.upper()]: import_module(order.__module__).DEFINITION
    for order in get_args(Order)
}
if list(VERBS) != list(Verb)[1:]:
    raise ImportError("`Order` must list a class for each `Verb` after WAIT, in the same order")


def action_table(scenario: Scenario) -> list[TableRow]:
    """Its rows depend on a game's names and structure, and not on the game's numbers."""
    rows = (row for verb in VERBS.values() for row in verb.rows(scenario))
    return [TableRow("wait", Verb.WAIT), *rows]
