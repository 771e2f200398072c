"""What the trainer learns with its defaults, over three seeds, for docs/results/training.md.

    python benchmarks/learning.py STUDY... [--seeds 0 1 2] [--minutes M | --steps N] [--out FOLDER]

`--minutes` or `--steps` replaces a study's own budget. With their own, all take about twelve hours.
A run uses every core that the process may. One that is stopped goes on from where it was.
It exits with 1 if the median of a study's seeds misses a target.
"""

import argparse
import json
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median

import fiefdom

EVALUATION_SEED = 1
STYLES = ("rule", "rusher", "boomer", "turtle")


@dataclass(frozen=True)
class Study:
    """`train`'s options, or `exploit`'s with a `target`; and by opponent, the least to score.

    A score is the win rate in a duel, and the mean outcome in a larger game.
    """

    options: dict
    targets: dict[str, float | None] = field(default_factory=dict)
    games: int = 1000


def self_play(scenario: str, minutes: float, **more) -> dict:
    return {"scenario": scenario, "self_play": True, "minutes": minutes} | more


UNTARGETED = dict.fromkeys((*STYLES, "veteran", "champion"))
NO_ANCHOR = {"overrides": {"ppo.anchor.weight": 0}}
AGAINST_CHAMPION = {"init": "champion", "opponent": "champion", "minutes": 4}
ABLATED = Path(__file__).with_name("measures") / "ablation.py"
# Runs from nothing learn early or late by luck, which would hide what a feature is worth.
AFTER_CHAMPION = {
    "scenario": "duel-v1",
    "imitate": "champion-v1",
    "self_play": True,
    "opponent": ["veteran-v1", "veteran-v0", "rusher-v0"],
    "preset": "league",
    "overrides": {"ppo.imitation.tether_steps": 2_000_000},
    "steps": 12_000_000,
}
STUDIES = {
    "duel": Study(
        self_play("duel", 30), UNTARGETED | dict.fromkeys(STYLES, 0.85) | {"veteran": 0.5}
    ),
    "duel-no-anchor": Study(self_play("duel", 30) | NO_ANCHOR, UNTARGETED),
    "realm": Study(self_play("realm", 15), {"veteran": 0.5}, games=256),
    "skirmish": Study(self_play("skirmish", 30), {"veteran": 0}),
    "init": Study(AGAINST_CHAMPION, {"champion": 0.6, "veteran": None}),
    "init-preset": Study(
        AGAINST_CHAMPION | {"preset": "champion"}, {"champion": 0.6, "veteran": None}
    ),
    "init-self-play": Study(
        self_play("duel", 30, init="champion"), {"champion": 0.6, "veteran": 0.8}
    ),
    "rule": Study({"opponent": "rule", "steps": 30_000_000, "workers": 1}, UNTARGETED),
    **{
        f"exploit-{target}": Study({"target": target, "minutes": 4}, {target: None})
        for target in ("champion", "veteran")
    },
    **{
        f"network-{kind}": Study(self_play("duel", 4, network=kind, workers=1), UNTARGETED)
        for kind in ("slots", "shared", "mlp", "memory", "conv")
    },
    **{
        f"ranks-{count}": Study(
            {"self_play": True, "steps": 20_000_000, "workers": count}, UNTARGETED
        )
        for count in (1, 2)
    },
    **{
        f"without-{part}": Study(
            AFTER_CHAMPION | {"network": f"{ABLATED}:hidden={part}"},
            dict.fromkeys(("champion-v1", "veteran-v1")),
            games=2000,
        )
        for part in ("nothing", "rules", "reports", "all-but-clock")
    },
}


def scores_of(study: Study, seed: int, out: Path) -> dict[str, float]:
    kept = out / "scores.json"
    if not kept.exists():
        call = fiefdom.exploit if "target" in study.options else fiefdom.train
        resume = (out / "checkpoint.safetensors").exists()
        run = call(**study.options, seed=seed, out=out, resume=resume, games=2)
        run, scores = getattr(run, "training", run), {}
        policy = f"{out}:network={ABLATED}" if run.ppo["network"]["kind"] == "module" else out
        for opponent in study.targets:
            result = fiefdom.evaluate(policy, run.scenario, opponent, study.games, EVALUATION_SEED)
            is_duel = len(result.win_rate_by_seat) == 2
            scores[opponent] = result.win_rate if is_duel else result.mean_outcome
        kept.write_text(json.dumps(scores | {"million steps": run.steps / 1e6}))
    return json.loads(kept.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", nargs="+", choices=STUDIES)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    budgets = parser.add_mutually_exclusive_group()
    budgets.add_argument("--minutes", type=float)
    budgets.add_argument("--steps", type=int)
    parser.add_argument("--out", type=Path, default=Path("runs/studies"))
    given, missed = parser.parse_args(), False
    for name in given.studies:
        study, folder = STUDIES[name], given.out / name
        if given.minutes or given.steps:
            budget = {"minutes": given.minutes, "steps": given.steps}
            study = replace(study, options=study.options | budget)
            folder /= f"{given.minutes:g}-minutes" if given.minutes else f"{given.steps}-steps"
        by_seed = [scores_of(study, seed, folder / f"seed-{seed}") for seed in given.seeds]
        for key in by_seed[0]:
            each, target = [scores[key] for scores in by_seed], study.targets.get(key)
            met = target is None or median(each) >= target
            verdict = "" if target is None else f"; target {target}: {'met' if met else 'MISSED'}"
            listed = ", ".join(f"{score:.3f}" for score in each)
            print(f"{name}, {key}: {median(each):.3f} ({listed}){verdict}", flush=True)
            missed |= not met
    sys.exit(missed)


if __name__ == "__main__":
    main()
