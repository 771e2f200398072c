from collections import Counter
from itertools import combinations

import pytest

from fiefdom import InputError
from fiefdom.arena.tournament.schedules import cut_into_jobs, schedule


def digests(count):
    return [f"{number:02}" for number in range(count)]


def ids(fixtures):
    return {fixture.id for fixture in fixtures}


def test_each_pair_plays_each_of_its_maps_from_both_seats():
    fixtures = schedule(digests(4), seats=2, games=12, seed=0)
    assert Counter(f.assignment for f in fixtures) == {
        (one, other): 2 for one in range(4) for other in range(4) if one != other
    }
    assert {(f.seed, f.assignment[::-1]) for f in fixtures} == {
        (f.seed, f.assignment) for f in fixtures
    }
    assert len(ids(fixtures)) == 24


@pytest.mark.parametrize(("count", "seats"), [(2, 3), (3, 8), (8, 8), (11, 4)])
def test_on_each_map_each_entrant_plays_each_seat_once(count, seats):
    fixtures = schedule(digests(count), seats, games=3 * min(count, seats), seed=0)
    places = Counter((f.seed, seat, who) for f in fixtures for seat, who in enumerate(f.assignment))
    assert len(places) == 3 * seats * count
    assert set(places.values()) == {1}
    assert len(ids(fixtures)) == len(fixtures)


def test_in_a_large_field_every_pair_meets_about_equally_often():
    fixtures = schedule(digests(10), seats=4, games=300, seed=0)
    meetings = Counter(pair for f in fixtures for pair in combinations(sorted(f.assignment), 2))
    even = 300 * 3 / 9
    assert len(meetings) == 45
    assert 0.9 * even <= min(meetings.values()) <= max(meetings.values()) <= 1.1 * even


@pytest.mark.parametrize("seats", [2, 3])
def test_more_games_extend_a_schedule_and_another_seed_shares_nothing(seats):
    short = ids(schedule(digests(5), seats, 20, seed=0))
    assert short < ids(schedule(digests(5), seats, 50, seed=0))
    assert not short & ids(schedule(digests(5), seats, 20, seed=1))


def test_a_newcomer_changes_no_other_pairs_duels():
    assert ids(schedule(["b", "c"], 2, 10, 0)) < ids(schedule(["a", "b", "c"], 2, 20, 0))


def test_games_are_rounded_up_to_whole_rounds():
    assert len(schedule(digests(3), seats=2, games=5, seed=0)) == 3 * 8 / 2


@pytest.mark.parametrize(("seats", "most"), [(2, 16), (10, 20)])
def test_a_job_is_short_and_needs_few_processes(seats, most):
    fixtures = schedule(digests(30), seats, 200, seed=0)
    jobs = list(cut_into_jobs(fixtures, 128, isolated=set(range(30))))
    assert [fixture for job in jobs for fixture in job] == fixtures
    assert max(map(len, jobs)) <= 128
    assert max(len({who for f in job for who in f.assignment}) for job in jobs) == most


def test_more_games_than_memory_holds_are_refused():
    with pytest.raises(InputError, match="fewer games"):
        schedule(digests(30), seats=2, games=10**6, seed=0)
