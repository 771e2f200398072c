"""Which games a tournament consists of, and how they are cut into jobs.

Entrants are known here by their digests, in sorted order. So a schedule depends on neither their
labels nor the order in which they were named, and a longer one holds every game of a shorter.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.engine.state.seeds import Purpose, derive_seed

MAX_SEATS = 4_000_000  # in all games together: results are held in memory, at about 1 kB a seat
BLOCK = 8  # duels are ordered block against block, so that a job needs few agents
CANDIDATE_CIRCLES = 8


class Fixture(NamedTuple):
    """One game to play. Games on one map share a seed."""

    id: str
    seed: int
    assignment: tuple[int, ...]  # by seat, an index into the entrants


def schedule(
    digests: Sequence[str], seats: int, games: int, seed: int, teams: Sequence[int] | None = None
) -> list[Fixture]:
    """The fewest whole rounds that give each entrant `games` games. It plays a whole team."""
    count, sides = len(digests), len(teams) if teams else seats
    if sides == 2:
        rounds = -(-games // (2 * (count - 1)))
        total, line_ups = rounds * count * (count - 1), _round_robin(digests, rounds, seed)
    else:
        rounds = -(-games // min(count, sides))
        total, line_ups = rounds * count, _circles(digests, sides, rounds, seed)
    check_size(total, seats)
    if teams:
        line_ups = (
            (one, tuple(np.repeat(assignment, teams).tolist())) for one, assignment in line_ups
        )
    return [
        Fixture(
            _hash([str(map_seed), *(digests[entrant] for entrant in assignment)]),
            map_seed,
            assignment,
        )
        for map_seed, assignment in line_ups
    ]


def check_size(games: int, seats: int) -> None:
    if games * seats > MAX_SEATS:
        raise InputError(
            f"that makes {games:,} games, and with {seats:,} seats the limit is "
            f"{MAX_SEATS // seats:,}; ask for fewer games"
        )


def most_processes(seats: int) -> int:
    """How many users' agents a worker has running at once."""
    return 2 * max(BLOCK, seats)


def cut_into_jobs(
    fixtures: Iterable[Fixture], size: int, isolated: Set[int]
) -> Iterator[list[Fixture]]:
    """Runs of up to `size` games, in which few of the `isolated` entrants play."""
    job: list[Fixture] = []
    needed: set[int] = set()
    for fixture in fixtures:
        own = {entrant for entrant in fixture.assignment if entrant in isolated}
        if len(job) == size or len(needed | own) > most_processes(len(fixture.assignment)):
            yield job
            job, needed = [], set()
        job.append(fixture)
        needed |= own
    if job:
        yield job


def _round_robin(
    digests: Sequence[str], rounds: int, seed: int
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each pair plays maps of its own from both seats, whoever else has entered."""
    pairs = combinations(range(len(digests)), 2)
    for one, other in sorted(pairs, key=lambda pair: (pair[0] // BLOCK, pair[1] // BLOCK)):
        pair = int(_hash([digests[one], digests[other]]), 16)
        for number in range(rounds):
            map_seed = derive_seed(Purpose.TOURNAMENT, seed, pair, number)
            yield map_seed, (one, other)
            yield map_seed, (other, one)


def _circles(
    digests: Sequence[str], seats: int, rounds: int, seed: int
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """In a round the entrants stand in a circle, which turns past the seats of one map.

    So each plays each seat once, and with it the nation and the start that the map gives that seat.
    Of a few random circles, the one is taken whose neighbours have met least so far.
    """
    count, field = len(digests), int(_hash(digests), 16)
    places = (np.arange(count)[:, None] + np.arange(seats)) % count  # by game and seat
    present = np.zeros((count, count))
    np.put_along_axis(present, places, 1, axis=1)
    together, meetings = present.T @ present, np.zeros((count, count))  # by place, and by entrant
    for number in range(rounds):
        map_seed = derive_seed(Purpose.TOURNAMENT, seed, field, number)
        # A bit generator's raw stream is the same in every version of NumPy.
        lots = np.random.PCG64(map_seed).random_raw((CANDIDATE_CIRCLES, count))
        circles = np.argsort(lots, axis=1, kind="stable")
        met = meetings[circles[:, :, None], circles[:, None, :]]
        circle = circles[(met * together).sum(axis=(1, 2)).argmin()]
        meetings[np.ix_(circle, circle)] += together
        yield from ((map_seed, tuple(assignment)) for assignment in circle[places].tolist())


def _hash(words: Sequence[str]) -> str:
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]
