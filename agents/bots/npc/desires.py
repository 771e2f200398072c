"""What a town's modules wish to spend on, and the ranking of those wishes.

Engel shuffles them. Here each has an urgency, where 1 is that of the next rise in production, and
a whim shifts it. The town works towards the most urgent that it can, and saves up for it while its
patience lasts. Whims change only once it has spent, so cheap wishes do not starve dear ones.
"""

from typing import Annotated

from fiefdom.configs.limits import MAX_BUILDINGS, MAX_UNITS
from fiefdom.engine.actions.masks import WAIT
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record, scratch
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.codes import Role, Verb
from fiefdom.engine.state.rows import SleepRequest
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..rule.learning import research
from ..rule.needs import build, found, train
from .character import Character
from .memory import Town, rotation
from .situation import Situation, whim

# How long a town saves, on average, before it buys something less urgent: the longer of
PATIENCE = 40  # steps, and the time in which it earns
SAVINGS = 6  # rises in production
MOST_DESIRES = MAX_BUILDINGS + MAX_UNITS + 3  # and a town, a study, and a guard that also attacks


class Desire(Record):
    verb: int
    subject: int  # the building, unit or site slot
    amount: int
    urgency: float


class Desires(Record):
    count: int
    listed: Annotated[Array[Desire], Desire, MOST_DESIRES]


new_desires = scratch(Desires)


@kernel
def desire(desires: Desires, verb: int, subject: int, amount: int, urgency: float) -> None:
    one = desires.listed[desires.count]
    one.verb, one.subject, one.amount, one.urgency = verb, subject, amount, urgency
    desires.count += 1


@kernel
def choose(
    rules: Rules,
    view: ViewRow,
    character: Character,
    now: Situation,
    town: Town,
    desires: Desires,
    sleep: SleepRequest,
) -> int:
    """The action for the most urgent desire that anything can be done for, or WAIT."""
    key = noise(now.key, town.deeds)
    for index in range(desires.count):
        one = desires.listed[index]
        one.urgency *= whim(character, noise(key, one.verb), one.subject)
    for _ in range(desires.count):
        one = _take_most_urgent(desires)
        action = _pursue(rules, view, character, one, sleep)
        if action > WAIT:
            town.deeds += 1
            return action
        if action == WAIT and _is_patient(rules, view, now, key):
            break
    return WAIT


@kernel
def _take_most_urgent(desires: Desires) -> Desire:
    best = desires.listed[0]
    for index in range(1, desires.count):
        if desires.listed[index].urgency > best.urgency:
            best = desires.listed[index]
    best.urgency = -1.0
    return best


@kernel
def _pursue(
    rules: Rules, view: ViewRow, character: Character, one: Desire, sleep: SleepRequest
) -> int:
    if one.verb == Verb.UPGRADE:
        return build(rules, view, one.subject, sleep)
    if one.verb == Verb.TRAIN:
        return train(rules, view, one.subject, one.amount, sleep)
    if one.verb == Verb.RESEARCH:
        return research(rules, view, character.doctrine, sleep)
    return found(rules, view, one.subject, sleep)


@kernel
def _is_patient(rules: Rules, view: ViewRow, now: Situation, key: int) -> bool:
    """So a town that saves in vain still spends now and then, and more often near the end.

    A town with no guard spends all that it can before an attack takes it.
    """
    if view.city_threat.count and now.price[Role.DEFENDER.value] < now.income:
        return False
    steps = min(max(PATIENCE, SAVINGS * now.yardstick / now.income), now.steps_left / 3)
    return steps * noise(key, view.second) / NOISE_RANGE > rotation(rules, view)
