"""What a player knows: sight, incoming attacks and reports."""

from support.tiny import (
    A,
    B,
    C,
    attack,
    build,
    city,
    fill_stores,
    found,
    last_report,
    recruit,
    send,
    station,
    tiny_world,
)

from fiefdom.engine.game.knowledge import IncomingAttack
from fiefdom.engine.game.values import KnownCity
from fiefdom.orders import Attack


def rivals(world, player):
    return [rival.place for rival in world.knowledge(player).rivals]


def test_of_a_city_in_sight_a_player_knows_place_owner_nation_and_points():
    world = tiny_world({"game.sight": 4})
    build(world, C, wall=2)
    assert world.knowledge(0).rivals == (KnownCity(C, 2, "north", None, 2),)
    assert world.view(0).rivals[0].intel is None


def test_every_city_of_a_player_adds_to_their_sight():
    world = tiny_world({"game.sight": 4})
    found(world, A, (8, 5))
    assert rivals(world, 0) == [rival.place for rival in world.view(0).rivals] == [C, B]


def test_a_player_who_sees_no_rival_is_shown_the_nearest():
    world = tiny_world({"game.sight": 2})
    assert [rivals(world, player) for player in range(3)] == [[C], [C], [B]]
    found(world, B, (8, 7))
    assert rivals(world, 0) == [rival.place for rival in world.view(0).rivals] == [(8, 7)]


def test_a_city_of_ones_own_in_sight_does_not_stand_for_the_nearest_rival():
    world = tiny_world({"game.sight": 1})
    found(world, A, (A[0] + 1, A[1]))
    assert rivals(world, 0) == [rival.place for rival in world.view(0).rivals] != []


def test_a_capture_beyond_sight_widens_the_view_from_home():
    home, far, neighbour = (0, 0), (10, 0), (12, 0)
    overrides = {"game.sight": 2, "slots.own": 0, "game.founding.stock.wood": 0}
    world = tiny_world(overrides | {"game.founding.cost.wood": 1}, homes=(home, far, neighbour))
    recruit(world, home, axe=1, lord=1)
    send(world, Attack, home, far, axe=1, lord=1)
    frontier = neighbour
    for site in (11, 1), (9, 1), (7, 1), (5, 1), (3, 1), (1, 1):
        world.advance(5)
        frontier = found(world, frontier, site)
    assert [rival.place for rival in world.view(0).rivals] == [(1, 1)]
    world.advance(170)
    assert (city(world, far).owner, world.view(0).city.place) == (0, home)
    assert [rival.place for rival in world.view(0).rivals] == [(1, 1), (9, 1), (11, 1), neighbour]


def test_slots_at_equal_distance_are_ordered_by_the_seed_and_not_by_who_owns_them():
    west, east, firsts = (3, 5), (7, 5), set()
    for seed in range(12):
        worlds = [tiny_world(seed=seed, homes=(A, *two)) for two in ((west, east), (east, west))]
        one, other = (world.view(0).rivals[0].place for world in worlds)
        assert one == other
        firsts.add(one)
    assert firsts == {west, east}


def test_an_incoming_attack_shows_its_source_and_arrival_but_not_its_troops():
    worlds = tiny_world(), tiny_world()
    for world, axes in zip(worlds, (1, 30), strict=True):
        recruit(world, A, axe=30)
        send(world, Attack, A, B, axe=axes)
    assert worlds[0].knowledge(1).incoming == (IncomingAttack(130, A, B),)
    assert worlds[0].knowledge(2).incoming == ()
    assert worlds[0].knowledge(1) == worlds[1].knowledge(1)
    assert worlds[0].view(1) == worlds[1].view(1)


def test_a_lost_attack_reveals_no_garrison_but_shows_the_defender_its_army():
    world = tiny_world()
    recruit(world, B, spear=10)
    report = attack(world, A, B, axe=4)
    assert report.defenders is report.defenders_lost is None
    assert report.wall_before is report.stock_left is None
    assert world.view(0).rivals[1].intel is None
    assert last_report(world, 1).attackers == world.view(1).last_raid.troops == {"axe": 4}


def test_a_survivor_reveals_garrison_wall_and_stock_as_they_were():
    world = tiny_world()
    build(world, B, wall=2)
    recruit(world, B, spear=10)
    fill_stores(world)
    report = attack(world, A, B, scout=1)
    recruit(world, B, spear=5)
    intel = world.view(0).rivals[1].intel
    assert (intel.second, intel.troops, intel.wall_level) == (world.second - 5, {"spear": 10}, 2)
    assert intel.stock == report.stock_left == {"wood": 2000, "iron": 2000}


def test_a_supporter_learns_the_attacking_army_and_only_its_own_losses():
    world = tiny_world()
    recruit(world, B, spear=6)
    station(world, C, B, spear=4)
    attack(world, A, B, axe=5)
    report = last_report(world, 2)
    assert (report.side, report.attackers, report.wall_before) == ("supporter", {"axe": 5}, None)
    assert (report.defenders, report.defenders_lost) == ({"spear": 4}, {"spear": 2})


def test_a_player_keeps_only_the_newest_reports():
    world = tiny_world({"game.caps.reports": 2})
    for target in B, C, C:
        attack(world, A, target, scout=1)
    assert [report.target for report in world.knowledge(0).reports] == [C, C]
    assert [rival.intel is None for rival in world.view(0).rivals] == [False, True]


def test_a_view_says_which_rival_an_attack_is_coming_from():
    world = tiny_world()
    recruit(world, B, axe=5)
    send(world, Attack, B, A, axe=5)
    incoming = {rival.place: rival.attacks_incoming for rival in world.view(0).rivals}
    assert incoming == {B: 1, C: 0}
