"""Moving time on, from one timer to the next."""

from ..jit.calls import call_at
from ..jit.kernels import kernel, unchecked
from ..jit.prefetching import prefetch
from ..state.codes import Alarm, Ending, Mission
from ..state.layout import State
from ..state.rules import Rules
from ..state.timers import next_second, take_timer
from .economy.construction import finish_job
from .economy.research import finish_research
from .seats.joining import admit_on_schedule
from .seats.outcome import end_game, judge
from .war.armies import dismiss
from .war.battle import strike
from .war.events import regrow, spawn
from .war.marches import arrive

FEW_TIMERS = 512  # in a world with more, what they are for has left the caches


@kernel
def run_clock(rules: Rules, world: State, seconds: int) -> None:
    """Let `seconds` pass, or as many as pass before the game ends."""
    until = min(world.second + seconds, rules.end_second)
    while world.ending == Ending.NOT_YET and next_second(world) <= until:
        world.second = next_second(world)
        while next_second(world) == world.second:
            alarm, subject = take_timer(world)
            if world.timer_count > FEW_TIMERS:
                prefetch_timers(rules, world)
            _handle_timer(rules, world, alarm, subject)
        if world.needs_judging:
            judge(rules, world)
    if world.ending == Ending.NOT_YET:
        world.second = until
        if until == rules.end_second:
            end_game(rules, world, Ending.TIME)


@unchecked
def prefetch_timers(rules: Rules, world: State) -> None:
    """The armies of the timers that could ring first or second, and the first one's cities."""
    for place in range(min(3, world.timer_count)):
        timer = world.timers[place]
        if timer.alarm == Alarm.ATTACK or timer.alarm == Alarm.ARRIVAL:
            army = world.armies[timer.subject]
            prefetch(army)
            if place == 0 and world.timer_count > FEW_TIMERS:
                prefetch(world.cities[army.home])
                prefetch(world.cities[army.target])


@kernel
def _handle_timer(rules: Rules, world: State, alarm: int, subject: int) -> None:
    if alarm == Alarm.CONSTRUCTION:
        finish_job(rules, world, subject)
    elif alarm == Alarm.REGROWTH:
        regrow(rules, world, subject)
    elif alarm == Alarm.EXPIRY:
        call_at(rules.frontier.expiry_hook, (rules, world))
    elif alarm == Alarm.SPAWNING:
        spawn(rules, world, subject)
    elif alarm == Alarm.RESEARCH:
        finish_research(rules, world, subject)
    elif alarm == Alarm.JOINING:
        admit_on_schedule(rules, world)
    elif alarm >= Alarm.PARTING:
        call_at(rules.politics.hooks.ring_political, (rules, world, alarm, subject))
    elif world.armies[subject].mission == Mission.DISBANDED:
        dismiss(world, subject)
    elif alarm == Alarm.ARRIVAL:
        arrive(rules, world, subject)
    else:
        strike(rules, world, subject)
