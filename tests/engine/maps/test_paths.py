import math
from itertools import pairwise

import pytest
from support.lands import drawn_world, generated_world, land_of, route_lengths, steps_of
from support.tiny import advance_to, city, recruit, send

from fiefdom import InputError
from fiefdom.engine.game.view_values import look
from fiefdom.engine.view.routes import march_seconds
from fiefdom.orders import Attack

DETOUR = """
    0~1
    .~.
    ...
"""


@pytest.mark.parametrize("tiles", ["square", "hex"])
@pytest.mark.parametrize(("seed", "nation"), [(0, "north"), (1, "south"), (2, "north")])
def test_paths_are_as_short_as_a_slow_search_finds(tiles, seed, nation):
    world = generated_world(tiles, seed, {"map.patch_size": 1 + seed})
    atlas, steps = world.atlas(), steps_of(world.scenario, land_of(world), nation)
    for start in (one.place for one in world.cities()):
        for end, length in route_lengths(steps, start).items():
            path = atlas.path(start, end, nation)
            assert (path[0], path[-1]) == (start, end)
            assert sum(steps[step] for step in pairwise(path)) == pytest.approx(length)
            assert atlas.route_length(end, start, nation) == pytest.approx(length)


@pytest.mark.parametrize(
    ("drawing", "tiles", "length"),
    [
        ("0.. ..1", "square", 1 + 1.414),
        ("0~ .1", "square", 2),  # no corner is cut
        ("0.. ... .1.", "hex", 2),
        (DETOUR, "square", 6),
        (DETOUR, "hex", 5),
        ("0n1", "square", (1 + 3) / 2 * 2),
        ("0..1", "square", 3),
        ("0.....1 =======", "square", 2 * 1.414 * 0.75 + 4 * 0.5),
    ],
)
def test_a_step_costs_its_length_times_the_mean_of_its_tiles(drawing, tiles, length):
    world = drawn_world(drawing, tiles=tiles)
    rival = world.view(0).rivals[0].place
    assert world.view(0).routes[rival] == pytest.approx(length)


def test_an_army_walks_round_a_lake_there_and_back():
    world = drawn_world(DETOUR)
    recruit(world, (0, 0), axe=1)
    left = world.second
    advance_to(world, send(world, Attack, (0, 0), (2, 0), axe=1))
    assert world.second - left == 6 * 20
    assert world.armies()[0].arrival_second - left == 2 * 6 * 20


def test_a_bot_is_given_the_true_time_of_a_march_and_of_a_threat():
    world = drawn_world(DETOUR)
    recruit(world, (0, 0), axe=1)
    seconds = send(world, Attack, (0, 0), (2, 0), axe=1) - world.second
    (worlds, index), troops = world.location, world.location[0].table("armies")[0, 0]["troops"]
    rules, (mine, theirs) = worlds.book.rules, (look(worlds, index, seat)[0][0] for seat in (0, 1))
    assert march_seconds(rules, mine, troops, mine.city.tile, mine.targets[0].tile) == seconds
    assert march_seconds(rules, theirs, troops, theirs.threat.source, theirs.threat.tile) == seconds


def test_each_nation_walks_at_its_own_cost():
    world = drawn_world("0n1", {"nations": ["north", "south"]})
    assert (world.view(0).routes[2, 0], world.view(1).routes[0, 0]) == (4, 2)
    recruit(world, (2, 0), axe=1)
    assert send(world, Attack, (2, 0), (0, 0), axe=1) - world.second == 2 * 20
    assert city(world, (2, 0)).away == {"axe": 1}


def test_there_is_no_path_to_a_lake_or_past_the_drawing():
    atlas = drawn_world("0~1 ...").atlas()
    assert atlas.path((0, 0), (1, 0)) == []
    assert atlas.terrain((0, 2)) is None
    assert atlas.route_length((0, 2), (0, 0)) == math.inf


def test_an_atlas_names_what_is_wrong_with_a_question():
    atlas = drawn_world(DETOUR).atlas()
    with pytest.raises(InputError, match=r"\(3, 0\) is off the map"):
        atlas.path((0, 0), (3, 0))
    with pytest.raises(InputError, match="two whole numbers"):
        atlas.terrain((0.5, 1))
    with pytest.raises(InputError, match="did you mean 'north'"):
        atlas.path((0, 0), (2, 0), "nort")


def test_a_search_visits_the_tiles_near_its_route_and_not_the_map():
    world = drawn_world(" ".join(["0....1" + "." * 94, *["." * 100] * 99]))
    assert world.view(0).routes[5, 0] == 5
    worlds, index = world.location
    assert (worlds.table("trails")["search"][index] > 0).sum() < 30
