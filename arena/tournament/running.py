"""Many agents against each other: schedule the games, play those not yet stored, and rate them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fiefdom.agents.hosted.bundles import Bundle, bundle_spec
from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import ScenarioLike
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.text import printable
from fiefdom.engine.state.seeds import check_seed
from fiefdom.engine.tables.rulebook import rulebook_of

from ..calls import MAX_GAMES, JsonResult, Progress, check_count, provenance
from ..games import chunk_size, finite_rulebook
from ..pools import Pool, open_pool
from .rows import Entrant, PlayedGame
from .runner import GameRunner
from .schedules import Fixture, cut_into_jobs, schedule
from .standings import GameTable, RatedEntrant
from .store import Conditions, TournamentStore

MAX_ENTRANTS = 256


@dataclass(frozen=True)
class Tournament(JsonResult):
    """It follows from the entrants, scenario, games and seed, and not from how it was run."""

    scenario: str
    scenario_digest: str
    version: str
    seed: int
    games: int  # in all
    standings: list[RatedEntrant]  # best first
    win_matrix: list[list[float | None]]  # the row's score against the column, in that order
    meetings: list[list[int]]
    by_seat: list[dict[str, Any]]
    by_nation: list[dict[str, Any]]
    lengths: list[dict[str, int]]
    endings: dict[str, int]
    forfeit_causes: list[dict[str, Any]]
    rows: list[PlayedGame] = field(repr=False)


def tournament(
    agents: Sequence[AgentLike],
    scenario: ScenarioLike = "duel",
    games: int = 400,
    seed: int = 0,
    *,
    out: str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    move_seconds: float = 10.0,
    overrides: Overrides | None = None,
    progress: Progress | None = None,
) -> Tournament:
    """Give each agent at least `games` games against the others, and rate them.

    An agent plays a whole team. Games are kept in the folder `out`, and those that it already holds
    are not played again, unless a time limit or the machine may have decided them. `progress` is
    told how many games are done, and how many there are.
    """
    seed, games = check_seed(seed), check_count("games", games, MAX_GAMES)
    book = finite_rulebook(scenario, overrides)
    if book.scenario.players < 2:
        raise InputError(f"{book.scenario.name} has one seat, and a tournament needs two or more")
    if not isinstance(agents, list | tuple) or len(agents) < 2:
        raise InputError("a tournament needs a list of two or more agents")
    if len(agents) > MAX_ENTRANTS:
        raise InputError(f"a tournament has at most {MAX_ENTRANTS} entrants, not {len(agents):,}")
    entrants = sorted(distinct_bundles(agents), key=lambda entrant: entrant.digest)
    names = list(map(Entrant.of, entrants))
    digests, teams = [one.digest for one in entrants], book.scenario.teams
    fixtures = schedule(digests, book.scenario.players, games, seed, teams)
    runner = GameRunner(book.scenario, entrants, move_seconds)
    store = TournamentStore(out, book.scenario, seed)
    with open_pool(workers, cluster) as pool:
        runner.prepare()
        with store.open():
            conditions = Conditions.of_run(move_seconds, workers, cluster)
            rows = _play(fixtures, runner, conditions, pool, store, progress or (lambda *_: None))
            table = GameTable(rows, names, teams)
            result = Tournament(**provenance(book), seed=seed, **table.summary(seed), rows=rows)
            if store.out:
                store.write_csv(rows)
                store.write_report(result.to_json(), table.examples(result.standings))
    return result


def distinct_bundles(agents: Sequence[AgentLike], *, own_labels: bool = True) -> list[Bundle]:
    """The agents' bundles. No two may have the same content, or with `own_labels` one label."""
    by_digest: dict[str, Bundle] = {}
    labels: set[str] = set()
    for entrant in map(bundle_spec, agents):
        label = printable(entrant.label)
        if twin := by_digest.get(entrant.digest):
            raise InputError(
                f"duplicate entrants: {printable(twin.label)} and {label} are the same agent, "
                "going by their content; leave one out"
            )
        if own_labels and label in labels:
            raise InputError(f"duplicate label {label}: give each its own, as in LABEL=SPEC")
        by_digest[entrant.digest] = entrant
        labels.add(label)
    return list(by_digest.values())


def _play(
    fixtures: Sequence[Fixture],
    runner: GameRunner,
    conditions: Conditions,
    pool: Pool,
    store: TournamentStore,
    progress: Progress,
) -> list[PlayedGame]:
    """The game of each fixture, from the file or else from the pool."""
    wanted, size = {fixture.id for fixture in fixtures}, chunk_size(rulebook_of(runner.scenario))
    known = store.resume(map(Entrant.of, runner.entrants), wanted, conditions)
    isolated = {index for index, entrant in enumerate(runner.entrants) if entrant.is_users}
    # Cut before the stored games are taken out, so that a resumed run has the same jobs.
    jobs = [
        unplayed
        for job in cut_into_jobs(fixtures, size, isolated)
        if (unplayed := [fixture for fixture in job if fixture.id not in known])
    ]
    done = len(fixtures) - sum(map(len, jobs))
    progress(done, len(fixtures))
    for played in pool(runner, jobs):
        for entrant, output in played.output.items():
            store.append_log(runner.entrants[entrant], output)
        store.add(played, conditions._replace(slowest_move=played.slowest_move))
        known.update((game.id, game) for game in played.games)
        done += len(played.games)
        progress(done, len(fixtures))
    return [known[fixture.id] for fixture in fixtures]
