"""The two questions of Pereira, Santos and Prada, asked of bots. It has no target.

Does neutral land between players lessen fighting, and does survival depend on joining time?

python benchmarks/frontier_study.py [BOT] [SEEDS]
"""

import sys
from typing import Any

import numpy as np
from scipy import stats

import fiefdom
from fiefdom.arena.games import LineUp, chunks_of, finite_rulebook, play_to_end
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.state.codes import NONE, Happening

PLAYERS, HORIZON_STEPS = 36, 720
RINGS = [slice(0, 6), slice(6, 12), slice(12, 24), slice(24, 36)]  # in order of joining
BASE = {"players": PLAYERS, "map_size": 55, "frontier.expiry_steps": None}  # so that all join


def joining(every_steps: int) -> dict[str, Any]:
    """One player at a time, or with 0 all at once. The last gets the whole horizon too."""
    schedule = {"at_start": 1, "every_steps": every_steps} if every_steps else None
    return {"joining": schedule, "ending.steps": HORIZON_STEPS + (PLAYERS - 1) * every_steps}


USUAL, AT_ONCE = "every 6 steps", "all at once"
LANDS = {
    "no rim": joining(6) | {"frontier.neutral_rim": 0},
    "no rim, as far apart": joining(6) | {"frontier.neutral_rim": 0, "frontier.homeland_radius": 2},
}
SCHEDULES = {AT_ONCE: joining(0), USUAL: joining(6), "every 24 steps": joining(24)}
FIGHTING = ("wars", "battles", "units killed", "cities captured")


def play(bot: str, overrides: dict[str, Any], seeds: int) -> tuple[np.ndarray, np.ndarray]:
    """By seed: the measures of fighting, and who survived, in order of joining."""
    book, agent = finite_rulebook("frontier", BASE | overrides), fiefdom.make_agent(bot)
    fighting, survival = [], []
    for line_ups in chunks_of(book, (LineUp(seed, [0] * PLAYERS) for seed in range(seeds))):
        worlds = Worlds(book, len(line_ups), journal=True)
        play_to_end(worlds, [agent], line_ups)
        for index, players in enumerate(worlds.table("players")):
            journal = worlds.log("journal", index)
            fighting.append(measure_fighting(journal, players[:PLAYERS]["counters"]))
            joiners = players[journal["player"][journal["happening"] == Happening.STARTED]]
            lived = joiners["out_second"] - joiners["joined_second"]
            horizon = HORIZON_STEPS * book.scenario.step_seconds
            survival.append((joiners["out_second"] == NONE) | (lived > horizon))
    return np.array(fighting) / PLAYERS, np.array(survival)


def measure_fighting(journal: np.ndarray, counters: np.ndarray) -> list[int]:
    """A war is a pair of players of whom one has won an attack on the other."""
    hostile = journal[np.isin(journal["happening"], [Happening.LOOTED, Happening.CAPTURED])]
    wars = {frozenset(pair) for pair in hostile[["player", "other_player"]].tolist()}
    battles = counters["attacks_sent"].sum() - counters["scoutings"].sum()
    killed = counters["killed_attacking"].sum() + counters["killed_defending"].sum()
    return [len(wars), battles, killed, counters["cities_captured"].sum()]


def interval(by_seed: np.ndarray, form: str) -> str:
    """The mean, and Student's 95% interval. The players of one game are not independent."""
    reach = stats.sem(by_seed) * stats.t.ppf(0.975, len(by_seed) - 1)
    mean = by_seed.mean()
    return f"{mean:{form}} ({mean - reach:{form}} to {mean + reach:{form}})"


def fisher(survived: np.ndarray) -> float:
    """The paper's test, on one game: the earlier half against the later."""
    halves = survived.reshape(2, -1)
    return stats.fisher_exact([halves.sum(axis=1), (~halves).sum(axis=1)]).pvalue


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |")


def report_fighting(fighting: dict[str, np.ndarray]) -> None:
    print_row("for each player", "with a rim", *LANDS)
    for column, measure in enumerate(FIGHTING):
        usual = fighting[USUAL][:, column]
        changes = (interval(fighting[land][:, column] - usual, "+.2f") for land in LANDS)
        print_row(measure, f"{usual.mean():.2f}", *changes)


def report_survival(survival: dict[str, np.ndarray]) -> None:
    """Joining time and place go together, so each ring is also set against its own control."""
    print_row("joining", *(f"ring {ring + 1}" for ring in range(len(RINGS))), "p < 0.05")
    for arm, survived in survival.items():
        found = np.mean([fisher(game) < 0.05 for game in survived])
        print_row(arm, *(f"{survived[:, ring].mean():.1%}" for ring in RINGS), f"{found:.1%}")
    for arm in list(SCHEDULES)[1:]:
        change = survival[arm].astype(int) - survival[AT_ONCE]
        cells = (interval(100 * change[:, ring].mean(axis=1), "+.1f") for ring in RINGS)
        print_row(f"{arm}, less {AT_ONCE}", *cells)


def main(bot: str = "rule", seeds: str = "200") -> None:
    arms = SCHEDULES | LANDS
    results = {arm: play(bot, overrides, int(seeds)) for arm, overrides in arms.items()}
    report_fighting({arm: fighting for arm, (fighting, _) in results.items()})
    report_survival({arm: survival for arm, (_, survival) in results.items()})


if __name__ == "__main__":
    main(*sys.argv[1:])
