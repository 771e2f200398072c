"""Training a policy with MaskablePPO: plan the run, learn until its budget is spent, evaluate."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rich.console import Console

from fiefdom.agents.base import Agent
from fiefdom.agents.specs import AgentLike
from fiefdom.arena.evaluation import Evaluation, evaluate
from fiefdom.arena.games import finite_rulebook, make_agents
from fiefdom.configs.errors import InputError, needs_extra
from fiefdom.configs.layers import Overrides
from fiefdom.configs.loader import ScenarioLike

with needs_extra("train", "training"):
    import torch
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.utils import ConstantSchedule

    from fiefdom.agents.network import check_device
    from fiefdom.envs.sb3 import SB3VecEnv
    from fiefdom.training.dashboard import Dashboard, Scorekeeper
    from fiefdom.training.learner import make_learner, restore, state_of
    from fiefdom.training.plan import DEFAULT_OPPONENT, Counters, Plan, make_plan
    from fiefdom.training.runs import Checkpoint, RunFolder, names_digest
    from fiefdom.training.settings import PresetLike


@dataclass(frozen=True)
class Training:
    """A finished run. Its totals count the training before any resume."""

    out: Path
    policy: Path
    scenario: str
    opponents: list[str]
    seed: int
    budget: dict[str, Any]
    ppo: dict[str, Any]
    steps: int
    episodes: int
    updates: int
    seconds: float
    steps_per_second: float
    evaluation: Evaluation

    def to_json(self) -> dict[str, Any]:
        paths = {"out": str(self.out), "policy": str(self.policy)}
        return vars(self) | paths | {"evaluation": self.evaluation.to_json()}


def train(
    scenario: ScenarioLike | None = None,
    opponent: AgentLike | list[AgentLike] | None = None,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    device: str | None = None,
    preset: PresetLike | None = None,
    overrides: Overrides | None = None,
    games: int | None = None,
    progress: bool = True,
) -> Training:
    """Train a policy, write it to a run folder, and evaluate it against its opponents.

    What is left out of a resumed run is as it was. A new run's defaults are in brackets.

    Args:
        scenario: A shipped name, a YAML file or a `Scenario` ["duel"].
        opponent: An agent or spec, or a list that the other seats take in turn ["rule"].
        minutes: How long the whole run trains, counting the time before any resume [5].
        steps: The same in steps, instead. It is rounded up to whole updates.
        seed: With `steps`, it fixes the policy that a machine arrives at [0].
        out: The run's folder [a new one in runs/].
        resume: Go on from the checkpoint in `out`.
        overwrite: Replace an earlier run in `out`.
        device: PyTorch's name for it, or "auto" ["cpu"].
        preset: PPO's settings: a shipped name, a YAML file or a mapping [the scenario's].
        overrides: Changes by dotted key: "ppo.gamma" and the like to PPO, others to the scenario.
        games: How many games the final evaluation plays [400].
        progress: Report on stderr.
    """
    console = Console(stderr=True, quiet=not progress, markup=False, highlight=False)
    earlier = _checkpoint_to_resume(out, overwrite) if resume else None
    opponents = _opponents(opponent, earlier)
    plan = make_plan(
        earlier.plan if earlier else None,
        scenario=scenario,
        opponents=[agent.name for agent in opponents],
        minutes=minutes,
        steps=steps,
        seed=seed,
        preset=preset,
        overrides=overrides,
        device=device,
        games=games,
    )
    counters = (earlier.counters if earlier else Counters()).plus(starts=1)
    env = _environment(plan, opponents)

    with _torch_threads(plan.ppo.threads):
        learner = make_learner(
            env, plan.ppo, plan.seed_of_start(counters.starts), check_device(plan.device)
        )
        folder = RunFolder.unused(plan) if out is None else RunFolder(out)
        if earlier:
            _check_names(earlier, env, folder)
            restore(learner, earlier.state, folder.checkpoint)
        # Only now, with all the input known to be good, may an earlier run be removed.
        folder.claim(resume=resume, overwrite=overwrite)
        counters = _learn(learner, env, plan, counters, folder, console)
        console.print(f"Evaluating {folder.policy} over {plan.games} games.", soft_wrap=True)
        evaluation = evaluate(folder.policy, plan.scenario, opponents, plan.games, plan.seed)

    result = Training(
        out=folder.path,
        policy=folder.policy,
        scenario=plan.scenario.name,
        opponents=plan.opponents,
        seed=plan.seed,
        budget=plan.budget.model_dump(exclude_none=True),
        ppo=plan.ppo.model_dump(mode="json"),
        **counters.model_dump(exclude={"starts"}),
        steps_per_second=counters.steps / counters.seconds,
        evaluation=evaluation,
    )
    folder.save_result(result.to_json())
    return result


def _learn(
    learner: MaskablePPO,
    env: SB3VecEnv,
    plan: Plan,
    counters: Counters,
    folder: RunFolder,
    console: Console,
) -> Counters:
    """Update until the budget is spent. However this ends, the last whole update is saved."""
    ppo, spent, scores = plan.ppo, plan.budget.spent, Scorekeeper(env.action_names)
    latest = saved = Checkpoint(plan, counters, names_digest(env.task), state_of(learner))
    folder.save(latest, env.task)
    console.print(_opening_line(plan, counters, folder), soft_wrap=True)
    try:
        with Dashboard(folder.tensorboard, counters, spent(counters), console) as dashboard:
            while spent(counters) < 1:
                seconds = _update(learner, ppo.learning_rate_at(spent(counters)), scores)
                counters = counters.plus(
                    steps=ppo.update_steps, episodes=scores.games, updates=1, seconds=seconds
                )
                latest = replace(latest, counters=counters, state=state_of(learner))
                speed = {"time/steps_per_second": ppo.update_steps / seconds}
                dashboard.show(counters, spent(counters), scores.figures() | speed)
                if counters.seconds - saved.counters.seconds >= ppo.checkpoint_seconds:
                    folder.save(saved := latest, env.task)
    finally:
        folder.save(latest, env.task)
        if spent(latest.counters) < 1:
            hint = f'go on with: fiefdom train --resume --out "{folder.path}"'
            console.print(f"Stopped at {latest.counters.steps:,} steps; {hint}", soft_wrap=True)
    return counters


def _update(learner: MaskablePPO, learning_rate: float, scores: Scorekeeper) -> float:
    """Play one rollout and learn from it. Returns the seconds that this took."""
    began = time.perf_counter()
    learner.lr_schedule = ConstantSchedule(learning_rate)
    learner.learn(1, scores, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
    if not all(weight.isfinite().all() for weight in learner.policy.parameters()):
        raise InputError("training diverged; lower ppo.learning_rate or the weights of the losses")
    return time.perf_counter() - began


def _checkpoint_to_resume(out: str | Path | None, overwrite: bool) -> Checkpoint:
    if overwrite:
        raise InputError("choose one of --resume and --overwrite")
    if out is None:
        raise InputError("--resume needs --out, the folder of the run to go on with")
    return RunFolder(out).load()


def _check_names(earlier: Checkpoint, env: SB3VecEnv, folder: RunFolder) -> None:
    if earlier.names_digest != names_digest(env.task):
        raise InputError(
            f"{folder.checkpoint}: the scenario's features or actions have changed since this was "
            "written; resume it with the Fiefdom that wrote it"
        )


def _opponents(given: AgentLike | None, earlier: Checkpoint | None) -> list[Agent]:
    if given is None:
        given = earlier.plan.opponents if earlier else DEFAULT_OPPONENT
    return make_agents(given)


def _environment(plan: Plan, opponents: list[Agent]) -> SB3VecEnv:
    ppo = plan.ppo
    return SB3VecEnv(
        finite_rulebook(plan.scenario, None).scenario,
        ppo.num_envs,
        opponents,
        reward=ppo.reward,
        shaping_gamma=ppo.gamma,
        threads=ppo.threads,
    )


def _opening_line(plan: Plan, counters: Counters, folder: RunFolder) -> str:
    if plan.budget.spent(counters) == 1:
        return (
            f"{folder.path} has spent its budget, with {counters.steps:,} steps in "
            f"{counters.seconds / 60:.1f} minutes. To train on, give a larger total."
        )
    verb = f"Resuming at {counters.steps:,} steps" if counters.starts > 1 else "Training"
    return (
        f"{verb} on {plan.scenario.name} against {', '.join(plan.opponents)}, "
        f"with the preset {plan.ppo.name}, in {folder.path}."
    )


@contextmanager
def _torch_threads(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)
