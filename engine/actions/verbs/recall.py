"""Call home support that has arrived. The subject is its slot in its home city."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from fiefdom.configs.limits import MAX_SUPPORTS
from fiefdom.configs.schema.base import Whole
from fiefdom.configs.schema.scenario import Scenario

from ...jit.kernels import inlined, kernel
from ...mechanics.war.armies import unstation
from ...mechanics.war.marches import head_home
from ...state.codes import Mission, Refusal, Verb
from ...state.layout import State
from ...state.rows import FIRST_SUPPORT, Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..verb import BaseOrder, Stored, TableRow, VerbDefinition, slot_rows


class Recall(BaseOrder):
    verb: Literal["recall"] = "recall"
    support: Annotated[Whole, Field(ge=0, lt=MAX_SUPPORTS), Stored("subject")]


def rows(scenario: Scenario) -> Iterator[TableRow]:
    return slot_rows(Verb.RECALL, support=scenario.game.caps.supports)


@inlined
def allows(rules: Rules, city: CityRow, aims: Aims, action: Action) -> bool:
    return city.missions[FIRST_SUPPORT + action.subject] == Mission.STATIONED


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    stationed = city.missions[FIRST_SUPPORT + order.subject] == Mission.STATIONED
    return Refusal.NONE if stationed else Refusal.NOT_STATIONED


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    row = city.links.armies[FIRST_SUPPORT + order.subject]
    unstation(world, row)
    head_home(rules, world, row)
    world.players[city.owner].counters.recalls += 1


DEFINITION = VerbDefinition(Recall, rows, allows, check, apply)
