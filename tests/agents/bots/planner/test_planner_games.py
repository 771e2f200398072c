"""Whole games."""

import pytest
from support.games import over_random_games
from support.planning import Seated
from support.play import living, moments
from support.scramble import scramble

import fiefdom

POLIS = fiefdom.load_game("polis")


@pytest.mark.parametrize(
    ("scenario", "rival", "least"),
    [("duel", "random", 0.9), ("polis", "random", 0.9), ("duel", "rule", 0.6)],
)
def test_it_wins(scenario, rival, least):
    result = fiefdom.evaluate("planner", scenario, rival, games=20)
    assert result.win_rate >= least
    assert result.illegal_actions == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "deeds"),
    [
        ("polis", "cities_founded exchanges researches scoutings raids supports_sent recalls"),
        ("highlands", "cities_founded raids cities_captured"),
    ],
)
def test_it_uses_what_a_game_offers(scenario, deeds):
    games = [fiefdom.match(["planner", "veteran"], scenario, seed).world for seed in range(6)]
    unused = [deed for deed in deeds.split() if not any(one.counters(0)[deed] for one in games)]
    assert unused == []


def test_it_takes_over_a_seat_and_makes_more_of_it_than_nobody_would():
    lapse = {"seats": [0], "steps": {"min": 150, "max": 150}}
    left, kept = (
        fiefdom.match(["boomer", "random"], overrides={"inactivity": lapse | care}).world
        for care in ({}, {"caretaker": "planner"})
    )
    assert kept.standings()[0].outcome == 1
    assert kept.standings()[0].points > 2 * left.standings()[0].points


@pytest.mark.slow
@over_random_games(4)
def test_what_it_cannot_see_reaches_neither_its_choices_nor_its_memory(scenario, seed):
    honest = fooled = None
    for world in moments(scenario, seed, every=20):
        seat = honest.seat if honest else living(world)[0]
        honest, fooled = honest or Seated(world, seat), fooled or Seated(world, seat)
        if seat in living(world):
            twin = world.clone()
            scramble(twin, seat, seed)
            assert fooled.choice(twin) == honest.choice(world)
            assert fooled.memory.tobytes() == honest.memory.tobytes()
    assert honest.memory["place_count"] > 0


@pytest.mark.parametrize(
    ("lacking", "counter"),
    [
        ({"game.buildings.marketplace": None}, "exchanges"),
        ({f"game.technologies.{name}": None for name in POLIS.technologies}, "researches"),
        (
            {
                "game.units.colonist": None,
                "game.armies.conquest": None,
                "game.technologies.conquest": None,
                "game.buildings.senate.recruitment": [],
            },
            "cities_captured",
        ),
    ],
)
def test_it_plays_on_without_a_market_research_or_a_conqueror(lacking, counter):
    game = fiefdom.match(["planner", "random"], "polis", overrides=lacking)
    first = game.standings[0]
    assert (first.label, first.result, first.illegal_actions) == ("planner", "win", 0)
    assert first.counters[counter] == 0
