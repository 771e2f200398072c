"""Where players start, and as which nation."""

import math
from collections import Counter

from support.tiny import SCENARIO

from fiefdom import World


def starts(seed, **settings):
    world = World(SCENARIO | {"nations": None} | settings, seed)
    return sorted(world.cities(), key=lambda city: city.owner)


def blocks(cities):
    return Counter((city.place[0] // 5, city.place[1] // 5) for city in cities)


def test_the_central_block_fills_first_and_holds_nine():
    assert blocks(starts(0, players=9, map_size=25)) == {(2, 2): 9}
    outside = {
        next(iter(blocks(starts(seed, players=10, map_size=25)).keys() - {(2, 2)}))
        for seed in range(60)
    }
    assert outside == {(x, y) for x in (1, 2, 3) for y in (1, 2, 3)} - {(2, 2)}


def test_a_map_that_has_just_enough_room_is_filled():
    assert list(blocks(starts(0, players=225, map_size=25)).values()) == [9] * 25


def test_no_seat_is_favoured_with_the_centre():
    settings = {"placement": {"cities_per_block": 1}}
    central = Counter(
        city.owner
        for seed in range(90)
        for city in starts(seed, **settings)
        if blocks([city])[1, 1]
    )
    assert all(17 <= central[seat] <= 43 for seat in range(3))  # 30, and three deviations


def test_nations_are_dealt_evenly_unless_the_scenario_names_them():
    assert Counter(city.nation for city in starts(0, players=8)) == {"north": 4, "south": 4}
    named = ["south", "south", "north"]
    assert [city.nation for city in starts(0, nations=named)] == named


def test_mirrored_starts_face_each_other_through_the_centre():
    pairs = [starts(seed, players=2, placement={"kind": "mirrored"}) for seed in range(20)]
    for one, other in pairs:
        assert other.place == (14 - one.place[0], 14 - one.place[1])
        assert 6 <= math.dist(one.place, other.place) <= 8
        assert one.nation == other.nation
    assert len({one.place for one, _ in pairs}) > 5
