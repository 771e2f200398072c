"""The bot itself. It keeps no memory: the view has its dealings with the others.

Answers come first, then marches, then spending. A turn that would be a wait goes to politics.
"""

from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.round.controllers import Controller
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..scripted import ScriptedBot
from ..veteran.estimates import Outlook, assess_city, new_outlook
from ..veteran.spending import spend
from .campaigns import move_troops, raise_siege
from .diplomacy import answer, court, talk
from .economy import serve_wonder, trade
from .settings import Diplomat, DiplomatParameters, prepare_diplomat
from .situation import Footing, new_footing, size_up_footing


@entry
def play_diplomat(rules: Rules, view: ViewRow, controller: Controller, bot: Diplomat) -> int:
    outlook, footing = new_outlook(rules), new_footing()
    assess_city(rules, view, bot.veteran, controller.stream, outlook)
    size_up_footing(rules, view, bot, footing)
    action = answer(rules, view, bot, footing)
    if action == NONE:
        action = court(rules, view, bot, controller.stream)
    if action == NONE:
        action = move_troops(rules, view, bot, footing, outlook)
    if action == NONE:
        action = _spend(rules, view, bot, footing, outlook, controller.stream)
    if action <= WAIT and rules.politics.word_count:
        action = talk(rules, view, bot, footing, controller.stream)
    return max(WAIT, action)


class DiplomatBot(ScriptedBot):
    """A veteran that allies, trades, feeds its alliance's wonder and gangs up on the leader."""

    Parameters = DiplomatParameters
    wants_details = True
    play, prepare = play_diplomat, prepare_diplomat


@kernel
def _spend(
    rules: Rules, view: ViewRow, bot: Diplomat, footing: Footing, outlook: Outlook, stream: int
) -> int:
    action = NONE
    if footing.menace != NONE and not footing.wonder_here and not view.city_threat.count:
        action = raise_siege(rules, view, bot, outlook)
    if action == NONE:
        action = serve_wonder(rules, view, bot, footing, outlook, stream)
    if action == NONE:
        action = spend(rules, view, bot.veteran, outlook)
    if action <= WAIT or rules.actions[action].verb == Verb.EXCHANGE:
        sale = trade(rules, view)
        return action if sale == NONE else sale
    return action
