import pytest
from support.tiny import A, C, advance_to, give, last_report, recruit, tiny_world

from fiefdom.orders import Attack


@pytest.mark.parametrize("raid", [False, True])
def test_both_sides_learn_whether_a_battle_was_a_raid(raid):
    world = tiny_world({"game.combat.kind": "blended"})
    recruit(world, A, axe=5)
    give(world, Attack(city=A, target=C, troops={"axe": 5}, raid=raid))
    advance_to(world, world.journal[-1].amount)
    assert [last_report(world, player).raid for player in (0, 2)] == [raid, raid]
