"""Square and hex tiles: which touch, and where their centres are.

Hexes stand on a point, and odd rows lie half a tile further east. Either way, the centres of two
tiles that share a side are 1 apart. Axial places, (q, y), slant with the hexes, so that a step
adds the same two numbers wherever it is taken.
"""

import math

from ..jit.kernels import kernel

ROW_HEIGHT = 0.8660254037844386  # of hexes: half the root of 3


@kernel
def to_axial(hexagonal: bool, x: int, y: int) -> int:
    """The q of (x, y). On squares it is x."""
    return x - (y >> 1) if hexagonal else x


@kernel
def from_axial(hexagonal: bool, q: int, y: int) -> int:
    """The x of (q, y)."""
    return q + (y >> 1) if hexagonal else q


@kernel
def side_count(hexagonal: bool) -> int:
    return 6 if hexagonal else 4


@kernel
def beside(hexagonal: bool, x: int, y: int, side: int) -> tuple[int, int]:
    """The place across one side of (x, y). It may be off the map.

    Sides 0 and 1 face east and west, and each odd side is opposite the one before it.
    """
    sign = 1 - 2 * (side & 1)
    if side < 2:
        return x + sign, y
    slant = 0 if side < 4 else -sign
    return from_axial(hexagonal, to_axial(hexagonal, x, y) + slant, y + sign), y + sign


@kernel
def centre(hexagonal: bool, x: int, y: int) -> tuple[float, float]:
    """East and south of the centre of (0, 0)."""
    if hexagonal:
        return x + 0.5 * (y & 1), y * ROW_HEIGHT
    return float(x), float(y)


@kernel
def hex_steps(across: int, down: int) -> int:
    """How many hexes long an axial offset is."""
    return max(abs(across), abs(down), abs(across + down))


@kernel
def lines_spanned(hexagonal: bool, length: float) -> int:
    """A tile within this straight distance is no more columns or rows away than this."""
    return math.ceil(length / ROW_HEIGHT + 0.5 if hexagonal else length)
