"""Who is to move: sequential turns, late joiners and inactive players."""

import pytest
from support.tiny import SCENARIO, STEP, A, C, conquer, found, tiny_world

import fiefdom
from fiefdom import World


def world_with(seed=0, **keys):
    return World(SCENARIO | {"nations": None} | keys, seed, journal=True)


def movers_until(world, second):
    rounds = []
    while world.second < second:
        rounds.append(world.movers)
        world.step()
    return rounds


def test_in_sequential_turns_each_player_finishes_before_the_next():
    world = tiny_world({"turns": "sequential", "cities_per_step": "all"})
    found(world, A, (4, 4))
    movers_until(world, STEP)
    assert movers_until(world, 2 * STEP) == [[0], [0], [1], [2]]


def test_in_sequential_turns_a_player_sees_the_last_move():
    world = tiny_world({"turns": "sequential"})
    world.step({0: "found:site0", 2: "found:site0"})
    assert (world.second, len(world.view(1).rivals)) == (0, 3)


def test_players_join_on_schedule_in_order_of_seat():
    world = world_with(players=6, joining={"at_start": 1, "every_steps": 2, "at_once": 3})
    assert movers_until(world, 5 * STEP) == [[0]] * 2 + [[0, 1, 2, 3]] * 2 + [[0, 1, 2, 3, 4, 5]]
    assert [one.joined_second for one in world.standings()] == [0, 20, 20, 20, 40, 40]


def test_a_seat_that_has_yet_to_join_is_alive_and_can_only_wait():
    world = world_with(joining={"at_start": 1}, ending={"steps": 1})
    assert (world.view(0).players_alive, world.action_mask(1).sum()) == (3, 1)
    with pytest.raises(fiefdom.InputError, match="player 1 has not joined"):
        world.view(1)
    world.step()
    assert [one.rank for one in world.standings()] == [1, 1, 1]


def test_an_added_player_acts_from_the_next_step_until_the_seats_run_out():
    world = world_with(joining={"at_start": 2})
    with pytest.raises(fiefdom.InputError, match="unknown nation 3"):
        world.add_player(3)
    assert (world.add_player("south"), world.movers) == (2, [0, 1])
    world.step()
    assert (world.movers, world.view(2).city.nation) == ([0, 1, 2], "south")
    with pytest.raises(fiefdom.InputError, match="none of the 3 seats is free"):
        world.add_player()


@pytest.mark.parametrize("every_steps", [None, 100])
def test_nobody_joins_a_full_map(every_steps):
    joining = {"at_start": 2, "every_steps": every_steps}
    world = world_with(map_size=3, placement={"block_size": 3}, joining=joining)
    while world.view(0).sites:
        world.step({0: "found:site0"})
    before = world.digest()
    with pytest.raises(fiefdom.InputError, match="player 2 cannot join: the map has no free tile"):
        world.add_player()
    assert world.digest() == before
    world.advance(100 * STEP)
    assert world.standings()[2].rank == (3 if every_steps else None)


def test_a_world_with_no_end_outlasts_its_last_rival():
    world = tiny_world({"ending.conquest": False}, homes=(A, C))
    conquer(world, A, C)
    world.step()
    assert (world.over, world.movers) == (False, [0])


@pytest.mark.parametrize(("caretaker", "last"), [(None, [0, 2]), ("rule", [0, 1, 2])])
def test_an_inactive_player_has_no_turns_unless_there_is_a_caretaker(caretaker, last):
    steps = {"min": 2, "max": 2}
    world = world_with(inactivity={"steps": steps, "seats": [1], "caretaker": caretaker})
    assert movers_until(world, 3 * STEP) == [[0, 1, 2], [0, 1, 2], last]
    assert [one.inactive for one in world.standings()] == [False, True, False]


def test_the_chance_sets_how_many_go_inactive():
    inactivity = {"chance": 0.25, "steps": {"min": 1, "max": 3}}
    world = world_with(players=400, map_size=35, inactivity=inactivity)
    world.advance(3 * STEP)
    assert 70 < sum(one.inactive for one in world.standings()) < 130  # 3.5 deviations


@pytest.mark.parametrize("caretaker", [None, "rule"])
def test_a_seat_can_be_inactive_from_the_start(caretaker):
    lapse = {"inactivity": {"seats": [1], "steps": {"min": 0, "max": 0}, "caretaker": caretaker}}
    for seat in (0, 1):
        overrides = lapse | {"ending.steps": 20, "learner.seat": seat}
        (row,) = fiefdom.evaluate("idle", "duel", "idle", games=1, overrides=overrides).rows
        assert row.outcome == (0 if caretaker is None else 2 * seat - 1)
