"""The bot itself: the strategy level, then the decision maker of the town in hand.

Troops move first, since that costs nothing. Then each module that is switched on says what it
wishes to spend on, and the most urgent wish is served.
"""

from typing import Any

from numpy.typing import NDArray

from fiefdom.engine.actions.masks import WAIT
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.round.controllers import Controller, Routine, remembered
from fiefdom.engine.state.chance import noise
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import SleepRequest
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.tables.rulebook import Rulebook
from fiefdom.engine.view.build import ViewRow

from ..rule.war import recall, support
from ..scripted import ScriptedBot
from .attack import keep_a_goal, pursue_goal
from .blitz import charge, wish_for_a_blitz
from .character import Character, NpcParameters, make_character
from .construction import wish_for_a_town, wish_for_buildings, wish_for_research
from .desires import Desires, choose, new_desires
from .memory import Memory, Strategy, Town, town_in_hand
from .recruitment import wish_for_an_army, wish_for_defenders
from .rhythm import is_asleep
from .situation import Situation, new_situation, size_up_town
from .strategy import count_raid, review

my_memory = remembered(Memory)


class NpcBot(ScriptedBot):
    """Engel's human-like player: offensive and defensive towns that set goals and adapt."""

    Parameters = NpcParameters
    Memory = Memory
    may_sleep = False

    def routine(self, book: Rulebook) -> tuple[Routine, NDArray[Any]]:
        return play_npc, make_character(book, self.parameters)


@entry
def play_npc(rules: Rules, view: ViewRow, controller: Controller, character: Character) -> int:
    memory, now, desires = my_memory(controller), new_situation(), new_desires()
    town = town_in_hand(rules, view, memory)
    if character.sleep and is_asleep(controller.stream, view.second, character.day_seconds):
        return WAIT
    now.key = noise(controller.stream, view.city.tile)
    size_up_town(rules, view, character, now)
    count_raid(rules, view, character, memory)
    review(rules, view, character, now, memory, town)
    keep_a_goal(rules, view, character, now, town)
    action = _march(rules, view, character, now, town, controller.sleep)
    if action != NONE:
        return action
    _gather(rules, view, character, now, memory, town, desires)
    return choose(rules, view, character, now, town, desires, controller.sleep)


@kernel
def _march(
    rules: Rules,
    view: ViewRow,
    character: Character,
    now: Situation,
    town: Town,
    sleep: SleepRequest,
) -> int:
    action = recall(rules, view, sleep)
    if action != NONE:
        return action
    if town.strategy == Strategy.BLITZ:
        return charge(rules, view, character)
    if town.strategy == Strategy.OFFENSIVE:
        return pursue_goal(rules, view, character, now, town)
    helps = character.support and view.city_threat.count == 0
    return support(rules, view, character.doctrine) if helps else NONE


@kernel
def _gather(
    rules: Rules,
    view: ViewRow,
    character: Character,
    now: Situation,
    memory: Memory,
    town: Town,
    desires: Desires,
) -> None:
    if character.construction:
        wish_for_buildings(rules, view, character, now, town, desires)
    if character.research:
        wish_for_research(rules, desires)
    if character.founding:
        wish_for_a_town(rules, view, now, town, desires)
    if character.recruitment and town.strategy == Strategy.BLITZ:
        wish_for_a_blitz(rules, view, character, now, desires)
    elif character.recruitment:
        wish_for_defenders(rules, view, character, now, memory, town, desires)
        wish_for_an_army(rules, view, character, now, town, desires)
