"""Training a policy with MaskablePPO: plan the run, learn until its budget is spent, evaluate."""

import os
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console

from fiefdom.agents.base import Agent
from fiefdom.agents.specs import AgentLike, make_agent
from fiefdom.agents.task import Task
from fiefdom.arena.calls import JsonResult, provenance
from fiefdom.arena.evaluation import Evaluation, evaluate
from fiefdom.arena.pools import torch_threads
from fiefdom.configs.errors import InputError, needs_extra
from fiefdom.configs.files import quoted
from fiefdom.configs.loader import Scenarios
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.jit.code_cache import timing_compiles
from fiefdom.engine.state.seeds import Purpose, derive_seed
from fiefdom.engine.tables.rulebook import rulebook_of
from fiefdom.envs.sides import SELF

with needs_extra("train", "training"):
    from fiefdom.agents.policies.champion import Champion
    from fiefdom.agents.policies.network import check_device
    from fiefdom.agents.policies.policy import Policy
    from fiefdom.envs.adapters.sb3 import SB3VecEnv

    from .dashboard import Dashboard
    from .league import League
    from .learner import PPOLearner, actor_weights, restore, state_of
    from .plan import Others, RunPlan, RunTotals, make_plan, other_agents, scenarios_of
    from .rollouts import Games
    from .runs import Checkpoint, Curve, RunFolder, extended, names_digest
    from .settings import PresetLike


_REPORTED = {"opponents", "allies", "self_play", "init", "imitate", "seed"}  # of a plan's fields


@dataclass(frozen=True)
class Training(JsonResult):
    """A finished run. Its totals count the training before any resume."""

    out: Path
    policy: Path
    scenario: str  # the first
    scenario_digest: str
    version: str
    scenarios: list[str]
    opponents: list[str]
    allies: list[str]
    self_play: bool
    init: str | None
    imitate: str | None
    seed: int
    budget: dict[str, Any]
    ppo: dict[str, Any]
    steps: int
    episodes: int
    updates: int
    seconds: float
    steps_per_second: float
    evaluation: Evaluation  # on the first scenario
    evaluations: list[Evaluation]  # on each


def train(
    scenario: Scenarios | None = None,
    opponent: AgentLike | list[AgentLike] | None = None,
    *,
    allies: AgentLike | list[AgentLike] | None = None,
    self_play: bool | None = None,
    init: AgentLike | None = None,
    imitate: AgentLike | None = None,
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
        scenario: A shipped name, a YAML file or a `Scenario`; or a list, from which each game is
            drawn ["duel"].
        opponent: An agent or spec, or a list that the other sides take in turn [the scenario's].
        allies: The same for its teammates. With "self", it plays and learns from them all ["self"].
        self_play: Play a pool of the learner's earlier selves, and the opponents among them.
        init: A policy to start from. The network's shape comes with it.
        imitate: An agent whose play is cloned first.
        minutes: How long the whole run trains, counting the time before any resume [5].
        steps: The same in steps, instead. It is rounded up to whole updates.
        seed: With `steps`, it fixes the policy that a machine arrives at [0].
        out: The run's folder [a new one in runs/].
        resume: Go on from the checkpoint in `out`.
        overwrite: Replace an earlier run in `out`.
        device: PyTorch's name for it, or "auto" ["cpu"].
        preset: PPO's settings: a shipped name, a YAML file or a mapping [the scenario's].
        overrides: Changes by dotted key: "ppo.gamma" and the like to PPO, others to the scenario.
        games: How many games the final evaluation plays, shared among the scenarios [400].
        progress: Report on stderr.
    """
    console = Console(stderr=True, quiet=not progress, markup=False, highlight=False)
    with ExitStack() as held:
        earlier = _checkpoint_to_resume(out, overwrite, held) if resume else None
        before = earlier.plan if earlier else None
        scenarios = scenarios_of(before, scenario, overrides)
        others = other_agents(opponent, allies, before, scenarios)
        if imitate is None and before:
            imitate = before.imitate
        teacher = None if imitate is None else make_agent(imitate)
        start = None if init is None else _policy_to_start_from(init, scenarios[0])
        given: dict[str, Any] = {"minutes": minutes, "steps": steps, "seed": seed, "games": games}
        given |= {"device": device, "self_play": self_play, "imitate": teacher and teacher.name}
        plan = make_plan(before, scenarios, others, start, preset, overrides, **given)
        counters = (earlier.counters if earlier else RunTotals()).plus(starts=1)
        own_seed = derive_seed(Purpose.PLAY, plan.seed, counters.starts)  # a resume plays new games

        with torch_threads(plan.ppo.threads):
            learner = _make_learner(plan, others, teacher, own_seed)
            folder = RunFolder.unused(plan) if out is None else RunFolder(out)
            if earlier:
                _restore_run(learner, earlier, folder)
            else:
                if start:
                    learner.take_weights(start)
                held.enter_context(folder.claim())
            # Only now, with all the input known to be good, may an earlier run be removed.
            folder.prepare(resume=resume, overwrite=overwrite)
            first = _checkpoint(learner, plan, counters, earlier.curve if earlier else [])
            counters = _learn(learner, first, folder, console)
            console.print(f"Evaluating {folder.policy} over {plan.games} games.", soft_wrap=True)
            evaluations = _evaluate(folder.policy, plan, others)

        result = Training(
            out=folder.path,
            policy=folder.policy,
            **provenance(rulebook_of(plan.scenario)),
            scenarios=[one.name for one in plan.scenarios],
            **plan.model_dump(include=_REPORTED),
            budget=plan.budget.model_dump(exclude_none=True),
            ppo=plan.ppo.model_dump(mode="json"),
            **counters.model_dump(exclude={"starts"}),
            steps_per_second=counters.steps / counters.seconds,
            evaluation=evaluations[0],
            evaluations=evaluations,
        )
        folder.save_result(result.to_json())
    return result


def _learn(
    learner: PPOLearner, latest: Checkpoint, folder: RunFolder, console: Console
) -> RunTotals:
    """Update until the budget is spent. However this ends, the last whole update is saved."""
    plan, counters, curve, saved = latest.plan, latest.counters, latest.curve, latest
    ppo, spent, games, task = plan.ppo, plan.budget.spent, learner.games, learner.games.batch.task
    folder.save(latest, task)
    console.print(_opening_line(plan, counters, folder), soft_wrap=True)
    try:
        with Dashboard(folder.tensorboard, counters, spent(counters), console) as dashboard:
            while spent(counters) < 1:
                seconds = _update(learner, counters.steps, spent(counters))
                counters = counters.plus(
                    steps=ppo.update_steps, episodes=games.stats.games, updates=1, seconds=seconds
                )
                figures = games.stats.figures() | learner.logger.name_to_value
                figures |= games.league.figures() if games.league else {}
                figures["time/steps_per_second"] = ppo.update_steps / seconds
                curve = extended(curve, counters, figures)
                latest = _checkpoint(learner, plan, counters, curve)
                dashboard.show(counters, spent(counters), figures)
                if counters.seconds - saved.counters.seconds >= ppo.checkpoint_seconds:
                    folder.save(saved := latest, task)
    finally:
        folder.save(latest, task)
        if spent(latest.counters) < 1:
            hint = f"go on with: fiefdom train --resume --out {quoted(folder.path)}"
            console.print(f"Stopped at {latest.counters.steps:,} steps; {hint}", soft_wrap=True)
    return counters


def _update(learner: PPOLearner, steps: int, spent: float) -> float:
    """Play one rollout and learn from it. Returns the seconds that this took, less compiling."""
    began, compiling = time.perf_counter(), list[float]()
    with timing_compiles(compiling.append):
        learner.update(steps, spent)
    if not all(weight.isfinite().all() for weight in learner.policy.parameters()):
        raise InputError("training diverged; lower ppo.learning_rate or the weights of the losses")
    return time.perf_counter() - began - sum(compiling)


def _checkpoint(
    learner: PPOLearner, plan: RunPlan, counters: RunTotals, curve: Curve
) -> Checkpoint:
    """The run as it stands, once the pool has taken any snapshot that is due."""
    state, league = state_of(learner), learner.games.league
    if league:
        league.update(counters.steps, actor_weights(state))
    pool = league.state() if league else (None, {})
    return Checkpoint(plan, counters, names_digest(learner.games.batch.task), state, curve, *pool)


def _checkpoint_to_resume(out: str | Path | None, overwrite: bool, held: ExitStack) -> Checkpoint:
    """The folder is claimed first, since a run that is still going would outdate what is read."""
    if overwrite:
        raise InputError("choose one of --resume and --overwrite")
    if out is None:
        raise InputError("--resume needs --out, the folder of the run to go on with")
    folder = RunFolder(out)
    if not os.path.exists(folder.checkpoint):
        raise InputError(f"nothing to resume: there is no {folder.checkpoint}")
    held.enter_context(folder.claim())
    return folder.load()


def _restore_run(learner: PPOLearner, earlier: Checkpoint, folder: RunFolder) -> None:
    if earlier.names_digest != names_digest(learner.games.batch.task):
        raise InputError(
            f"{folder.checkpoint}: the scenario's features or actions have changed since this was "
            "written; resume it with the Fiefdom that wrote it"
        )
    restore(learner, earlier.state, folder.checkpoint)
    if learner.games.league and earlier.standings:
        learner.games.league.restore(earlier.standings, earlier.pool, folder.checkpoint)


def _policy_to_start_from(init: AgentLike, scenario: Scenario) -> Policy:
    task, agent = Task(rulebook_of(scenario)), make_agent(init)
    policy = agent.policy_for(task) if isinstance(agent, Champion) else agent
    if not isinstance(policy, Policy) or policy.header is None:
        raise InputError(
            f"--init takes a run folder, a policy file or champion, not {agent.label}; "
            "to start from any other agent's play, use --imitate"
        )
    policy.setup(task)
    if policy.rule_features != scenario.rule_features:
        wanted = str(policy.rule_features).lower()
        raise InputError(f"to go on from {agent.label}, use --set rule_features={wanted} as it did")
    policy.name = agent.name
    return policy


def _evaluate(policy: Path, plan: RunPlan, others: Others) -> list[Evaluation]:
    agent, games = make_agent(policy), -(-plan.games // len(plan.scenarios))
    against, allies = None if others.usual else others.opponents, others.allies or None
    return [
        evaluate(agent, one, against, games, plan.seed, allies=allies) for one in plan.scenarios
    ]


def _make_learner(plan: RunPlan, others: Others, teacher: Agent | None, seed: int) -> PPOLearner:
    ppo, opponents = plan.ppo, others.opponents
    league = League(plan, Task(rulebook_of(plan.scenario)), seed) if plan.self_play else None
    env = SB3VecEnv(
        plan.scenarios,
        ppo.num_envs,
        [*opponents, league] if league else None if others.usual else opponents,
        allies=others.allies or (SELF if plan.scenario.teams else None),
        reward=ppo.reward,
        shaping_gamma=ppo.gamma,
        threads=ppo.threads,
    )
    games = Games(env.batch, ppo, teacher, league)
    return PPOLearner(env, games, ppo, seed, check_device(plan.device))


def _opening_line(plan: RunPlan, counters: RunTotals, folder: RunFolder) -> str:
    if plan.budget.spent(counters) == 1:
        return (
            f"{folder.path} has spent its budget, with {counters.steps:,} steps in "
            f"{counters.seconds / 60:.1f} minutes. To train on, give a larger total."
        )
    verb = f"Resuming at {counters.steps:,} steps" if counters.starts > 1 else "Training"
    against = ", ".join(plan.opponents) + (" and its earlier selves" if plan.self_play else "")
    where = f"{len(plan.scenarios)} scenarios" if plan.further_scenarios else plan.scenario.name
    beside = f" beside {', '.join(plan.allies)}" if plan.allies else ""
    return (
        f"{verb} on {where}{beside} against {against}, "
        f"with the preset {plan.ppo.name}, in {folder.path}."
    )
