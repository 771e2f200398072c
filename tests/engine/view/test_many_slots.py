"""Scenarios with many slots. They have a size class of their own, so these run uncompiled."""

import pytest
from support import invariants
from support.interpreter import interpret
from support.tiny import recruit, tiny_world

import fiefdom
from fiefdom.engine.jit.kernels import COMPILED

HOMES = [(x, y) for y in range(0, 14, 2) for x in range(0, 10, 2)]
uncompiled = pytest.mark.skipif(COMPILED, reason="the first test runs it, in another process")


@pytest.mark.slow
@pytest.mark.skipif(not COMPILED, reason="the others run as they are")
def test_they_pass_without_the_compiler():
    assert "3 passed" in interpret("-m", "pytest", "-q", "-p", "no:cacheprovider", __file__)


@pytest.fixture
def crowd():
    world = tiny_world({"slots.rivals": 32}, homes=HOMES)
    recruit(world, HOMES[0], axe=10)
    return world


@uncompiled
def test_the_last_rival_slot_can_be_attacked_and_shows_its_report(crowd):
    last = crowd.view(0).rivals[31].place
    assert crowd.decode(0, "attack:rival31:raid").target == last
    crowd.step({0: "attack:rival31:raid"})
    crowd.advance(300)
    view = crowd.view(0)
    assert [one.place for one in view.rivals if one.intel] == [last]
    for invariant in invariants.OF_ANY_WORLD:
        invariant(crowd)


@uncompiled
@pytest.mark.parametrize("bot", ["veteran", "planner"])
def test_a_bot_that_reads_every_slot_picks_a_legal_action(crowd, bot):
    assert crowd.action_mask(0)[fiefdom.make_agent(bot).choose(crowd, 0)]
