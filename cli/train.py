"""`fiefdom train`."""

from pathlib import Path
from typing import Annotated

import typer

from fiefdom.configs.errors import needs_extra
from fiefdom.configs.parsing.documents import parse_overrides

from .common import JsonOption, SetOption, emit_json, show_evaluation


def train(
    scenarios: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SCENARIO]...",
            help="Shipped names or YAML files. Each game is drawn from them.",
            show_default="duel",
        ),
    ] = None,
    opponent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC", help="An agent to play. May be repeated.", show_default="the scenario's"
        ),
    ] = None,
    allies: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC...", help="Who plays its teammates.", show_default="self"),
    ] = None,
    self_play: Annotated[
        bool,
        typer.Option("--self-play", help="Play a pool of its earlier selves and the opponents."),
    ] = False,
    init: Annotated[
        str | None, typer.Option(metavar="POLICY", help="Start from this policy's weights.")
    ] = None,
    imitate: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Begin by cloning this agent's play.")
    ] = None,
    minutes: Annotated[
        float | None,
        typer.Option(help="How long the whole run trains, resumes included.", show_default="5"),
    ] = None,
    steps: Annotated[int | None, typer.Option(help="The same in steps, instead.")] = None,
    seed: Annotated[
        int | None, typer.Option(help="With --steps, it fixes the result.", show_default="0")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The run's folder.", show_default="a new one in runs/"),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the run in --out, with its settings.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the run in --out.")
    ] = False,
    device: Annotated[
        str | None, typer.Option(help="cpu, cuda, cuda:N, mps or auto.", show_default="cpu")
    ] = None,
    preset: Annotated[
        str | None,
        typer.Option(help="PPO's settings: a name or a YAML file.", show_default="the scenario's"),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(help="How many games the final evaluation plays.", show_default="400"),
    ] = None,
    assignments: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train a policy with MaskablePPO, and evaluate it.

    --set ppo.KEY=VALUE changes PPO's settings, and any other key changes the scenario.
    """
    overrides = parse_overrides(assignments or ())
    with needs_extra("train", "training"):
        from fiefdom.training import ppo

    run = ppo.train(
        scenarios or None,
        opponent or None,
        allies=allies or None,
        self_play=self_play or None,
        init=init,
        imitate=imitate,
        minutes=minutes,
        steps=steps,
        seed=seed,
        out=out,
        resume=resume,
        overwrite=overwrite,
        device=device,
        preset=preset,
        overrides=overrides,
        games=games,
    )
    if as_json:
        emit_json(run.to_json())
    else:
        print(f"Trained for {run.steps:,} steps, at {run.steps_per_second:,.0f} a second.")
        for evaluation in run.evaluations:
            show_evaluation(evaluation)
