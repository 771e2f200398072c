"""Random numbers. Each is a hash of a key and a count, so there is no generator to carry along."""

from enum import IntEnum

import numpy as np

from ..jit.kernels import kernel
from .layout import State

NOISE_RANGE = 2**53
# The constants of SplitMix64 (Steele, Lea and Flood, 2014, with Stafford's mixer 13).
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


class Stream(IntEnum):
    """Random numbers apart from a world's own, so that a mechanic disturbs no other's."""

    INACTIVITY = 1


@kernel
def stream_key(world: State, stream: int, subject: int) -> int:
    """The key of one mechanic's numbers about one subject, such as a seat."""
    return noise(noise(world.seed, NOISE_RANGE + stream), subject)  # no world counts that far


@kernel
def noise(key: int, count: int) -> int:
    """A number below NOISE_RANGE that looks random, fixed by two numbers that are not negative."""
    bits = np.add(np.uint64(key), np.multiply(np.uint64(count + 1), _GAMMA))
    bits = np.multiply(bits ^ (bits >> np.uint64(30)), _FIRST)
    bits = np.multiply(bits ^ (bits >> np.uint64(27)), _SECOND)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)))


@kernel
def draw(world: State, choices: int) -> int:
    """The world's next random number, from 0 to `choices` - 1."""
    world.draws += 1
    return remainder(noise(world.seed, world.draws), int(choices))


@kernel
def remainder(number: int, choices: int) -> int:
    """`number % choices`, below NOISE_RANGE, where floats are exact and divide much faster."""
    left = number - int(number / choices) * choices  # the quotient may have been rounded up
    return left + choices if left < 0 else left


@kernel
def roll(world: State, chance: float) -> bool:
    """True with probability `chance`."""
    return draw(world, NOISE_RANGE) < chance * NOISE_RANGE


@kernel
def deal(world: State, count: int, item: int) -> None:
    """Add `item` at a random place among the first `count` of `world.shuffled`."""
    place = draw(world, count + 1)
    world.shuffled[count] = world.shuffled[place]
    world.shuffled[place] = item
