"""Players can be told apart, also without full colour vision."""

from itertools import combinations

import numpy as np
import pytest

from fiefdom.viewer.palette import PLAYER_COLOURS, SHAPES, THEME, mark_of, rgb

# On linear RGB, from Machado, Oliveira and Fernandes (2009), at full severity.
EYES = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def lab(colour, eye):
    value = np.array(rgb(colour)) / 255
    linear = np.where(value > 0.04045, ((value + 0.055) / 1.055) ** 2.4, value / 12.92)
    x, y, z = np.cbrt(TO_XYZ @ np.clip(eye @ linear, 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("eye", EYES)
def test_players_colours_differ_from_each_other_and_from_the_land(eye):
    for pair in combinations([*PLAYER_COLOURS, THEME.land], 2):
        one, other = (lab(colour, np.array(EYES[eye])) for colour in pair)
        assert np.linalg.norm(one - other) > 14, pair  # about 2.3 is just noticeable


def test_112_seats_differ_without_their_labels():
    assert len({mark_of(seat)[:3] for seat in range(112)}) == 112
    assert len({mark_of(seat).label for seat in range(16_384)}) == 16_384


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_has_the_area_of_the_circle_so_that_size_means_points(shape):
    x, y = np.array(SHAPES[shape]).T
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == pytest.approx(np.pi, rel=0.01)
