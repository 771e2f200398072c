"""Which units and slots a scenario's actions and features are about."""

from fiefdom.configs.schema.game import Game
from fiefdom.configs.schema.scenario import Scenario


def trainable_units(game: Game) -> list[str]:
    trained = {unit for nation in game.nations for unit in game.units_of(nation)}
    return [unit for unit in game.units if unit in trained]


def event_slots(scenario: Scenario) -> int:
    return scenario.slots.events if scenario.game.events else 0


def ally_slots(scenario: Scenario) -> int:
    return scenario.slots.allies if scenario.has_allies else 0
