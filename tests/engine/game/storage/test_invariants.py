"""Each invariant notices a world that has been tampered with."""

import numpy as np
import pytest
from support import invariants

from fiefdom import BatchEnv, World, roll_out
from fiefdom.engine.game.storage.ranges import InvariantError

# An invariant, and the column of a table to change and by how much.
FAULTS = [
    (invariants.no_action_was_illegal, "seats.illegal_actions", 1),
    (invariants.it_is_fit_to_be_loaded, "cities.away", 1),
    (invariants.totals_in_a_view_equal_sums_over_buildings_cities_and_armies, "players.income", 1),
    (invariants.the_cached_survey_equals_a_fresh_one, "surroundings.aims.tiles.sites", 3),
    (
        invariants.features_and_threats_equal_a_walk_over_all_that_is_known,
        "players.threat.count",
        1,
    ),
    (
        invariants.slots_and_knowledge_equal_a_search_of_the_whole_map,
        "surroundings.aims.tiles.sites",
        3,
    ),
    (invariants.stock_is_what_was_produced_plus_what_the_journal_records, "cities.stock", 1),
    (invariants.troops_are_those_raised_less_those_lost, "cities.garrison", 1),
    (invariants.counters_agree_with_the_journal, "players.counters.upgrades", 1),
    (invariants.outcomes_sum_to_zero_and_are_shared_within_a_team, "players.outcome", 0.5),
]


def test_every_invariant_has_a_fault():
    listed = (*invariants.OF_ANY_WORLD, *invariants.WITH_A_JOURNAL, *invariants.ONCE_IT_IS_OVER)
    assert tuple(invariant for invariant, *_ in FAULTS) == listed


@pytest.mark.parametrize(("invariant", "column", "change"), FAULTS)
def test_an_invariant_holds_until_the_world_is_tampered_with(invariant, column, change):
    world = World("duel", 0, journal=True)
    roll_out(world, "rule", 60)
    invariant(world)
    name, *fields = column.split(".")
    values = world.location[0].table(name)
    for field in fields:
        values = values[field]
    values += change
    with pytest.raises((AssertionError, InvariantError)):
        invariant(world)


@pytest.mark.parametrize(("field", "value"), [("obs", 9), ("rewards", np.nan), ("masks", 0)])
def test_a_step_is_within_bounds_until_it_is_tampered_with(field, value):
    env = BatchEnv("duel")
    invariants.step_is_within_bounds(env, step := env.reset(0))
    getattr(step, field).flat[0] = value
    with pytest.raises(AssertionError):
        invariants.step_is_within_bounds(env, step)
