"""`fiefdom train` and `exploit`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import fiefdom
from fiefdom.configs.parsing.documents import parse_overrides

from . import options
from .options import Words, argument, flag, option
from .output import emit_json
from .scoring import show_evaluation

if TYPE_CHECKING:
    from fiefdom.training.ppo import Training

Steps = Annotated[int | None, option(None, "The same in steps, instead.")]
Seed = Annotated[int | None, option(None, "With --steps, it fixes the result.", "0")]
Out = Annotated[Path | None, option("DIR", "The run's folder.", "a new one in runs/")]
Overwrite = Annotated[bool, flag("--overwrite", "Replace the run in --out.")]
Device = Annotated[str | None, option(None, "cpu, cuda, cuda:N, mps or auto.", "cpu")]
Preset = Annotated[
    str | None, option(None, "PPO's settings: a name or a YAML file.", "the scenario's")
]
Games = Annotated[int | None, option(None, "How many games the final evaluation plays.", "400")]
Minutes = Annotated[
    float | None, option(None, "How long the whole run trains, resumes included.", "5")
]
Resume = Annotated[bool, flag("--resume", "Go on with the run in --out, with its settings.")]
Workers = Annotated[int | None, option(None, "Processes that play and learn.", "one for each core")]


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
        bool, flag("--self-play", "Play itself from every seat, and no bot unless one is named.")
    ] = False,
    init: Annotated[str | None, option("POLICY", "Start from this policy's weights.")] = None,
    imitate: Annotated[Words, option("SPEC", "An agent to clone first. May be repeated.")] = None,
    network: Annotated[
        str | None,
        option("NAME", "slots, shared, mlp, memory, conv, or your FILE:CLASS.", "the preset's"),
    ] = None,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Seed = None,
    out: Out = None,
    resume: Resume = False,
    overwrite: Overwrite = False,
    device: Device = None,
    preset: Preset = None,
    games: Games = None,
    workers: Workers = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Train a policy with masked PPO, and evaluate it.

    --set ppo.KEY=VALUE changes PPO's settings, and any other key changes the scenario.
    """
    given = dict(locals())  # the other options are the keywords of `ppo.train`
    del given["scenarios"], given["assignments"], given["as_json"]
    given |= {"self_play": self_play or None, "overrides": parse_overrides(assignments or ())}
    run = fiefdom.train(scenarios, **given)
    _report(run, run.to_json() if as_json else None)


def exploit(
    spec: Annotated[str, argument("SPEC", "The agent to beat.")],
    scenario: Annotated[
        str | None,
        typer.Option(
            "--scenario", metavar="SCENARIO", help=options.NAME_OR_FILE, show_default="duel"
        ),
    ] = None,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Seed = None,
    out: Out = None,
    resume: Resume = False,
    overwrite: Overwrite = False,
    device: Device = None,
    preset: Preset = None,
    games: Games = None,
    workers: Workers = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Train a best response to an agent, and measure how far it beats it.

    It starts as the agent itself if that is a policy, and otherwise as an imitation of it.
    """
    given = dict(locals())
    del given["spec"], given["assignments"], given["as_json"]
    found = fiefdom.exploit(spec, **given, overrides=parse_overrides(assignments or ()))
    _report(found.training, found.to_json() if as_json else None)


def _report(run: "Training", as_json: dict[str, Any] | None) -> None:
    if os.environ.get("RANK", "0") != "0" and "TORCHELASTIC_RUN_ID" in os.environ:
        return  # under torchrun, the first rank speaks for all
    if as_json:
        emit_json(as_json)
    else:
        print(f"Trained for {run.steps:,} steps, at {run.steps_per_second:,.0f} a second.")
        for evaluation in run.evaluations:
            show_evaluation(evaluation)
