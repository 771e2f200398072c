"""Draws that the guesses share. Each comes from the sampled world's own seed."""

from ...jit.kernels import kernel
from ...state.chance import NOISE_RANGE, draw, noise
from ...state.layout import State


@kernel
def between(world: State, low: float, high: float) -> float:
    return low + (high - low) * draw(world, NOISE_RANGE) / NOISE_RANGE


@kernel
def trait(world: State, seat: int, topic: int) -> float:
    """A number from 0 to 1 that is the same in all of a player's cities."""
    return noise(noise(noise(world.seed, 0), seat), topic) / NOISE_RANGE
