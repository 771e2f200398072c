"""The bot itself: troops move first, since that costs nothing; then the city spends.

Its three presets beat each other in a ring: rusher, boomer, turtle, rusher.
"""

from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.round.controllers import Controller
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..facts import Percent
from ..scripted import ScriptedBot
from .growth import spend
from .settings import RuleParameters, RulePlayer, prepare_rule
from .war import manoeuvre


@entry
def play_rule(rules: Rules, view: ViewRow, controller: Controller, bot: RulePlayer) -> int:
    action = manoeuvre(rules, view, bot, controller)
    return action if action != NONE else spend(rules, view, bot)


class RuleBot(ScriptedBot):
    """Fibich's rule-directed player: keeps each city to set ratios, and attacks the weak."""

    Parameters = RuleParameters
    play, prepare = play_rule, prepare_rule


class RusherParameters(RuleParameters):
    default_shares = (
        {"military": 60, "buildings": 40},
        {"offensive": 95, "defensive": 5},
        {"production": 60, "walls": 1, "construction": 17, "recruitment": 22},
    )
    aggressiveness: Percent = 70
    urge: Percent = 20


class BoomerParameters(RuleParameters):
    default_shares = (
        {"military": 20, "buildings": 80},
        {"offensive": 65, "defensive": 35},
        {"production": 60, "walls": 1, "construction": 17, "recruitment": 22},
    )
    aggressiveness: Percent = 25
    urge: Percent = 80


class TurtleParameters(RuleParameters):
    default_shares = (
        {"military": 45, "buildings": 55},
        {"offensive": 35, "defensive": 65},
        {"production": 43, "walls": 30, "construction": 12, "recruitment": 15},
    )
    aggressiveness: Percent = 20
    urge: Percent = 20


class Rusher(RuleBot):
    """`rule` with an early army of attackers. Beats `boomer`, and loses to `turtle`."""

    Parameters = RusherParameters


class Boomer(RuleBot):
    """`rule` with few troops and many cities. Beats `turtle`, and loses to `rusher`."""

    Parameters = BoomerParameters


class Turtle(RuleBot):
    """`rule` with walls and defenders. Beats `rusher`, and loses to `boomer`."""

    Parameters = TurtleParameters
