"""Event tiles. A den holds 10 spears and 300 wood, and pays 7 iron a kill and 100 for the last."""

import pytest
from support.tiny import (
    DEN,
    A,
    B,
    advance_to,
    attack,
    city,
    entries,
    event_tiles,
    found,
    recruit,
    send,
    station,
    tiny_world,
)

from fiefdom import World
from fiefdom.orders import Attack, Support


def with_den(overrides=None):
    world = tiny_world(DEN | (overrides or {}))
    world.advance(100)
    return world, event_tiles(world)[0].place


def test_event_tiles_appear_each_period_in_a_settled_block_up_to_its_cap():
    world, counts = tiny_world(DEN | {"game.spawning.per_block": 2}), []
    for second in 99, 100, 200, 900:
        advance_to(world, second)
        counts.append(len(event_tiles(world)))
    assert counts == [0, 1, 2, 2]
    for den in event_tiles(world):
        assert (den.owner, den.garrison, den.stock["wood"]) == (None, {"spear": 10}, 300)
        assert (den.place[0] // 5, den.place[1] // 5) == (1, 1)


def test_founding_settles_a_block():
    world = tiny_world(DEN)
    found(world, A, (4, 5))
    world.advance(100)
    assert [den.place[0] // 5 for den in event_tiles(world)] == [0, 1]


def test_each_template_is_rolled_and_one_that_passed_is_picked():
    def template(chance):
        return {"chance": chance, "guards": {"axe": {"count": 1}}}

    events = {"never": template(0), "half": template(0.5), "always": template(1)}
    picked = []
    for seed in range(8):
        spawning = {"period_seconds": 10, "per_block": 20}
        world = tiny_world({"game.events": events, "game.spawning": spawning}, seed=seed)
        world.advance(200)
        picked += [tile.event for tile in event_tiles(world)]
    assert len(picked) == 160
    assert "never" not in picked
    assert picked.count("half") == pytest.approx(160 / 4, abs=17)  # three standard deviations


def test_each_kill_is_paid_and_the_guards_regrow_up_to_their_number():
    world, den = with_den()
    attack(world, A, den, axe=3)
    assert entries(world, "bounty_paid")[0].resources == {"iron": 3 * 7}
    guards = []
    for second in 1099, 1100, 2100:
        advance_to(world, second)
        guards.append(city(world, den).garrison["spear"])
    assert guards == [7, 9, 10]


def test_an_event_tile_is_looted_pays_for_annihilation_and_goes_but_is_never_captured():
    world, den = with_den()
    report = attack(world, A, den, axe=20, lord=1)
    assert (report.loot, report.captured) == ({"wood": 100, "iron": 0}, False)
    assert entries(world, "bounty_paid")[0].resources == {"iron": 10 * 7 + 100}
    assert den not in [one.place for one in world.cities()]
    assert world.armies()[0].troops == {"axe": 10, "lord": 1}


def test_an_event_tile_can_be_supported_and_pays_only_for_its_own_guards():
    world, den = with_den()
    station(world, B, den, spear=10)
    attack(world, A, den, axe=10)
    assert city(world, den).garrison == city(world, den).guests == {"spear": 5}
    assert entries(world, "bounty_paid")[0].resources == {"iron": 5 * 7}


@pytest.mark.parametrize("march", [Attack, Support])
def test_an_army_turns_back_from_an_event_tile_that_has_gone(march):
    world, den = with_den({"game.units.ram.speed": 9, "game.events.den.regrow_seconds": None})
    recruit(world, B, ram=1)
    send(world, march, B, den, ram=1)
    attack(world, A, den, axe=20)
    world.advance(5000)
    assert (len(entries(world, "battle")), city(world, B).garrison) == (1, {"ram": 1})


def test_saving_just_after_a_producing_event_tile_has_gone_changes_nothing(tmp_path):
    world, den = with_den({"game.events.den.production.wood": 3600})
    attack(world, A, den, axe=20)
    world.advance(10)
    world.save(tmp_path / "world.npz")
    loaded = World.load(tmp_path / "world.npz")
    for one in (world, loaded):
        one.advance(1000)
    assert loaded.digest() == world.digest()
