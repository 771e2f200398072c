"""The bot itself: the strategy level, then the decision maker of the current town.

It accepts an invitation or moves troops first, since those cost nothing. Then each module that is
switched on proposes what to spend on, and the most urgent proposal is served.
"""

from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.round.controllers import Controller, remembered
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..invitations import accept_strongest
from ..rule.war import recall, support
from ..scripted import ScriptedBot
from .attack import keep_a_goal, pursue_goal
from .recruitment import propose_army, propose_defenders
from .settings import Npc, NpcParameters, prepare_npc
from .spending import RESEARCH, choose, propose, propose_buildings, propose_town
from .state import Memory, Situation, Strategy, Town, new_situation, size_up_town, town_in_hand
from .strategy import charge, count_raid, propose_blitz, review

my_memory = remembered(Memory)

# In hours from nine in the morning. Each time is up to two hours later, drawn for each night.
BEDTIME, RISING, LEEWAY, DAY = 13, 22, 2, 24


@entry
def play_npc(rules: Rules, view: ViewRow, controller: Controller, bot: Npc) -> int:
    memory, now = my_memory(rules, controller), new_situation(rules)
    town = town_in_hand(rules, view, memory)
    if bot.params.sleep and is_asleep(controller.stream, view.second, bot.params.day_seconds):
        return WAIT
    now.key = noise(controller.stream, view.city.tile)
    size_up_town(rules, view, bot, now)
    count_raid(rules, view, bot, memory)
    review(rules, view, bot, now, memory, town)
    keep_a_goal(rules, view, bot, now, town)
    action = accept_strongest(rules, view)
    if action == NONE:
        action = _march(rules, view, bot, now, town)
    if action != NONE:
        return action
    _gather_proposals(rules, view, bot, now, memory, town)
    return choose(rules, view, bot, now, town)


class NpcBot(ScriptedBot):
    """Engel's human-like player: offensive and defensive towns that set goals and adapt."""

    Parameters = NpcParameters
    Memory = Memory
    play, prepare = play_npc, prepare_npc


@kernel
def _march(rules: Rules, view: ViewRow, bot: Npc, now: Situation, town: Town) -> int:
    action = recall(rules, view)
    if action != NONE:
        return action
    if town.strategy == Strategy.BLITZ:
        return charge(rules, view, bot)
    if town.strategy == Strategy.OFFENSIVE:
        return pursue_goal(rules, view, bot, now, town)
    helps = bot.params.support and view.city_threat.count == 0
    return support(rules, view, bot.facts) if helps else NONE


@kernel
def _gather_proposals(
    rules: Rules, view: ViewRow, bot: Npc, now: Situation, memory: Memory, town: Town
) -> None:
    if bot.params.construction:
        propose_buildings(rules, view, bot, now, town)
    if bot.params.research and rules.technology_count:
        propose(now, Verb.RESEARCH, 0, 1, RESEARCH)
    if bot.params.founding:
        propose_town(rules, view, now, town)
    if bot.params.recruitment and town.strategy == Strategy.BLITZ:
        propose_blitz(rules, view, bot, now)
    elif bot.params.recruitment:
        propose_defenders(rules, view, bot, now, memory, town)
        propose_army(rules, view, bot, now, town)


@kernel
def is_asleep(stream: int, second: int, day_seconds: int) -> bool:
    """The daily rhythm (Engel's section 6.3.5). A game begins at nine in the morning."""
    night, hour = noise(stream, second // day_seconds), DAY * (second % day_seconds) / day_seconds
    bedtime = BEDTIME + LEEWAY * noise(night, 0) / NOISE_RANGE
    return bedtime <= hour < RISING + LEEWAY * noise(night, 1) / NOISE_RANGE
