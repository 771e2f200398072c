"""Tests of the wide size class. To save compiling it, only `test_interpreted.py` runs them."""

import pytest
from support import invariants
from support.tiny import attack, recruit, tiny_world

import fiefdom

HOMES = [(x, y) for y in range(0, 14, 2) for x in range(0, 10, 2)]


@pytest.fixture
def crowd():
    world = tiny_world({"slots.rivals": 32, "slots.hostile": 8}, homes=HOMES)
    recruit(world, HOMES[0], axe=10)
    return world


def test_the_last_rival_slot_can_be_attacked_and_shows_its_report(crowd):
    last = crowd.view(0).rivals[31].place
    assert crowd.decode(0, "attack:rival31:raid").target == last
    crowd.step({0: "attack:rival31:raid"})
    crowd.advance(300)
    view = crowd.view(0)
    assert [one.place for one in view.rivals if one.intel] == [last]
    for invariant in invariants.OF_ANY_WORLD:
        invariant(crowd)


def test_a_hostile_slot_follows_them(crowd):
    attack(crowd, HOMES[-1], HOMES[0], axe=1)
    assert crowd.decode(0, "attack:hostile0:raid").target == HOMES[-1]


@pytest.mark.parametrize("bot", ["veteran", "planner"])
def test_a_bot_that_reads_every_slot_picks_a_legal_action(crowd, bot):
    assert crowd.action_mask(0)[fiefdom.make_agent(bot).choose(crowd, 0)]
