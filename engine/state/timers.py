"""The queue of things to come, as a binary heap.

Within one second, completions come first, then returns and support, then attacks, each in an
order drawn from the seed.
"""

from ..jit.kernels import inlined, kernel
from ..jit.prefetching import prefetcher
from ..jit.records import clear, copy_record, scratch
from .chance import NOISE_RANGE, draw
from .codes import Alarm
from .layout import State
from .rows import Timer
from .rules import NEVER

new_timer = scratch(Timer)
prefetch_start = prefetcher(last="second")


@kernel
def set_timer(world: State, second: int, alarm: int, subject: int) -> None:
    phase = 2 if alarm == Alarm.ATTACK else 1 if alarm == Alarm.ARRIVAL else 0
    timer = new_timer()
    timer.second, timer.alarm, timer.subject = second, alarm, subject
    timer.lot = phase * NOISE_RANGE + draw(world, NOISE_RANGE)
    timers, place = world.timers, world.timer_count
    world.timer_count += 1
    while place > 0 and _earlier(timer, timers[(place - 1) // 2]):
        copy_record(timers[place], timers[(place - 1) // 2])
        place = (place - 1) // 2
    copy_record(timers[place], timer)


@kernel
def next_second(world: State) -> int:
    """When the first timer rings."""
    return world.timers[0].second if world.timer_count else NEVER


@kernel
def take_timer(world: State) -> tuple[int, int]:
    """Remove the first timer, and return its alarm and subject."""
    timers = world.timers
    alarm, subject = timers[0].alarm, timers[0].subject
    world.timer_count -= 1
    last, place = timers[world.timer_count], 0
    while 2 * place + 1 < world.timer_count:
        child = 2 * place + 1
        _look_down(world, place)
        child += _earlier(timers[child + 1], timers[child]) & (child + 1 < world.timer_count)
        if not _earlier(timers[child], last):
            break
        copy_record(timers[place], timers[child])
        place = child
    if place < world.timer_count:
        copy_record(timers[place], last)
    clear(last)
    return alarm, subject


@inlined
def _look_down(world: State, place: int) -> None:
    """Start to load the eight timers three levels below, since a long heap outgrows the caches."""
    for below in (7, 9, 12, 14):
        prefetch_start(world.timers[min(8 * place + below, world.timer_count)])


@kernel
def _earlier(one: Timer, other: Timer) -> bool:
    return one.second < other.second + (one.lot < other.lot)
