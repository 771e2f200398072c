"""Founding costs 100 wood, and half as much again for each tile of distance."""

from support.tiny import A, B, C, city, conquer, entries, found, tiny_world


def test_founding_is_instant_and_dearer_with_distance():
    world = tiny_world()
    colony = city(world, found(world, A, (2, 1)))
    assert city(world, A).stock["wood"] == 1000 - 100 * (1 + 0.5 * 5)
    assert (colony.owner, colony.points, colony.stock) == (0, 0, {"wood": 50, "iron": 0})
    assert colony.levels == city(world, B).levels


def test_each_city_owned_multiplies_the_cost_by_the_growth():
    world = tiny_world({"game.founding.growth": 1})
    for site in (5, 4), (4, 5), (6, 5):
        world.advance(20)
        found(world, A, site)
    assert [one.resources["wood"] for one in entries(world, "founding_paid")] == [-150, -300, -600]


def test_a_new_city_is_of_the_nation_of_the_city_that_paid():
    world = tiny_world({"nations": ["north", "north", "south"]})
    conquer(world, A, C)
    assert city(world, found(world, C, (4, 9))).nation == "south"


def test_of_two_claims_on_a_tile_either_may_win_and_the_later_pays_nothing():
    winners, homes = [], ((0, 0), (2, 0), (0, 1))
    for seed in range(20):
        world = tiny_world({"slots.sites": 3}, seed=seed, homes=homes)
        slots = [world.view(player).sites.index((1, 0)) for player in (0, 1)]
        world.step([f"found:site{slot}" for slot in slots])
        winners.append(city(world, (1, 0)).owner)
        assert city(world, homes[winners[-1]]).stock["wood"] == 1010 - 150
        assert city(world, homes[1 - winners[-1]]).stock["wood"] == 1010
        assert not world.location[0].table("seats")["illegal_actions"].any()
    assert 4 <= sum(winners) <= 16
