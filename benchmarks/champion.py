"""Whether `champion` beats the scripted bots, and how it plays.

python benchmarks/champion.py [unseen]
"""

import sys
from statistics import fmean

import fiefdom

GAMES, WATCHED_GAMES, TARGET = 1000, 20, 0.65
BOTS = ("veteran", "rule", "rusher", "boomer", "turtle", "random", "idle")
UNSEEN = {"npc": GAMES, "planner": GAMES, "osla": 100, "mcts": 100, "rhea": 100}
SKILLS = ("scoutings", "raids", "cities_captured", "cities_founded")


def duels(games: dict[str, int]) -> list[bool]:
    """Print a table, and say of each opponent whether `champion` reaches the target."""
    met = []
    print("| duel, against | wins | 95% interval | conquests | draws |\n|---|---|---|---|---|")
    for bot, count in games.items():
        result = fiefdom.evaluate("champion", "duel", bot, count, seed=1)
        met.append(result.win_rate >= TARGET)
        interval = f"{result.win_rate_low:.1%} to {result.win_rate_high:.1%}"
        endings = f"{result.ended_by_conquest / count:.1%} | {result.draws / count:.1%}"
        print(f"| `{bot}` | {result.win_rate:.1%} | {interval} | {endings} |", flush=True)
    return met


def main() -> None:
    if sys.argv[1:] == ["unseen"]:  # bots that it never trained against
        sys.exit(not all(duels(UNSEEN)))
    met = duels(dict.fromkeys(BOTS, GAMES))
    games = [fiefdom.match(["champion", "veteran"], "duel", seed) for seed in range(WATCHED_GAMES)]
    for skill in SKILLS:
        mean = fmean(game.world.counters(0)[skill] for game in games)
        met.append(mean > 0)
        print(f"{skill} in a game against veteran: {mean:.1f}")

    result = fiefdom.evaluate("champion", "skirmish", "veteran", GAMES, seed=1)
    met.append(result.mean_outcome_low > 0)
    print(
        f"skirmish, against seven veterans: outcome {result.mean_outcome:+.3f} "
        f"({result.mean_outcome_low:+.3f} to {result.mean_outcome_high:+.3f}), "
        f"wins {result.win_rate:.1%}"
    )
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
