"""Hostile slots hold the cities that are attacking the player or lately did, wherever they are."""

import pytest
from support import invariants
from support.tiny import A, attack, build, found, recruit, refusal, send, tiny_world

import fiefdom
from fiefdom.orders import Attack, Refusal, Support

NEAR, SEEN, OUTPOST, FAR = (5, 6), (5, 8), (9, 5), (13, 5)


def feud(**overrides):
    """Player 3 sees A from an outpost, and A sees all but FAR. Only NEAR has a rival slot."""
    slots = {"slots.rivals": 1, "slots.hostile": 2, "game.sight": 4}
    world = tiny_world(slots | overrides, homes=(A, NEAR, SEEN, FAR))
    found(world, FAR, OUTPOST)
    build(world, FAR, wall=1)
    for place in (A, NEAR, SEEN, OUTPOST, FAR):
        recruit(world, place, axe=10)
    return world


def hostile(world):
    return [city.place for city in world.view(0).hostile]


def features(world, group):
    named = zip(world.feature_names, world.observe(0).tolist(), strict=True)
    return {name.partition(".")[2]: value for name, value in named if name.startswith(group)}


def test_they_add_to_the_spaces_with_a_rival_slots_features_and_armies():
    plain, world = feud(**{"slots.hostile": 0}), feud()
    assert world.feature_names[: len(plain.feature_names)] == plain.feature_names
    assert list(features(world, "hostile1.")) == list(features(world, "rival0."))
    assert set(world.action_names) - set(plain.action_names) == {
        f"attack:hostile{slot}:{army}" for slot in (0, 1) for army in ("raid", "conquest")
    }
    assert not any(features(world, "hostile0.").values())
    assert not any("hostile" in name for name in world.view(0).legal_actions)


def test_attacks_on_their_way_come_soonest_first_and_then_reports_newest_first():
    world = feud()
    for place in (NEAR, FAR, SEEN):
        send(world, Attack, place, A, axe=1)
    assert hostile(world) == [SEEN, FAR]
    world.advance(60)
    assert hostile(world) == [FAR, SEEN]
    world.advance(100)
    assert hostile(world) == [FAR, SEEN]
    send(world, Attack, OUTPOST, A, axe=1)
    assert hostile(world) == [OUTPOST, FAR]


def test_attacks_on_the_current_city_come_before_sooner_ones_on_another():
    world = feud()
    send(world, Attack, SEEN, found(world, A, (4, 7)), axe=1)
    send(world, Attack, FAR, A, axe=1)
    assert (world.view(0).city.place, hostile(world)) == (A, [FAR, SEEN])


def test_a_city_leaves_with_its_report_or_when_it_is_captured():
    world = feud(**{"game.caps.reports": 3})
    attack(world, FAR, A, axe=1)
    attack(world, SEEN, A, axe=1)
    recruit(world, A, axe=100, lord=1)
    world.advance(send(world, Attack, A, SEEN, axe=100, lord=1) - world.second)
    assert hostile(world) == [FAR]
    attack(world, A, NEAR, axe=1)
    assert hostile(world) == []


def test_only_a_city_in_sight_shows_its_owner_nation_and_points():
    world = feud()
    build(world, SEEN, wall=2)
    for place in (SEEN, FAR):
        send(world, Attack, place, A, axe=1)
    shown = [(one.owner, one.nation, one.points) for one in world.view(0).hostile]
    assert shown == [(2, "north", 2), (None, None, 0)]
    unseen = {name for name, value in features(world, "hostile1.").items() if value}
    assert unseen == {"present", "east", "distance", "attacks_incoming"}


def test_a_city_out_of_sight_can_be_scouted_by_an_action():
    world = feud(**{"game.armies.spies": {"share": {"scout": 1}}})
    attack(world, FAR, A, axe=1)
    recruit(world, A, scout=1)
    world.step({0: "attack:hostile0:spies"})
    assert world.view(0).hostile[0].attacks_under_way == 1
    world.advance(40)
    intel = world.view(0).hostile[0].intel
    assert (intel.troops, intel.wall_level) == ({"axe": 10}, 1)


@pytest.mark.parametrize(("slots", "answer"), [(0, Refusal.NO_KNOWN_TARGET), (1, Refusal.NONE)])
def test_an_exact_order_strikes_back_only_with_hostile_slots_but_needs_no_free_one(slots, answer):
    world = feud(**{"slots.hostile": slots})
    order = {"city": A, "target": FAR, "troops": {"axe": 1}}
    assert refusal(world, Attack(**order)) == Refusal.NO_KNOWN_TARGET
    send(world, Attack, FAR, A, axe=1)
    send(world, Attack, SEEN, A, axe=1)
    assert FAR not in hostile(world)
    for seconds in (0, 200):
        world.advance(seconds)
        assert refusal(world, Attack(**order)) == answer
        assert refusal(world, Support(**order)) == Refusal.NO_KNOWN_TARGET


@pytest.mark.slow
def test_an_imagined_or_loaded_world_has_the_same_hostile_cities(tmp_path):
    world = feud()
    attack(world, FAR, A, axe=1)
    send(world, Attack, SEEN, A, axe=1)
    world.save(tmp_path / "world")
    for other in (world.knowledge(0).imagine(0), fiefdom.World.load(tmp_path / "world")):
        assert other.view(0) == world.view(0)


@pytest.mark.slow
@pytest.mark.parametrize("fog", [True, False])
def test_in_a_crowded_war_they_agree_with_the_oracle_and_leave_the_bots_games_alone(fog):
    overrides = {"fog": fog, "slots.rivals": 2, "game.sight": 5}
    plain = fiefdom.World("realm", 0, overrides=overrides)
    world = fiefdom.World("realm", 0, overrides=overrides | {"slots.hostile": 3})
    shown = 0
    for steps in (300, *[7] * 6):
        fiefdom.roll_out(world, "veteran", steps)
        fiefdom.roll_out(plain, "veteran", steps)
        invariants.hostile_slots_hold_the_most_pressing_attackers_with_no_rival_slot(world)
        invariants.features_and_threats_equal_a_walk_over_all_that_is_known(world)
        shown += len(world.view(invariants.someone(world)).hostile)
    assert shown
    assert world.cities() == plain.cities()
