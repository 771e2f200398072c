"""The daily rhythm (Engel's section 6.3.5). A game begins at nine in the morning."""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.state.chance import NOISE_RANGE, noise

# In hours from nine in the morning. Each time is up to two hours later, drawn for each night.
BEDTIME, RISING, LEEWAY, DAY = 13, 22, 2, 24


@kernel
def is_asleep(stream: int, second: int, day_seconds: int) -> bool:
    night, hour = noise(stream, second // day_seconds), DAY * (second % day_seconds) / day_seconds
    bedtime = BEDTIME + LEEWAY * noise(night, 0) / NOISE_RANGE
    return bedtime <= hour < RISING + LEEWAY * noise(night, 1) / NOISE_RANGE
