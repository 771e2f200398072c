"""Whether the champions beat the scripted bots, and how the first one plays.

python benchmarks/champion.py [unseen | v1]
"""

import re
import sys
from statistics import fmean
from typing import Any

import gymnasium
import numpy as np
from measures.ablation import HIDDEN

import fiefdom
from fiefdom.agents.specs import AgentLike
from fiefdom.arena.ladders.protocols import RESERVED

GAMES, WATCHED_GAMES, TARGET = 1000, 20, 0.65
BOTS = ("veteran", "rule", "rusher", "boomer", "turtle", "random", "idle")
UNSEEN = {"npc": GAMES, "planner": GAMES, "osla": 100, "mcts": 100, "rhea": 100}
SKILLS = ("scoutings", "raids", "cities_captured", "cities_founded")
V1_RIVALS = ("rule-v0", "rusher-v0", "veteran-v0", "veteran-v1", "planner-v0", "npc-v0")
VARIANT_GAMES = 100


class Blind:
    """`champion-v1`, shown some features as they are on average when a game begins."""

    def __init__(self, hidden: str) -> None:
        self._policy = fiefdom.make_agent("champion-v1").policies["duel-v1"]
        names = self._policy.header.feature_names
        self._hidden = [bool(re.fullmatch(HIDDEN[hidden], name)) for name in names]
        env = gymnasium.make("fiefdom/Duel-v1")
        self._usual = np.mean([env.reset(seed=seed)[0] for seed in range(GAMES)], axis=0)

    def reset(self, seed: int | None) -> None:
        self._policy.reset(seed)

    def act_batch(self, observations: Any, masks: Any, ids: Any, first: Any) -> Any:
        return self._policy.act_batch(np.where(self._hidden, self._usual, observations), masks)


def duels(
    games: dict[str, int], champion: AgentLike = "champion", duel: str = "duel"
) -> list[bool]:
    """Print a table, and say of each opponent whether the champion reaches the target."""
    met = []
    print(f"| {duel}, against | wins | 95% interval | conquests | draws |\n|---|---|---|---|---|")
    for bot, count in games.items():
        result = fiefdom.evaluate(champion, duel, bot, count, seed=1)
        met.append(result.win_rate >= TARGET)
        interval = f"{result.win_rate_low:.1%} to {result.win_rate_high:.1%}"
        endings = f"{result.ended_by_conquest / count:.1%} | {result.draws / count:.1%}"
        print(f"| `{bot}` | {result.win_rate:.1%} | {interval} | {endings} |", flush=True)
    return met


def generalises() -> bool:
    """Whether `champion-v1` beats `veteran-v0` on the variants that `ladder-v1` reserves."""
    rates = []
    for variants in RESERVED:
        for seed in range(variants.first, variants.first + variants.count):
            only = {"variants": variants.model_dump() | {"first": seed, "count": 1}}
            scenario = fiefdom.load_scenario("duel-v1", only)
            result = fiefdom.evaluate("champion-v1", scenario, "veteran-v0", VARIANT_GAMES, seed)
            rates.append(result.win_rate)
        own = sorted(rates[-variants.count :])
        print(f"spread {variants.spread}: {fmean(own):.1%} of", *(f"{one:.0%}" for one in own))
    return fmean(rates) >= 0.7 and sum(rate < 0.25 for rate in rates) <= 2


def main() -> None:
    if sys.argv[1:] == ["v1"]:
        met = duels(dict.fromkeys(V1_RIVALS, GAMES), "champion-v1", "duel-v1")
        for hidden in ("rules", "reports"):
            print(f"blind to the {hidden}:")
            duels(dict.fromkeys(["champion-v1", "veteran-v0"], GAMES), Blind(hidden), "duel-v1")
        sys.exit(not all([*met, generalises()]))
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
