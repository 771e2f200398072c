"""Three presets of `rule` that beat each other in a ring: rusher, boomer, turtle, rusher."""

from .bot import RuleBot
from .doctrine import Percent, RuleParameters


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
