import pytest
from support.tiny import (
    A,
    B,
    C,
    advance_to,
    build,
    city,
    conquer,
    entries,
    recruit,
    refusal,
    send,
    tiny_world,
)

import fiefdom
from fiefdom.orders import Attack, Refusal

TEAMS = {"teams": [2, 1]}  # A and B against C


def outcomes(world):
    return [standing.outcome for standing in world.standings()]


def test_allies_share_their_sight():
    far = (12, 9)  # within 4 of B alone; C is the nearest rival either way
    for teams, seen in (({"teams": [2, 2]}, [C, far]), ({}, [C])):
        world = tiny_world(teams | {"game.sight": 4}, homes=(A, B, C, far))
        assert [rival.place for rival in world.view(0).rivals] == seen
        assert [rival.place for rival in world.knowledge(0).rivals] == seen


def test_an_ally_is_supported_and_not_attacked():
    world = tiny_world(TEAMS)
    recruit(world, A, spear=3, axe=1)
    assert refusal(world, Attack(city=A, target=B, troops={"axe": 1})) == Refusal.FRIENDLY_TARGET
    world.step({0: "support:ally0:guards"})
    world.advance(100)
    assert city(world, B).guests == {"spear": 3}


def test_a_player_hears_of_attacks_on_allies():
    world = tiny_world(TEAMS)
    recruit(world, C, axe=1)
    arrival = send(world, Attack, C, B, axe=1)
    view = world.view(0)
    assert (view.threat, view.allies[0].threat.arrival_second) == (None, arrival)
    assert [attack.target for attack in world.knowledge(0).incoming] == [B]


def test_an_attack_on_what_an_ally_has_just_captured_turns_back():
    world = tiny_world({"teams": [2, 2]}, homes=(A, B, C, (0, 0)))
    recruit(world, A, ram=1)
    arrival = send(world, Attack, A, C, ram=1)
    conquer(world, B, C)
    assert world.view(1).threat is None
    advance_to(world, arrival)
    assert len(entries(world, "battle")) == 1


def test_a_landless_teammate_stays_and_shares_the_outcome():
    world = tiny_world(TEAMS)
    conquer(world, C, A)
    assert world.standings()[0].rank is None
    assert world.action_mask(0).sum() == 1
    conquer(world, B, C)
    conquer(world, B, A)
    assert world.ending == "conquest"
    assert outcomes(world) == [0.5, 0.5, -1]


def test_teams_rank_by_their_total_points():
    world = tiny_world(TEAMS | {"ending.steps": 100})
    build(world, A, wall=2)
    build(world, B, wall=2)
    build(world, C, wall=3)
    world.advance(1000)
    assert [standing.rank for standing in world.standings()] == [1, 1, 3]


@pytest.mark.parametrize("seed", range(5))
def test_two_teams_start_as_each_others_mirror(seed):
    world = fiefdom.World("teams", seed)
    last, homes = world.scenario.map_size - 1, {c.owner: c.place for c in world.cities()}
    assert [homes[seat + 4] for seat in range(4)] == [
        (last - homes[seat][0], last - homes[seat][1]) for seat in range(4)
    ]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"teams": [4, 3]}, "teams: seat 7 of 8 players"),
        ({"teams": [8]}, "at least two"),
        ({"teams": [5, 3]}, "2 equal teams"),
        ({"slots.allies": 7}, "slots.allies: .* 8 together"),
        ({"placement.within": 3}, "min_distance: must be above 8.49"),
    ],
)
def test_teams_that_do_not_fit_are_refused(fault, message):
    with pytest.raises(fiefdom.ConfigError, match=message):
        fiefdom.load_scenario("teams", fault)
