"""Rounding that forgives the last digit of a float: 90 x 0.7 is 63, and 21 / 0.7 is 30."""

import math

from fiefdom.configs.limits import MAX_SECONDS

from ..jit.kernels import kernel

SLACK = 1e-14


@kernel
def round_down(number: float) -> int:
    return int(number * (1 + SLACK))


@kernel
def round_up(number: float) -> int:
    return math.ceil(number * (1 - SLACK))


@kernel
def duration(seconds: float) -> int:
    """Whole seconds, at least one."""
    return max(1, round_up(min(seconds, MAX_SECONDS)))
