"""`fiefdom train`."""

from pathlib import Path
from typing import Annotated

from fiefdom.configs.parsing.documents import parse_overrides

from . import options
from .options import Words, argument, flag, option
from .output import emit_json
from .scoring import show_evaluation


def train(
    scenarios: Annotated[
        Words,
        argument(
            "[SCENARIO]...", "Shipped names or YAML files. Each game is drawn from them.", "duel"
        ),
    ] = None,
    opponent: Annotated[
        Words, option("SPEC", "An agent to play. May be repeated.", "the scenario's")
    ] = None,
    allies: options.Allies = None,
    self_play: Annotated[
        bool, flag("--self-play", "Play a pool of its earlier selves and the opponents.")
    ] = False,
    init: Annotated[str | None, option("POLICY", "Start from this policy's weights.")] = None,
    imitate: Annotated[str | None, option("SPEC", "Begin by cloning this agent's play.")] = None,
    minutes: Annotated[
        float | None, option(None, "How long the whole run trains, resumes included.", "5")
    ] = None,
    steps: Annotated[int | None, option(None, "The same in steps, instead.")] = None,
    seed: Annotated[int | None, option(None, "With --steps, it fixes the result.", "0")] = None,
    out: Annotated[Path | None, option("DIR", "The run's folder.", "a new one in runs/")] = None,
    resume: Annotated[
        bool, flag("--resume", "Go on with the run in --out, with its settings.")
    ] = False,
    overwrite: Annotated[bool, flag("--overwrite", "Replace the run in --out.")] = False,
    device: Annotated[str | None, option(None, "cpu, cuda, cuda:N, mps or auto.", "cpu")] = None,
    preset: Annotated[
        str | None, option(None, "PPO's settings: a name or a YAML file.", "the scenario's")
    ] = None,
    games: Annotated[
        int | None, option(None, "How many games the final evaluation plays.", "400")
    ] = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Train a policy with MaskablePPO, and evaluate it.

    --set ppo.KEY=VALUE changes PPO's settings, and any other key changes the scenario.
    """
    given = dict(locals())  # the other options are the keywords of `ppo.train`
    del given["scenarios"], given["assignments"], given["as_json"]
    given |= {"self_play": self_play or None, "overrides": parse_overrides(assignments or ())}
    from fiefdom.training import ppo

    run = ppo.train(scenarios, **given)
    if as_json:
        emit_json(run.to_json())
    else:
        print(f"Trained for {run.steps:,} steps, at {run.steps_per_second:,.0f} a second.")
        for evaluation in run.evaluations:
            show_evaluation(evaluation)
