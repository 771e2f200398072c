"""A game takes the size class that fits it, and plays and is stored the same in any."""

import copy
from pathlib import Path

import numpy as np
import pytest

from fiefdom import BatchEnv, InputError, World, load_scenario
from fiefdom.agents.hosted import host
from fiefdom.agents.task import Task
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.round import entries
from fiefdom.engine.state.sizes import LARGEST, SMALL, common_class, tightest_class
from fiefdom.engine.tables.rulebook import SPECIALISED_SEATS, rulebook_of, rulebooks_for
from fiefdom.engine.tables.rulebook_set import RulebookSet


def duel(**overrides):
    return load_scenario("duel", {f"game.{key}": value for key, value in overrides.items()})


def own_class(*scenarios):
    return rulebooks_for(scenarios, SPECIALISED_SEATS // 2)[0].sizes


@pytest.fixture
def by_default(monkeypatch):
    monkeypatch.delenv("FIEFDOM_SPECIALISE")


@pytest.mark.parametrize("caps", [{"build_queue": 3}, {"training_queue": 5}, {"marches": 5}])
def test_one_cap_past_the_small_class_takes_the_largest(caps):
    assert common_class([duel()]) == SMALL
    assert common_class([duel(), duel(caps=caps)]) == LARGEST


def test_the_tightest_class_holds_the_game():
    """It has 3 resources, 5 types, 13 units, 13 buildings, and 4 that recruit."""
    assert tightest_class([load_scenario("skirmish")]).lengths == (4, 8, 16, 16, 2, 8, 4, 16)


def test_only_a_scenario_with_many_slots_takes_a_wide_class():
    usual, many = (load_scenario("duel", {"slots.rivals": count}) for count in (8, 9))
    assert common_class([usual]) == SMALL
    assert common_class([many]) == SMALL._replace(targets=48)
    assert common_class([load_scenario(usual, {"slots.hostile": 8})]) == SMALL
    seventeen = load_scenario("skirmish", {"slots": {"rivals": 8, "events": 2, "hostile": 7}})
    assert common_class([seventeen]) == LARGEST._replace(targets=48)


def test_only_many_seats_get_a_class_of_their_own(by_default):
    assert rulebooks_for([duel()], SPECIALISED_SEATS // 2 - 1)[0].sizes == SMALL
    assert ("Rules", "building_count", 6) in own_class(duel()).constants


def test_a_change_of_numbers_needs_no_new_class(by_default):
    assert own_class(duel(march_speed=3, sight=2)) == own_class(duel())


def test_a_list_has_only_the_constants_that_its_games_share(by_default):
    fewer = own_class(duel(), duel(caps={"build_queue": 3}))
    assert own_class(duel()).constants - fewer.constants == {("Rules", "build_queue", 2)}
    assert fewer.jobs == 3


def test_a_choice_that_is_neither_0_nor_1_is_refused_and_no_file_is_blamed(monkeypatch):
    monkeypatch.setenv("FIEFDOM_SPECIALISE", "no")
    with pytest.raises(InputError, match=r"^FIEFDOM_SPECIALISE .* not 'no'"):
        World.load(Path(__file__).parents[2] / "samples" / "world-v1.npz")


def test_a_list_has_a_timer_for_each_block_if_any_of_its_games_has_events():
    with_events = load_scenario("skirmish", {"slots.events": 0})
    removed = {f"game.events.{name}": None for name in with_events.game.events}
    without = load_scenario("skirmish", {"slots.events": 0, **removed})
    lengths = Worlds(RulebookSet(rulebooks_for([without, with_events], 1)), 1).lengths
    assert lengths["timers"] >= 2 * lengths["cities"] + lengths["armies"]


@pytest.mark.slow
def test_a_planning_agent_is_made_ready_in_the_class_of_its_game(monkeypatch):
    met = []
    monkeypatch.setattr(host, "roll_out", lambda world, steps: met.append(world.location[0].book))
    book = rulebook_of(load_scenario("polis", {"ending.steps": 1}))
    host.precompile("act_knowledge", Task(book))
    assert [one.sizes for one in met] == [LARGEST]


@pytest.mark.slow
def test_rules_of_one_class_cannot_open_a_world_of_another():
    worlds = Worlds(rulebook_of(duel(), LARGEST), 1)
    with pytest.raises(TypeError, match="other sizes"):
        entries.settle_all(rulebook_of(duel()).table, worlds.buffers)


@pytest.mark.slow
def test_a_game_plays_and_is_stored_the_same_in_its_own_class(monkeypatch, tmp_path):
    common = BatchEnv("skirmish", 6)
    monkeypatch.setenv("FIEFDOM_SPECIALISE", "1")
    own = BatchEnv("skirmish", 6)
    monkeypatch.undo()
    assert own.seating.worlds.buffers.nbytes < 0.7 * common.seating.worlds.buffers.nbytes
    np.testing.assert_equal(own.reset(3), common.reset(3))
    for step in range(400):
        own = copy.deepcopy(own) if step == 200 else own
        actions = common.sample_actions()
        assert all(map(np.array_equal, own.step(actions), common.step(actions)))
    own.world(2).save(tmp_path / "own.world")
    assert World.load(tmp_path / "own.world").digest() == common.world(2).digest()
