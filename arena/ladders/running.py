"""Playing a protocol's games, and scoring them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.hosted.bundles import Bundle, bundle_spec
from fiefdom.agents.hosted.fingerprints import fingerprint
from fiefdom.agents.policies.files import UNRECORDED, Experience
from fiefdom.agents.policies.shipped import policy_in
from fiefdom.agents.specs import AgentLike
from fiefdom.agents.task import Task
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import check_writable, user_path
from fiefdom.configs.loader import MODIFIED, ScenarioLike
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario, Variants
from fiefdom.configs.schema.seats import Handicap
from fiefdom.configs.text import printable
from fiefdom.envs.sides import assign_by_side, count_sides, team_of

from ..calls import MAX_GAMES, Progress, as_list, check_count, provenance
from ..games import LineUp, finite_rulebook, games_per_map, winners
from ..tournament.matchups import play_matchups
from ..tournament.rows import Entrant, PlayedGame
from ..tournament.running import distinct_bundles
from ..tournament.schedules import check_size
from .breaches import breaches_of
from .protocols import Protocol, Rung, is_for, protocol_for
from .results import FILE_KIND, Benchmark, BenchmarkScore, RunScore, TrackScore
from .scores import score_of


class _Table(NamedTuple):
    """A rung of a track, or a further opponent."""

    track: int
    place: int  # in the track; all further opponents share the one after its last
    opponents: list[Bundle]
    income: float = 1


class _Form(NamedTuple):
    """How a game's scenario differs from the benchmark's."""

    variants: Variants | None
    income: float  # of all seats but the next
    seat: int


class _Game(NamedTuple):
    form: _Form
    seat: int  # of the agent under test
    line_up: LineUp


def benchmark(
    agents: AgentLike | Sequence[AgentLike],
    scenario: ScenarioLike = "duel",
    *,
    also: AgentLike | Sequence[AgentLike] = (),
    games: int | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    overrides: Overrides | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Score an agent by the protocol. Several agents are the training seeds of one method.

    The protocol is `ladder-v1` on `duel-v1`, `skirmish-v1` and `realm-v1`, and otherwise
    `ladder-v0`. `also` names opponents to report beside the ladder, and `out` a file for the
    result. Another number of `games` for each agent, or a scenario that is not the protocol's own
    as shipped, gives a result that is not standard.
    """
    book = finite_rulebook(scenario, overrides)
    loaded, protocol = book.scenario, protocol_for(book.scenario)
    if loaded.players < 2:
        raise InputError(f"{loaded.name} has one seat, and leaves none for the ladder")
    if out is not None:
        check_writable(user_path(out), FILE_KIND)
    sizes = [len(track.rungs) for track in protocol.tracks]
    scored, turns = sum(sizes), games_per_map(count_sides(loaded))
    wanted = check_count("games", protocol.games if games is None else games, MAX_GAMES)
    maps = math.ceil(wanted / (turns * scored))
    runs = distinct_bundles(as_list(agents), own_labels=False)
    if not runs:
        raise InputError("the list of agents is empty: name at least one")
    records = [_record(run, Task(book)) for run in runs]
    tables = _tables(protocol, as_list(also))
    check_size(len(runs) * len(tables) * maps * turns, loaded.players)
    entrants = [*runs, *{id(one): one for table in tables for one in table.opponents}.values()]
    schedule = [
        game
        for run in range(len(runs))
        for table in tables
        for game in _games(loaded, protocol, table, run, entrants, maps)
    ]
    rows = _play(loaded, schedule, entrants, workers, cluster, progress)
    found = [_result(loaded, row, game.seat) for row, game in zip(rows, schedule, strict=True)]
    results = np.reshape(found, (len(runs), len(tables), maps, turns, 3))
    weights = np.repeat([scored / len(sizes) / size for size in sizes], sizes)
    overall = score_of(results[:, :scored], weights)
    against = [_rung_score(table, results[:, [at]]) for at, table in enumerate(tables)]
    deviations = _deviations(loaded, protocol, maps, turns * scored)
    result = Benchmark(
        protocol=protocol.name + (MODIFIED if deviations else ""),
        standard=not deviations,
        deviations=deviations,
        **provenance(book),
        games=maps * turns * scored,
        **{key: overall[key] for key in ("score", "score_low", "score_high")},
        runs=[
            RunScore(
                **score_of(results[[at], :scored], weights),
                **Entrant.of(run)._asdict(),
                steps=steps,
                met=experience.agents,
                recorded=experience.complete,
            )
            for at, (run, (experience, steps)) in enumerate(zip(runs, records, strict=True))
        ],
        ladder=against[: sizes[0]],
        tracks=[*_track_scores(protocol, results, against, runs, [one for one, _ in records])],
        also=against[scored:],
        rows=rows,
    )
    if out is not None:
        result.save(out)
    return result


def _record(run: Bundle, task: Task) -> tuple[Experience, int | None]:
    """What a policy's file says of its training, and of its steps."""
    policy = None if run.is_users else policy_in(run.open(Path()), task)
    if policy is None or policy.header is None:
        return UNRECORDED, None
    steps = policy.header.training.get("steps")
    return policy.header.experience, steps if isinstance(steps, int) else None


def _tables(protocol: Protocol, also: list[AgentLike]) -> list[_Table]:
    rungs: list[tuple[int, int, Rung]] = [
        (number, place, rung)
        for number, track in enumerate(protocol.tracks)
        for place, rung in enumerate(track.rungs)
    ]
    specs = dict.fromkeys(spec for *_, rung in rungs for spec in rung.specs)
    bundles = {spec: bundle_spec(spec) for spec in specs}
    tables = [
        _Table(track, place, [bundles[spec] for spec in rung.specs], rung.income)
        for track, place, rung in rungs
    ]
    return tables + [_Table(0, len(protocol.tracks[0].rungs), [bundle_spec(one)]) for one in also]


def _games(
    scenario: Scenario,
    protocol: Protocol,
    table: _Table,
    run: int,
    entrants: list[Bundle],
    maps: int,
) -> Iterator[_Game]:
    """The agent plays the table's maps from its sides in turn, and the opponents all others."""
    seats = protocol.seats_in_turn([side.start for side in scenario.sides], table.place)
    turns = games_per_map(count_sides(scenario))
    variants = protocol.tracks[table.track].variants or (scenario.variants,)
    opponents = [entrants.index(one) for one in table.opponents]
    for game in range(maps * turns):
        number, seat, lap = game // turns, seats[game % len(seats)], game // len(seats)
        form = _Form(variants[lap % len(variants)], table.income, seat * (table.income != 1))
        seed = protocol.seed_of(table.track, table.place, number)
        yield _Game(
            form, seat, LineUp(seed, assign_by_side(scenario, seat, run, opponents, number))
        )


def _play(
    scenario: Scenario, schedule: list[_Game], entrants: list[Bundle], *pool: Any
) -> list[PlayedGame]:
    """In the order of the schedule. Games are played together where they have the same agents."""
    groups: dict[tuple[_Form, frozenset[int]], list[int]] = defaultdict(list)
    for at, game in enumerate(schedule):
        groups[game.form, frozenset(game.line_up.assignment)].append(at)
    forms = {form: _in_form(scenario, form) for form, _ in groups}
    keys = sorted(groups, key=lambda key: [*forms].index(key[0]))  # agents reopen for each form
    matchups = [(forms[key[0]], [schedule[at].line_up for at in groups[key]]) for key in keys]
    rows: dict[int, PlayedGame] = {}
    for key, played in zip(keys, play_matchups(matchups, entrants, *pool), strict=True):
        rows.update(zip(groups[key], played.games, strict=True))
    return [rows[at] for at in range(len(schedule))]


def _in_form(scenario: Scenario, form: _Form) -> Scenario:
    changes: dict[str, Any] = {"variants": form.variants}
    if form.income != 1:
        others = sorted({*range(scenario.players)} - {*team_of(scenario, form.seat)})
        changes["handicaps"] = dict.fromkeys(others, Handicap(income=form.income))
    return scenario.model_copy(update=changes)


def _result(scenario: Scenario, game: PlayedGame, seat: int) -> tuple[float, bool, int]:
    won = winners([row.rank for row in game.seats], scenario.teams)[seat]
    illegal = sum(game.seats[own].illegal_actions for own in team_of(scenario, seat))
    return game.seats[seat].outcome, won, illegal


def _rung_score(table: _Table, results: NDArray[np.float64]) -> BenchmarkScore:
    digests, labels, names = zip(*map(Entrant.of, table.opponents), strict=True)
    more = f" with {table.income - 1:.0%} more income" * (table.income != 1)
    label, name = (", ".join(each) + more for each in (labels, names))
    digest = fingerprint([digests, table.income]) if digests[1:] or more else digests[0]
    return BenchmarkScore(**score_of(results), label=label, name=name, digest=digest)


def _track_scores(
    protocol: Protocol,
    results: NDArray[np.float64],
    against: list[BenchmarkScore],
    runs: list[Bundle],
    experiences: list[Experience],
) -> Iterator[TrackScore]:
    first = 0
    for track in protocol.tracks if protocol.tracks[1:] else ():
        own, first = slice(first, first + len(track.rungs)), first + len(track.rungs)
        breaches = [
            printable(f"{run.label} {breach}")
            for run, experience in zip(runs, experiences, strict=True)
            for breach in breaches_of(experience, protocol, track)
        ]
        score = score_of(results[:, own])
        yield TrackScore(**score, name=track.name, rungs=against[own], breaches=breaches)


def _deviations(scenario: Scenario, protocol: Protocol, maps: int, a_round: int) -> list[str]:
    """`a_round` is the games of one map against each rung."""
    found = []
    if not is_for(protocol, scenario):
        found.append(
            f"{scenario.name} does not have the rules of {' or '.join(protocol.scenarios)}"
        )
    if maps != (standard := math.ceil(protocol.games / a_round)):
        found.append(f"{maps * a_round:,} games, in place of {standard * a_round:,}")
    return found
