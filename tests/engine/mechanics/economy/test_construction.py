"""The build queue. A mill costs 100 wood, 40 iron, 2 people and 40 seconds, and grows by half."""

import pytest
from support.tiny import A, B, attack, build, city, entries, found, give, refusal, tiny_world

from fiefdom.engine.game.values import BuildJob
from fiefdom.engine.state.codes import Refusal
from fiefdom.orders import Downgrade, Upgrade

MILL = Upgrade(city=A, building="mill")


def test_cost_population_and_time_compound_and_are_charged_at_once():
    world = tiny_world()
    give(world, MILL)
    give(world, MILL)
    assert city(world, A).stock == {"wood": 1000 - 150 - 225, "iron": 1000 - 60 - 90}
    assert city(world, A).population == 2 + 3 + 5
    assert city(world, A).build_queue == (BuildJob("mill", 1, 60), BuildJob("mill", 1, 60 + 90))


def test_a_level_counts_from_the_second_that_its_job_ends():
    world = tiny_world()
    give(world, MILL)
    world.advance(59)
    assert city(world, A).levels["mill"] == 1
    world.advance(1)
    assert city(world, A).levels["mill"] == 2
    assert city(world, A).build_queue == ()


def test_a_bonus_compounds_or_follows_its_table():
    world = tiny_world()
    build(world, A, mill=3, store=3)
    assert city(world, A).income == {"wood": 3600 * 1.5**2, "iron": 1800 * 1.5**2}
    assert city(world, A).storage["wood"] == 5000


def test_a_job_keeps_the_pace_that_it_was_ordered_at():
    world = tiny_world()
    give(world, Upgrade(city=A, building="hall"))
    give(world, MILL)
    world.advance(20)
    give(world, MILL)
    assert [job.finish_second for job in city(world, A).build_queue] == [80, 80 + 90 / 2]


def test_a_downgrade_takes_a_quarter_of_the_time_refunds_nothing_and_frees_population():
    world = tiny_world({"game.buildings.mill.start_level": 2})
    give(world, Downgrade(city=A, building="mill"))
    world.advance(14)
    assert (city(world, A).levels["mill"], city(world, A).population) == (2, 5)
    world.advance(1)
    assert (city(world, A).levels["mill"], city(world, A).population) == (1, 2)
    assert city(world, A).stock["wood"] == 1000 + int(15 * 1.5)


@pytest.mark.parametrize("building", ["hall", "mill", "store", "farm"])
def test_a_vital_building_stops_at_level_one(building):
    assert refusal(tiny_world(), Downgrade(city=A, building=building)) == Refusal.MIN_LEVEL


def test_points_are_the_levels_above_the_starting_ones_over_all_cities():
    world = tiny_world()
    colony = found(world, A, (5, 4))
    build(world, A, mill=3, wall=1, barracks=0)
    build(world, colony, farm=2)
    assert (city(world, A).points, world.standings()[0].points) == (3, 4)
    assert len(entries(world, "upgraded")) == world.counters(0)["upgrades"] == 4
    assert world.counters(0)["downgrades"] == 1


def test_queued_jobs_count_from_the_level_that_rams_leave():
    world = tiny_world({"game.buildings.wall": {"start_level": 4, "seconds": 1000}})
    give(world, Upgrade(city=B, building="wall"))
    attack(world, A, B, ram=2)
    world.advance(1000)
    assert city(world, B).levels["wall"] == 2 + 1


def test_a_queued_downgrade_blocks_upgrades_even_after_rams_have_done_its_work():
    world = tiny_world({"game.buildings.wall": {"start_level": 1, "seconds": 4000}})
    give(world, Downgrade(city=B, building="wall"))
    attack(world, A, B, ram=1)
    assert refusal(world, Upgrade(city=B, building="wall")) == Refusal.OPPOSITE_JOB_QUEUED
