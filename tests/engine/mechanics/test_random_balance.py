"""Over random games: the books balance to the unit, and no city is beyond saving."""

import pytest
from hypothesis import assume
from support import invariants
from support.games import over_random_games
from support.play import moments, played_out
from support.tiny import city

from fiefdom import load_scenario
from fiefdom.engine.state.codes import Happening, Refusal
from fiefdom.orders import Downgrade, Upgrade

pytestmark = pytest.mark.slow


def test_random_play_reaches_every_kind_of_happening_and_often_captures():
    games = []

    def play(scenario, seed):
        journal = played_out(scenario, seed).journal
        games.append({entry.kind for entry in journal if str(entry)})

    over_random_games(18)(play)()
    over_random_games(10, switches=[], always=["politics"])(play)()
    assert set().union(*games) == {happening.name.lower() for happening in Happening}
    assert sum("captured" in kinds for kinds in games) >= len(games) / 2


@pytest.mark.parametrize(
    "invariant",
    [
        invariants.it_is_fit_to_be_loaded,
        invariants.totals_in_a_view_equal_sums_over_buildings_cities_and_armies,
    ],
)
@over_random_games(12, starts=True)
def test_all_through_random_play(invariant, scenario, seed):
    for world in moments(scenario, seed, every=40):
        invariant(world)


@pytest.mark.parametrize("invariant", invariants.WITH_A_JOURNAL)
@over_random_games(12, starts=True)
def test_after_random_play(invariant, scenario, seed):
    invariant(played_out(scenario, seed))


@over_random_games(12)
def test_outcomes_sum_to_zero_and_are_shared_within_a_team(scenario, seed):
    brief = load_scenario(scenario, {"ending.steps": 40})
    invariants.outcomes_sum_to_zero_and_are_shared_within_a_team(played_out(brief, seed))


@over_random_games(10, endings=False, switches=["research", "prerequisites", "teams"])
def test_a_city_that_is_pulled_down_after_random_play_can_grow_and_march_again(scenario, seed):
    world = next(moments(scenario, seed, every=50))
    world.advance(500)  # every army lands
    assume(not world.over)
    crowded = max((one for one in world.cities() if not one.event), key=lambda one: one.population)

    def do_all(job):
        orders = [job(city=crowded.place, building=name) for name in crowded.levels]
        while True:
            world.advance(400)  # the queue runs out, and the stores fill
            given = 0
            for order in orders:
                if world.refusal(crowded.owner, order) == Refusal.NONE:
                    world.order(crowded.owner, order)
                    given += 1
            if not given:
                return city(world, crowded.place)

    ruin, rebuilt = do_all(Downgrade), do_all(Upgrade)
    assert ruin.points == ruin.levels["camp"] == 0
    assert rebuilt.points > 0
    assert rebuilt.levels["camp"] > 0
