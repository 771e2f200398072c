"""`fiefdom evaluate` and `benchmark`: how strong one agent is."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import fiefdom
from fiefdom.configs.text import printable

from . import options
from .options import Words, argument, flag, option, pool_options
from .output import emit_json, interval, new_table, show

SHOWN_SEATS = 16  # with more, only --json has a figure for each


def evaluate(
    spec: Annotated[str, argument("SPEC", "The agent to evaluate.")],
    scenario: options.Scenario = "duel",
    against: Annotated[
        Words, option("SPEC...", "Who plays the other sides.", "the scenario's")
    ] = None,
    allies: options.Allies = None,
    games: Annotated[int, option(None, "It plays each side in turn.")] = 400,
    seed: options.Seed = 0,
    rows: Annotated[bool, flag("--rows", "With --json, add each game's row.")] = False,
    replays: Annotated[Path | None, option("DIR", "Write each game, for `fiefdom watch`.")] = None,
    workers: Annotated[
        int | None, option(None, "Processes that play.", "this one, with your agent in it")
    ] = None,
    cluster: options.Cluster = None,
    settings: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Measure an agent's win rate against others."""
    with pool_options(workers, cluster, settings) as pool:
        result = fiefdom.evaluate(
            spec, scenario, against, games, seed, allies=allies, replays=replays, **pool
        )
    if as_json:
        emit_json(result.to_json(rows=rows))
    else:
        show_evaluation(result)


def show_evaluation(e: "fiefdom.Evaluation") -> None:
    outcomes = interval(e.mean_outcome_low, e.mean_outcome_high, "+.3f")
    by_seat = " ".join("-" if rate is None else f"{rate:.0%}" for rate in e.win_rate_by_seat)
    rows = {
        "win rate": f"{e.win_rate:.1%}  (95%: {interval(e.win_rate_low, e.win_rate_high, '.1%')})",
        "wins, draws, losses": f"{e.wins}, {e.draws}, {e.losses}",
        "mean outcome": f"{e.mean_outcome:+.3f}  (95%: {outcomes})",
        "mean rank": f"{e.mean_rank:.2f}",
        **({"win rate by seat": by_seat} if len(e.win_rate_by_seat) <= SHOWN_SEATS else {}),
        "ended by conquest": str(e.ended_by_conquest),
        "illegal actions": str(e.illegal_actions),
    }
    who = f"{e.label} with {', '.join(e.allies)}" if e.allies else e.label
    print(f"{who} against {', '.join(e.against)}: {e.games} games of {e.scenario}, seed {e.seed}")
    show(new_table(["", ""], rows.items()))


def benchmark(
    specs: Annotated[list[str], argument("SPEC...", "An agent, or one for each seed of a method.")],
    scenario: options.Scenario = "duel",
    also: Annotated[
        Words, option("SPEC...", "Further opponents, reported beside the score.")
    ] = None,
    games: Annotated[
        int | None,
        option(None, "For each agent. Another number is not standard.", "the protocol's"),
    ] = None,
    out: Annotated[Path | None, option("FILE", "Keep the result here, as JSON.")] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    settings: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Score an agent by the fixed protocol that papers cite."""
    with pool_options(workers, cluster, settings) as pool:
        result = fiefdom.benchmark(specs, scenario, also=also or (), games=games, out=out, **pool)
    if as_json:
        emit_json(result.to_json())
        return
    runs = result.runs if len(result.runs) > 1 else []
    tables: dict[str, Sequence[Any]] = {f"{one.name}: against": one.rungs for one in result.tracks}
    tables = tables or {"against": result.ladder}
    tables |= {"also (not scored)": result.also, "track": result.tracks, "run": runs}
    for heading in filter(tables.get, tables):
        table = new_table([heading, "score", "95%", "win rate", "illegal actions"])
        for one in tables[heading]:
            score = f"{one.score:+z.3f}", interval(one.score_low, one.score_high)
            label = getattr(one, "label", one.name)
            table.add_row(label, *score, f"{one.win_rate:.1%}", f"{one.illegal_actions:,}")
        show(table, "")
    over = f"{len(runs)} training seeds and the maps" if runs else "the maps; one training seed"
    limits = interval(result.score_low, result.score_high)
    print(f"Score {result.score:+z.3f}  (95%: {limits}, over {over})")
    print(
        f"Protocol {result.protocol} on {printable(result.scenario)} ({result.scenario_digest}), "
        f"{result.games:,} games for each agent, Fiefdom {result.version}"
    )
    if not result.standard:
        print(printable(f"NOT THE STANDARD PROTOCOL: {'; '.join(result.deviations)}"))
    for track in result.tracks:
        for breach in track.breaches:
            print(f"THE RULE OF THE TRACK {track.name} IS BROKEN: {breach}")
    if result.tracks and (unknown := [run.label for run in result.runs if not run.recorded]):
        print(f"No record of training, so the tracks' rules are unchecked: {', '.join(unknown)}")
