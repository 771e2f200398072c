"""Training a policy: set the run up, learn until its budget is spent, and evaluate."""

import json
import os
import tempfile
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console

from fiefdom.agents.hosted.fingerprints import fingerprint
from fiefdom.agents.specs import AgentLike
from fiefdom.arena.calls import JsonResult, check_count, provenance
from fiefdom.arena.evaluation import Evaluation, evaluate
from fiefdom.arena.pools import MAX_WORKERS, torch_threads
from fiefdom.configs.errors import InputError, needs_extra
from fiefdom.configs.loader import Scenarios
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.version import VERSION
from fiefdom.engine.tables.rulebook import rulebook_of

with needs_extra("train", "training"):
    from stable_baselines3.common.logger import Logger
    from stable_baselines3.common.type_aliases import MaybeCallback

    from fiefdom.agents.policies.policy import Policy

    from .callbacks import Checkpoints, ResumableLog, TrainingBar
    from .learner import PPOLearner
    from .ranks import Ranks, launched_ranks, local_ranks
    from .run.checkpoints import Checkpoint, read_checkpoint
    from .run.folder import RunFolder
    from .run.settings import PresetLike
    from .run.setup import NetworkLike, Setup, make_setup
    from .sizing import default_workers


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
    imitate: str | list[str] | None
    seed: int
    budget: dict[str, Any]
    ppo: dict[str, Any]
    workers: int  # the processes of its last start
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
    imitate: AgentLike | list[AgentLike] | None = None,
    network: NetworkLike | None = None,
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
    workers: int | None = None,
    callback: MaybeCallback = None,
    progress: bool = True,
) -> Training:
    """Train a policy, write it to a run folder, and evaluate it against its opponents.

    What is left out of a resumed run is as it was. A new run's defaults are in brackets.

    Args:
        scenario: A shipped name, a YAML file or a `Scenario`; or a list, from which each game is
            drawn ["duel"].
        opponent: An agent or spec, or a list that the other sides take in turn [the scenario's].
        allies: The same for its teammates. With "self", it plays and learns from them all ["self"].
        self_play: Learn from every seat that the policy holds. The rest go to a pool of its earlier
            selves and exploiters, and of any opponents that are named.
        init: A policy to start from. The network's shape comes with it.
        imitate: An agent whose play is cloned first, or a list that the seats take in turn.
        network: "slots", "shared", "mlp", "memory" or "conv"; or your own `nn.Module`, as a class
            or named as an agent is [the preset's].
        minutes: How long the whole run trains, counting the time before any resume [5].
        steps: The same in steps, instead. It is rounded up to whole updates.
        seed: With `steps` and `workers`, it fixes the policy that a machine arrives at [0].
        out: The run's folder [a new one in runs/].
        resume: Go on from the checkpoint in `out`.
        overwrite: Replace an earlier run in `out`.
        device: PyTorch's name for it, or "auto" ["cpu"].
        preset: PPO's settings: a shipped name, a YAML file or a mapping [the scenario's].
        overrides: Changes by dotted key: "ppo.gamma" and the like to PPO, others to the scenario.
        games: How many games the final evaluation plays, shared among the scenarios [400, and
            fewer with more than 128 players].
        workers: How many processes play and learn together [one for each core, up to 8, unless the
            run is brief or an agent is an object]. Under `torchrun`, its ranks do.
        callback: Stable-Baselines3 callbacks, which the first process calls.
        progress: Report on stderr.
    """
    with ExitStack() as held:
        ranks = launched_ranks()
        earlier = _checkpoint_to_resume(out, resume, overwrite, ranks, held)
        given: dict[str, Any] = {"allies": allies, "self_play": self_play, "init": init}
        given |= {"imitate": imitate, "network": network, "preset": preset, "overrides": overrides}
        given |= {
            "minutes": minutes,
            "steps": steps,
            "seed": seed,
            "games": games,
            "device": device,
        }
        setup = make_setup(earlier, RunFolder(out or "").checkpoint, scenario, opponent, **given)
        if ranks.size > 1:
            _check_agreement(setup, ranks, workers)
        else:
            workers = default_workers(setup) if workers is None else workers
            if check_count("workers", workers, MAX_WORKERS) > 1:
                ranks = held.enter_context(local_ranks(workers, partial(_follow, setup)))
        held.enter_context(torch_threads(setup.plan.ppo.threads))
        learner = PPOLearner(setup, ranks)
        if not ranks.is_first:
            return _result(learner.learn(), RunFolder(out or ""))
        folder = RunFolder.unused(setup.plan) if out is None else RunFolder(out)
        if not earlier:
            held.enter_context(folder.claim())
        # Only now, with all the input known to be good, may an earlier run be removed.
        folder.prepare(resume=resume, overwrite=overwrite)
        console = Console(stderr=True, quiet=not progress, markup=False, highlight=False)
        console.print(_opening_line(learner, folder), soft_wrap=True)
        _learn(learner, folder, console, callback)
        console.print(f"Evaluating {folder.policy} over {setup.plan.games} games.", soft_wrap=True)
        result = _result(learner, folder)
        folder.save_result(result.to_json())
    return result


def _learn(learner: PPOLearner, folder: RunFolder, console: Console, theirs: MaybeCallback) -> None:
    log = ResumableLog(folder.tensorboard, learner.counters.steps)
    learner.set_logger(Logger(str(folder.tensorboard), [log]))
    with (
        closing(log),
        Checkpoints(learner, console, folder) as checkpoints,
        TrainingBar(learner, console) as bar,
    ):
        learner.learn(callback=[checkpoints, bar, learner._init_callback(theirs)])


def _follow(setup: Setup, ranks: Ranks) -> None:
    """All that one of this machine's other processes does."""
    with torch_threads(setup.plan.ppo.threads):
        PPOLearner(setup, ranks).learn()


def _checkpoint_to_resume(
    out: str | Path | None, resume: bool, overwrite: bool, ranks: Ranks, held: ExitStack
) -> Checkpoint | None:
    """The folder is claimed first, since a run that is still going would outdate what is read.

    The first rank sends the others its file, so machines need share no folder.
    """
    if 0 < ranks.total(resume) < ranks.size:
        raise InputError("the ranks disagree on the plan: only some of them have --resume")
    if not resume:
        return None
    if overwrite:
        raise InputError("choose one of --resume and --overwrite")
    if out is None:
        raise InputError("--resume needs --out, the folder of the run to go on with")
    if not ranks.is_first:
        with tempfile.TemporaryDirectory() as scratch:
            (copy := Path(scratch, "checkpoint")).write_bytes(ranks.bytes_of(0, b""))
            return read_checkpoint(copy)
    folder = RunFolder(out)
    if not os.path.exists(folder.checkpoint):
        raise InputError(f"nothing to resume: there is no {folder.checkpoint}")
    held.enter_context(folder.claim())
    checkpoint = folder.load()
    if ranks.size > 1:
        ranks.bytes_of(0, folder.checkpoint.read_bytes())
    return checkpoint


def _check_agreement(setup: Setup, ranks: Ranks, workers: int | None) -> None:
    """Each of torchrun's ranks has read its own command and files. Only devices may differ."""
    plan, (opponents, _, allies) = setup.plan, setup.others
    own = plan.model_dump(mode="json", exclude={"scenario", "further_scenarios", "device", "ppo"})
    own |= {f"ppo.{key}": value for key, value in plan.ppo.model_dump(mode="json").items()}
    own |= {"scenarios": [one.digest for one in plan.scenarios], "Fiefdom's version": VERSION}
    own["the network's shapes"] = {n: [*w.shape] for n, w in setup.network.state_dict().items()}
    own["the policies' weights"] = [
        fingerprint(agent) for agent in (*opponents, *allies) if isinstance(agent, Policy)
    ]
    first = json.loads(ranks.bytes_of(0, json.dumps(own).encode()))
    keys = [key for key in own if own[key] != first.get(key)]
    for rank in ranks.total(np.eye(ranks.size)[ranks.rank] * bool(keys)).nonzero()[0]:
        found = (
            f"{keys[0]}: {own[keys[0]]!r:.80}, and rank 0 has {first.get(keys[0])!r:.80}"
            if keys
            else ""
        )
        fault = ranks.bytes_of(int(rank), found.encode()).decode()
        raise InputError(f"the ranks disagree on the plan: rank {rank} has {fault}")
    if workers not in (None, ranks.size):
        raise InputError(f"torchrun has started {ranks.size} ranks; leave --workers out")


def _result(learner: PPOLearner, folder: RunFolder) -> Training:
    plan, counters, others = learner.plan, learner.counters, learner.setup.others
    agent = learner.as_policy(learner.versions.best or learner.versions.average, str(folder.policy))
    against, allies = None if others.usual else others.opponents, others.allies or None
    games = -(-plan.games // len(plan.scenarios))
    evaluations = [
        evaluate(agent, one, against, games, plan.seed, allies=allies) for one in plan.scenarios
    ]
    return Training(
        out=folder.path,
        policy=folder.policy,
        **provenance(rulebook_of(plan.scenario)),
        scenarios=[one.name for one in plan.scenarios],
        **plan.model_dump(include=_REPORTED),
        budget=plan.budget.model_dump(exclude_none=True),
        ppo=plan.ppo.model_dump(mode="json") | learner.chosen_settings(),
        workers=learner.ranks.size,
        **counters.model_dump(exclude={"starts"}),
        steps_per_second=counters.steps / counters.seconds if counters.steps else 0.0,
        evaluation=evaluations[0],
        evaluations=evaluations,
    )


def _opening_line(learner: PPOLearner, folder: RunFolder) -> str:
    plan, counters, size = learner.plan, learner.counters, learner.ranks.size
    if plan.budget.spent(counters) == 1:
        return (
            f"{folder.path} has spent its budget, with {counters.steps:,} steps in "
            f"{counters.seconds / 60:.1f} minutes. To train on, give a larger total."
        )
    verb = f"Resuming at {counters.steps:,} steps" if counters.starts > 1 else "Training"
    against = ", ".join(["itself"] * plan.self_play + plan.opponents)
    where = f"{len(plan.scenarios)} scenarios" if plan.further_scenarios else plan.scenario.name
    beside = f" beside {', '.join(plan.allies)}" if plan.allies else ""
    return (
        f"{verb} on {where}{beside} against {against}, "
        f"with the preset {plan.ppo.name} and {size} process{'es' * (size > 1)}, in {folder.path}."
    )
