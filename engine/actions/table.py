"""The action table that a scenario implies: each action's name, and what it aims at."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from fiefdom.configs.schema.game import Game
from fiefdom.configs.schema.scenario import Scenario

from ..state.codes import Verb


class ActionTarget(NamedTuple):
    """A slot of a feature group."""

    group: str
    slot: int


class TableRow(NamedTuple):
    name: str
    verb: Verb
    subject: int = 0  # the building, unit, technology, slot, or resource given
    variant: int = 0  # the training amount, army preset, or resource received
    target: ActionTarget | None = None


def trainable_units(game: Game) -> list[str]:
    trained = {unit for nation in game.nations for unit in game.units_of(nation)}
    return [unit for unit in game.units if unit in trained]


def event_slots(scenario: Scenario) -> int:
    return scenario.slots.events if scenario.game.events else 0


def ally_slots(scenario: Scenario) -> int:
    return scenario.slots.allies if scenario.teams else 0


def action_table(scenario: Scenario) -> list[TableRow]:
    """Its rows depend on a game's names and structure, and not on the game's numbers."""
    technologies = enumerate(scenario.game.technologies)
    research = [TableRow(f"research:{name}", Verb.RESEARCH, index) for index, name in technologies]
    return [TableRow("wait", Verb.WAIT), *_at_home(scenario.game), *_abroad(scenario), *research]


def _at_home(game: Game) -> Iterator[TableRow]:
    for verb in (Verb.UPGRADE, Verb.DOWNGRADE):
        for index, building in enumerate(game.buildings):
            yield TableRow(f"{verb.name.lower()}:{building}", verb, index)
    for unit in trainable_units(game):
        index = list(game.units).index(unit)
        for variant, amount in enumerate(game.train_amounts):
            yield TableRow(f"train:{unit}:{amount}", Verb.TRAIN, index, variant)
    if any(building.exchange is not None for building in game.buildings.values()):
        for (index, given), (variant, wanted) in permutations(enumerate(game.resources), 2):
            yield TableRow(f"exchange:{given}:{wanted}", Verb.EXCHANGE, index, variant)


def _abroad(scenario: Scenario) -> Iterator[TableRow]:
    def slots(group: str, count: int) -> list[ActionTarget]:
        return [ActionTarget(group, slot) for slot in range(count)]

    def aimed(verb: Verb, index: int, target: ActionTarget) -> TableRow:
        name = f"{verb.name.lower()}:{target.group}{target.slot}"
        return TableRow(name, verb, index, target=target)

    game, counts = scenario.game, scenario.slots
    hostile = slots("rival", counts.rivals) + slots("event", event_slots(scenario))
    friendly = slots("own", counts.own) + slots("ally", ally_slots(scenario))
    friendly = friendly if game.caps.supports else []
    for verb, targets in ((Verb.ATTACK, hostile), (Verb.SUPPORT, friendly)):
        for index, target in enumerate(targets):
            row = aimed(verb, index, target)
            for variant, (name, army) in enumerate(game.armies.items()):
                if verb.name.lower() in army.orders:
                    yield row._replace(name=f"{row.name}:{name}", variant=variant)
    for index, target in enumerate(slots("support", game.caps.supports)):
        yield aimed(Verb.RECALL, index, target)
    for index, target in enumerate(slots("site", counts.sites)):
        yield aimed(Verb.FOUND, index, target)
