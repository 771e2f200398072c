"""The whole experiment: play the games that are not yet stored, and say what they show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.state.seeds import check_seed

from ..calls import Progress, check_count, provenance
from ..games import finite_rulebook
from ..pools import Pool, open_pool
from .design import PLAYERS, SCENARIO, Variant, choose_variants
from .findings import findings
from .games import ExperimentGame, Simulator
from .store import ExperimentStore

EXPERIMENTS = ("fibich",)
MAX_REPEATS = 1000  # the results are held in memory, at 18 kB a game
JOB_GAMES = 20


@dataclass(frozen=True)
class Reproduction:
    """It follows from the variants, repeats, seed and overrides, and not from how it was run."""

    experiment: str
    scenario: str
    scenario_digest: str
    version: str
    seed: int
    repeats: int
    games: int
    hypothesis: dict[str, Any] | None
    variants: list[dict[str, Any]] = field(repr=False)
    reported: list[dict[str, Any]] = field(repr=False)
    sets: list[dict[str, Any]] = field(repr=False)
    rows: list[ExperimentGame] = field(repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """What `fiefdom reproduce --json` prints."""
        return {key: value for key, value in vars(self).items() if key != "rows"}


def reproduce(
    experiment: str,
    repeats: int = 100,
    seed: int = 0,
    *,
    out: str | Path | None = None,
    variants: Sequence[str] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    overrides: Overrides | None = None,
    progress: Progress | None = None,
) -> Reproduction:
    """Run a published experiment, "fibich", with `repeats` games of each variant.

    `variants` names some, as in `["20:20:60"]`, in place of all 66. Games are kept in the folder
    `out`, and those that it already holds are not played again. `overrides` changes the scenario at
    the triangle's centre. `progress` is told how many games are done, and how many there are.
    """
    if experiment not in EXPERIMENTS:
        raise InputError(unknown("experiment", str(experiment), EXPERIMENTS))
    seed, repeats = check_seed(seed), check_count("repeats", repeats, MAX_REPEATS)
    book = finite_rulebook(SCENARIO, overrides)
    centre = book.scenario
    if centre.players != PLAYERS or len(book.nations) != 1:
        raise InputError(f"the experiment needs {PLAYERS} players and one nation")
    scenarios = {variant: variant.scenario(centre) for variant in choose_variants(variants)}
    store = ExperimentStore(out, centre, seed)
    with open_pool(workers, cluster) as pool, store.open():
        games = _play(scenarios, repeats, pool, store, progress or (lambda *_: None))
        rows = [game for played in games.values() for game in played]
        fields = provenance(book) | findings(games)
        result = Reproduction(experiment, seed=seed, repeats=repeats, rows=rows, **fields)
        if store.out:
            store.write_csv(rows)
            store.write_findings(result.to_json())
    return result


def _play(
    scenarios: Mapping[Variant, Scenario],
    repeats: int,
    pool: Pool,
    store: ExperimentStore,
    progress: Progress,
) -> dict[Variant, list[ExperimentGame]]:
    """Each variant's games in order of repeat, from the file or else from the pool."""
    games, jobs = {variant: store.games(variant, repeats) for variant in scenarios}, []
    for variant, scenario in scenarios.items():
        unplayed = sorted(set(range(repeats)) - {game.repeat for game in games[variant]})
        starts = range(0, len(unplayed), JOB_GAMES)
        jobs += [(variant, scenario, unplayed[start : start + JOB_GAMES]) for start in starts]
    if jobs:
        store.check_rules()
    progress(sum(map(len, games.values())), repeats * len(games))
    for played in pool(Simulator(store.seed), jobs):
        store.add(played)
        games[played[0].variant] += played
        progress(sum(map(len, games.values())), repeats * len(games))
    return {variant: sorted(own, key=lambda game: game.repeat) for variant, own in games.items()}
