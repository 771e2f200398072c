"""Invitations, notice and betrayal, the league table, and the races between them."""

import pytest
from support.politics import ALLIANCES, FOUR, WORDS, D, ally, desert, politics
from support.tiny import (
    DEN,
    STEP,
    A,
    B,
    C,
    advance_to,
    attack,
    build,
    city,
    conquer,
    entries,
    event_tiles,
    found,
    give,
    recruit,
    refusal,
    send,
    station,
    tiny_world,
)

from fiefdom import InputError, World, load_scenario
from fiefdom.orders import Accept, Attack, Invite, Leave, Refusal, Say, Support

FAR = 13, 9  # 5 tiles from B, and 8 or more from the others


@pytest.fixture
def world():
    return tiny_world(ALLIANCES, homes=FOUR)


def test_accepting_forms_an_alliance_or_joins_the_inviters_and_everyone_knows(world):
    ally(world, D, B)
    world.advance(30)
    ally(world, B, A)
    assert world.alliances() == [(0, 1, 3)]
    league = politics(world, 2).league
    assert [entry.allies for entry in league] == [(1, 3), (0, 3), (), (0, 1)]
    assert [entry.allied_second for entry in league] == [30, 0, None, 0]


def test_an_invitation_lapses(world):
    give(world, Invite(city=A, target=B))
    world.advance(99)
    assert "accept:invitation0" in world.view(1).legal_actions
    world.advance(1)
    assert refusal(world, Accept(city=B, player=0)) == Refusal.NOT_INVITED
    assert politics(world, 1).invitations == ()
    assert refusal(world, Invite(city=A, target=B)) == Refusal.NONE


def test_the_newest_invitation_has_the_first_slot(world):
    for inviter in (C, B, D):
        give(world, Invite(city=inviter, target=A))
        world.advance(1)
    assert politics(world, 0).invitations == (3, 1, 2)
    assert [world.decode(0, f"accept:invitation{slot}").player for slot in (0, 1)] == [3, 1]


def test_the_league_table_has_points_and_cities_but_no_places():
    world = tiny_world(ALLIANCES | {"game.sight": 4}, homes=(A, FAR, C))
    found(world, FAR, (13, 10))
    build(world, FAR, mill=3)
    known = world.knowledge(0)
    assert (known.politics.league[1].points, known.politics.league[1].cities) == (2, 2)
    assert [rival.place for rival in known.rivals] == [C]
    assert refusal(world, Invite(city=A, target=FAR)) == Refusal.NO_KNOWN_TARGET


def test_of_two_acceptances_for_the_last_place_the_seed_picks_one():
    joined = set()
    for seed in range(6):
        world = tiny_world(ALLIANCES, homes=FOUR, seed=seed)
        ally(world, A, B)
        for target in (C, D):
            give(world, Invite(city=A, target=target))
        world.step({2: "accept:invitation0", 3: Accept(city=D, player=0)})
        (alliance,) = world.alliances()
        joined.add(alliance)
    assert joined == {(0, 1, 2), (0, 1, 3)}


def test_two_who_accept_each_other_in_one_round_ally_once(world):
    world.step({0: Invite(city=A, target=B), 1: Invite(city=B, target=A)})
    world.step({0: "accept:invitation0", 1: "accept:invitation0"})
    assert (world.alliances(), len(entries(world, "accepted"))) == ([(0, 1)], 1)
    assert politics(world, 0).invitations == politics(world, 1).invitations == ()


def test_allies_share_sight_until_the_notice_runs_out():
    world = tiny_world(ALLIANCES | {"game.sight": 5}, homes=(A, B, C, FAR))

    def rivals():
        places = [one.place for one in world.knowledge(0).rivals]
        assert {one.place for one in world.view(0).rivals} == set(places)
        return places

    assert rivals() == [C, B]
    ally(world, A, B)
    assert rivals() == [C, FAR]
    give(world, Leave(city=B))
    assert politics(world, 0).league[1].leaves_second == 50
    world.advance(49)
    assert rivals() == [C, FAR]
    world.advance(1)
    assert rivals() == [C, B]
    assert world.view(0).allies == world.knowledge(0).allies == ()


def test_on_parting_support_walks_home_from_both_sides_and_stays_with_those_who_remain(world):
    ally(world, A, B, C)
    station(world, A, B, spear=5)
    station(world, C, B, spear=7)
    station(world, B, C, spear=3)
    recruit(world, C, spear=2)
    send(world, Support, C, A, spear=2)  # 80 seconds, and the notice takes 50
    desert(world, C)
    world.advance(200)
    assert [city(world, place).guests for place in (A, B, C)] == [{}, {"spear": 5}, {}]
    assert city(world, C).garrison == {"spear": 9}


def test_an_attack_under_way_when_an_alliance_forms_threatens_nobody_and_turns_back(world):
    recruit(world, C, axe=5)
    arrival = send(world, Attack, C, A, axe=5)
    ally(world, A, C)
    assert (world.view(0).threat, world.knowledge(0).incoming) == (None, ())
    advance_to(world, arrival)
    assert (entries(world, "battle"), world.armies()[0].mission) == ([], "return")


def test_it_never_strikes_though_the_alliance_ends_before_it_arrives(world):
    recruit(world, C, axe=5)
    arrival = send(world, Attack, C, A, axe=5)
    ally(world, A, C)
    desert(world, C)
    assert (world.view(0).threat, world.knowledge(0).incoming) == (None, ())
    assert world.knowledge(2).imagine(0).armies()[0].arrival_second == arrival
    advance_to(world, arrival)
    assert (entries(world, "battle"), world.armies()[0].mission) == ([], "return")


@pytest.mark.parametrize("seed", range(4))
def test_an_attack_in_the_round_in_which_the_two_ally_again_is_a_betrayal_only_if_first(seed):
    world = tiny_world(ALLIANCES, homes=FOUR, seed=seed)
    ally(world, A, B)
    desert(world, A)
    recruit(world, A, axe=2)
    give(world, Invite(city=A, target=B))
    world.step({0: Attack(city=A, target=B, troops={"axe": 1}), 1: Accept(city=B, player=0)})
    kinds = [entry.kind for entry in world.journal]
    last_acceptance = len(kinds) - 1 - kinds[::-1].index("accepted")
    assert ("betrayed" in kinds) == (kinds.index("attack_sent") < last_acceptance)


def test_an_invitation_to_a_full_alliance_takes_no_slot_from_one_that_can_be_accepted():
    overrides = ALLIANCES | {"game.alliances.max_size": 2, "slots.invitations": 1}
    world = tiny_world(overrides, homes=FOUR)
    give(world, Invite(city=B, target=A))
    world.advance(1)
    give(world, Invite(city=C, target=A))
    ally(world, C, D)
    assert politics(world, 0).invitations == (1,)
    assert world.decode(0, "accept:invitation0") == Accept(city=A, player=1)


def test_an_open_invitation_is_not_forgotten_to_make_room_for_words():
    homes = [(x, y) for x in range(1, 14, 2) for y in range(1, 14, 2)][:34]
    world = tiny_world(ALLIANCES | WORDS | {"map_size": 45}, homes=homes)
    give(world, Invite(city=homes[1], target=homes[0]))
    world.advance(1)
    for home in homes[2:]:
        give(world, Say(city=home, word="peace", to=homes[0]))
    assert politics(world, 0).invitations == (1,)


@pytest.mark.parametrize("key", ["invitation_seconds", "notice_seconds"])
def test_an_invitation_or_a_notice_that_would_end_within_a_step_is_refused(key):
    with pytest.raises(InputError, match=f"{key}.*longer than one step"):
        tiny_world(ALLIANCES | {f"game.alliances.{key}": STEP})


def test_an_imagined_world_gives_a_hidden_city_to_the_player_who_attacked_an_ally_from_it():
    own, friend, enemy = (1, 1), (3, 1), (9, 1)
    homes = own, friend, enemy, (13, 13), (1, 4), (13, 1)
    world = tiny_world(ALLIANCES | {"game.sight": 3, "slots.hostile": 2}, homes=homes)
    ally(world, own, friend)
    found(world, enemy, (6, 1))
    attack(world, enemy, friend, axe=1)
    assert {city(world.knowledge(0).imagine(seed), enemy).owner for seed in range(8)} == {2}


def test_an_imagined_frontier_keeps_those_who_are_yet_to_join():
    world = World("frontier", overrides={"game.alliances": True})
    imagined = world.knowledge(0).imagine(0)
    assert len({one.owner for one in imagined.cities()} - {None}) == world.view(0).players_alive


def test_an_ally_who_is_out_leaves_at_once_and_their_invitation_is_void(world):
    ally(world, A, B)
    recruit(world, C, axe=1, lord=1)
    arrival = send(world, Attack, C, A, axe=1, lord=1)
    give(world, Invite(city=A, target=D))
    advance_to(world, arrival)
    assert (world.alliances(), politics(world, 1).league[1].allied_second) == ([], None)
    assert refusal(world, Accept(city=D, player=0)) == Refusal.INVITER_OUT
    assert world.counters(0)["alliances_left"] == 0


def test_a_notice_is_served_out_even_if_the_allies_go_first(world):
    ally(world, A, B)
    give(world, Leave(city=A))
    world.advance(20)
    give(world, Leave(city=B))
    world.advance(30)
    assert refusal(world, Invite(city=B, target=C)) == Refusal.UNDER_NOTICE
    world.advance(20)
    assert refusal(world, Invite(city=B, target=C)) == Refusal.NONE


def test_only_the_first_armed_attack_by_the_one_who_left_is_a_betrayal(world):
    ally(world, A, B)
    desert(world, B)
    attack(world, A, B, axe=1)
    attack(world, B, A, scout=1)
    assert entries(world, "betrayed") == []
    for _ in range(2):
        attack(world, B, A, axe=1)
    assert [(one.player, one.other_player) for one in entries(world, "betrayed")] == [(1, 0)]


def test_whoever_attacks_one_ally_is_hostile_to_each_and_can_be_struck_from_afar():
    overrides = ALLIANCES | {"game.sight": 5, "slots.hostile": 1, "slots.rivals": 1}
    world, beyond = tiny_world(overrides, homes=(A, B, C, FAR)), (14, 13)
    ally(world, A, B)
    found(world, FAR, beyond)
    world.advance(100)
    recruit(world, A, axe=1)
    assert (
        refusal(world, Attack(city=A, target=beyond, troops={"axe": 1})) == Refusal.NO_KNOWN_TARGET
    )
    recruit(world, beyond, axe=1)
    arrival = send(world, Attack, beyond, B, axe=1)
    assert [one.place for one in world.view(0).hostile] == [beyond]
    advance_to(world, arrival)
    assert politics(world, 0).dealings[3].attacked_second == arrival
    assert world.decode(0, "attack:hostile0:raid").target == beyond
    assert refusal(world, world.decode(0, "attack:hostile0:raid")) == Refusal.NONE


def test_allies_are_ranked_apart_and_conquest_needs_the_last_of_them():
    world = tiny_world(ALLIANCES | {"ending.steps": 100})
    ally(world, A, B)
    build(world, B, mill=2)
    conquer(world, A, C)
    assert not world.over
    world.advance(1000)
    assert [standing.outcome for standing in world.standings()] == [0, 1, -1]


def test_an_event_tile_cannot_be_invited():
    world = tiny_world(ALLIANCES | DEN)
    world.advance(100)
    assert (
        refusal(world, Invite(city=A, target=event_tiles(world)[0].place)) == Refusal.NOT_A_PLAYER
    )


def test_a_player_remembers_the_32_others_that_they_dealt_with_last():
    homes = [(x, y) for x in range(6) for y in range(6)]
    world = tiny_world({"game.alliances": True}, homes=homes)
    first, *others = (world.view(player).city.place for player in range(36))
    for other in others:
        give(world, Invite(city=other, target=first))
        world.advance(1)
    assert politics(world, 0).invitations == tuple(range(35, 3, -1))


def test_teams_and_alliances_do_not_go_together():
    with pytest.raises(InputError, match=r"teams: .*set game\.alliances to null"):
        load_scenario("teams", {"game.alliances": True})
