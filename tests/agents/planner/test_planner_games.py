"""Whole games."""

import pytest
from support.games import over_random_games
from support.planning import Seated, planner
from support.play import living, moments
from support.scramble import scramble

import fiefdom


@pytest.mark.parametrize(
    ("scenario", "rival", "least"),
    [("duel", "random", 0.9), ("polis", "random", 0.9), ("duel", "rule", 0.6)],
)
def test_it_wins(scenario, rival, least):
    result = fiefdom.evaluate(planner(), scenario, rival, games=20)
    assert result.win_rate >= least
    assert result.illegal_actions == 0


def test_in_skirmish_it_founds_trades_scouts_raids_supports_and_captures():
    world = fiefdom.match(planner(), "skirmish", seed=0).world
    wanted = "cities_founded exchanges scoutings raids supports_sent recalls cities_captured"
    for name in wanted.split():
        assert sum(world.counters(seat)[name] for seat in range(8)), name


@over_random_games(4)
def test_what_it_cannot_see_reaches_neither_its_choices_nor_its_memory(scenario, seed):
    plain = fooled = None
    for world in moments(scenario, seed, every=20):
        plain, fooled = plain or Seated(world), fooled or Seated(world)
        if 0 in living(world):
            twin = world.clone()
            scramble(twin, 0, seed)
            assert fooled.choice(twin) == plain.choice(world)
            assert fooled.memory.tobytes() == plain.memory.tobytes()
    assert plain.memory["place_count"] > 0


@pytest.mark.parametrize(
    ("lacking", "counter"),
    [
        ({"game.buildings.marketplace": None}, "exchanges"),
        (
            {
                "game.units.colonist": None,
                "game.armies.conquest": None,
                "game.buildings.senate.recruitment": [],
            },
            "cities_captured",
        ),
    ],
)
def test_it_plays_on_without_a_market_or_a_conqueror(lacking, counter):
    whole, bare = (
        fiefdom.match([planner(), "random"], "polis", overrides=one) for one in (None, lacking)
    )
    assert whole.world.counters(0)[counter] > 0 == bare.world.counters(0)[counter]
    assert (bare.standings[0].player, bare.standings[0].illegal_actions) == (0, 0)
