"""Say a word. The variant is the word. The mechanic's `words.py` has the rules."""

from collections.abc import Iterator
from typing import Annotated, Literal

from fiefdom.configs.schema.scenario import Scenario

from ...jit.bitsets import each_bit, first_bits
from ...jit.kernels import inlined, kernel
from ...mechanics.politics import alliances, words
from ...state.codes import NONE, Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..addressing import (
    addressed_rivals,
    check_addressee,
    check_known,
    offer_rows,
    owner_at,
    rivals_in,
)
from ..verb import (
    ActionTarget,
    BaseOrder,
    Place,
    PoliticalVerb,
    Stored,
    TableRow,
)

# An action's subject: a rival slot to speak to; then, to allies, these; then a rival slot as topic.
NO_TOPIC, HERE, RIVALS = range(3)


class Say(BaseOrder):
    verb: Literal["say"] = "say"
    word: Annotated[str, Stored("subject", "word")]
    to: Annotated[Place | None, Stored("tile", "place")] = None  # a city of the hearer; else allies
    about: Annotated[Place | None, Stored("wanted", "place")] = None


def rows(scenario: Scenario) -> Iterator[TableRow]:
    rivals = [ActionTarget("rival", slot) for slot in range(addressed_rivals(scenario))]
    forms: list[tuple[str, str, ActionTarget | None]]
    forms = [(f"rival{one.slot}", "", one) for one in rivals]
    if scenario.has_allies:
        forms += [("allies", "", None), ("allies", ":here", None)]
        forms += [("allies", f":rival{one.slot}", one) for one in rivals]
    for subject, (hearer, topic, target) in enumerate(forms):
        for variant, word in enumerate(scenario.game.words):
            yield TableRow(f"say:{hearer}:{word}{topic}", Verb.SAY, subject, variant, target)


@inlined
def offer_all(rules: Rules, world: State, city: CityRow, aims: Aims) -> None:
    count, rivals = rules.politics.word_count, rules.politics.addressed_rivals
    every = first_bits(count)
    to_allies = every * alliances.has_allies(world, city.owner)
    offer_rows(rules, aims, Verb.SAY, rivals * count, to_allies | to_allies << count)
    for slot in each_bit(rivals_in(rules, aims)):
        offer_rows(rules, aims, Verb.SAY, slot * count, every)
        offer_rows(rules, aims, Verb.SAY, (rivals + RIVALS + slot) * count, to_allies)


@kernel
def decode(rules: Rules, world: State, aims: Aims, action: Action, order: OrderRow) -> None:
    topic = action.subject - rules.politics.addressed_rivals
    order.subject, order.tile, order.wanted = action.variant, NONE, NONE
    if topic < NO_TOPIC:
        order.tile = aims.tiles.targets[action.subject]
    elif topic == HERE:
        order.wanted = world.cities[order.city].tile
    elif topic >= RIVALS:
        order.wanted = aims.tiles.targets[topic - RIVALS]


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    if order.wanted != NONE and check_known(rules, world, city, order.wanted) != Refusal.NONE:
        return Refusal.NO_KNOWN_TARGET
    if order.tile != NONE:
        return check_addressee(rules, world, city, order.tile)
    return Refusal.NONE if alliances.has_allies(world, city.owner) else Refusal.NO_ALLIES


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    hearer = NONE if order.tile == NONE else owner_at(rules, world, order.tile)
    words.say(rules, world, city, order.subject, hearer, order.wanted)


JOURNAL = {
    Happening.SAID: "{player} at {place} says {word} to {other_player}{about}",
    Happening.TOLD_ALLIES: "{player} at {place} says {word} to their allies{about}",
}
DEFINITION = PoliticalVerb(Say, "words", rows, offer_all, decode, check, apply, JOURNAL)
