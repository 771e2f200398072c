"""The timers of politics."""

from ...jit.kernels import entry
from ...state.codes import Alarm
from ...state.layout import State
from ...state.rules import Rules
from .alliances import end_notice
from .shipments import end_leg


@entry
def ring_political(rules: Rules, world: State, alarm: int, subject: int) -> None:
    if alarm == Alarm.PARTING:
        end_notice(rules, world, subject)
    else:
        end_leg(rules, world, subject)
