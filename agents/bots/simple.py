"""The bot that does nothing, and Fibich's random player (section 3.9.1).

Of its five routines (upgrade, found, train, attack, and support a friendly city that is under
attack) the random player draws one that is possible, and then one of that routine's legal actions.
Research is a sixth, in games that have it.
"""

from fiefdom.engine.actions.dispatch import WAIT, is_legal
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.round.controllers import Controller
from fiefdom.engine.state.chance import noise
from fiefdom.engine.state.codes import Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from .scripted import NoSettings, ScriptedBot

ROUTINES = tuple(
    map(int, (Verb.UPGRADE, Verb.FOUND, Verb.TRAIN, Verb.ATTACK, Verb.SUPPORT, Verb.RESEARCH))
)


@entry
def play_idle(rules: Rules, view: ViewRow, controller: Controller, settings: NoSettings) -> int:
    return WAIT


class IdleBot(ScriptedBot):
    """Always waits."""

    play = play_idle


@entry
def play_random(rules: Rules, view: ViewRow, controller: Controller, settings: NoSettings) -> int:
    key = noise(noise(controller.stream, view.second), view.city.tile)
    chosen, possible = WAIT, 0
    for verb in ROUTINES:
        action = _draw_action(rules, view, verb, key)
        if action != WAIT:
            possible += 1
            if noise(key, rules.action_count + verb) % possible == 0:
                chosen = action
    return chosen


class RandomBot(ScriptedBot):
    """Fibich's random player: upgrades, founds, trains, attacks and supports at random."""

    play = play_random


@kernel
def _draw_action(rules: Rules, view: ViewRow, verb: int, key: int) -> int:
    """One of the verb's legal actions, each as likely as another, or WAIT."""
    chosen, best = WAIT, -1
    for action in range(rules.first_action[verb], rules.first_action[verb + 1]):
        if verb == Verb.SUPPORT and view.own[rules.actions[action].subject].threat.count == 0:
            continue
        if is_legal(rules, view.city, view.aims, action) and noise(key, action) > best:
            chosen, best = action, noise(key, action)
    return chosen
