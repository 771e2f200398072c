"""A run's plan, with the agents and the network that it names, all checked and ready to play."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, get_args

from stable_baselines3.common.utils import set_random_seed
from torch import nn

from fiefdom.agents.base import Agent
from fiefdom.agents.policies.architecture import CRITIC, Architecture, Kind, NetworkNames
from fiefdom.agents.policies.building import build_network
from fiefdom.agents.policies.compiled import CompiledModel
from fiefdom.agents.policies.files import UNRECORDED, Experience
from fiefdom.agents.policies.networks import Network
from fiefdom.agents.policies.policy import Policy
from fiefdom.agents.policies.shipped import policy_in
from fiefdom.agents.policies.torch_model import TorchModel
from fiefdom.agents.policies.user_network import spec_of
from fiefdom.agents.policies.weights import tensors_of, under
from fiefdom.agents.spec_syntax import parse_spec
from fiefdom.agents.specs import AgentLike, make_agent, usual_opponents
from fiefdom.agents.task import Task
from fiefdom.agents.users.agent import UserAgent
from fiefdom.agents.users.modules import is_importable
from fiefdom.arena.calls import as_list
from fiefdom.arena.games import make_agents
from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.loader import Scenarios
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.state.seeds import Purpose, derive_seed
from fiefdom.engine.tables.rulebook import rulebook_of
from fiefdom.envs.many_sides import SelfPlayBatch, SpreadBatch
from fiefdom.envs.options import EnvOptions
from fiefdom.envs.rewards import Integers
from fiefdom.envs.sides import SELF, check_allies, scheduled_seats
from fiefdom.envs.single_agent import SingleAgentBatch, team_size

from .checkpoints import Checkpoint, names_digest
from .plan import RunPlan, RunTotals, make_plan, scenarios_of
from .settings import PPOSettings, PresetLike, load_settings, split_overrides, usual_preset

SHIPPED_NETWORKS = [kind for kind in get_args(Kind) if kind != "module"]
FEW_SEATS = 8  # in a game with no more, the learner takes one seat among its opponents
SEAT_SHARE = 4  # in a larger one, it takes one seat in this many

NetworkLike = str | Path | type[nn.Module]


class Others(NamedTuple):
    """Who else is in the learner's games."""

    opponents: list[Agent]
    usual: (
        bool  # none was named. They are the scenarios' own, which self-play meets only in a drill
    )
    allies: list[Agent]  # none if the learner plays its whole team


@dataclass(frozen=True)
class Setup:
    plan: RunPlan
    others: Others
    teachers: list[Agent]
    network: Network  # with the weights that a new run starts from
    earlier: Checkpoint | None  # that it resumes
    source: Path  # of that checkpoint

    @property
    def counters(self) -> RunTotals:
        return (self.earlier.counters if self.earlier else RunTotals()).plus(starts=1)

    @property
    def task(self) -> Task:
        return Task(rulebook_of(self.plan.scenario))

    @property
    def width(self) -> int:
        """How many seats of each game the trainer may play."""
        return self.plan.scenario.players if self.plan.self_play else self.opposed_width

    @property
    def opposed_width(self) -> int:
        """How many of them the learner has, in a game against the opponents alone."""
        scenarios, wanted = self.plan.scenarios, self.plan.ppo.learner_seats
        if any(one.teams for one in scenarios):
            return 1 if self.others.allies else team_size(scenarios)
        if any(one.learner.seat is not None for one in scenarios):
            return 1
        seats = min(map(scheduled_seats, scenarios))
        if isinstance(wanted, str):
            return 1 if seats <= FEW_SEATS else seats // SEAT_SHARE
        if wanted > 1 and wanted >= seats:
            raise InputError(f"ppo.learner_seats leaves none of the {seats} seats to an opponent")
        return wanted

    def batch_against_opponents(self, worlds: int) -> SingleAgentBatch:
        scenarios, width = self.plan.scenarios, self.opposed_width
        opponents = None if self.others.usual else self.others.opponents
        if width > 1 and not self.plan.scenario.teams:
            return SpreadBatch(scenarios, worlds, opponents, width, **self._options)
        allies = self.others.allies or (SELF if self.plan.scenario.teams else None)
        return SingleAgentBatch(scenarios, worlds * width, opponents, None, allies, **self._options)

    def self_play_batch(
        self, worlds: int, bots: Sequence[Agent], line_up: Callable[[Scenario], Integers]
    ) -> SelfPlayBatch:
        return SelfPlayBatch(self.plan.scenarios, worlds, bots, line_up, **self._options)

    @property
    def _options(self) -> EnvOptions:
        options = EnvOptions(reward=self.plan.ppo.reward, shaping_gamma=1)
        options["threads"] = self.plan.ppo.threads
        if radius := self.network.map_radius:
            options["observation"], options["map_radius"] = "map", radius
        return options


def make_setup(
    earlier: Checkpoint | None,
    source: Path,
    scenario: Scenarios | None,
    opponent: AgentLike | None,
    *,
    allies: AgentLike | None,
    init: AgentLike | None,
    imitate: AgentLike | list[AgentLike] | None,
    network: NetworkLike | None,
    preset: PresetLike | None,
    overrides: Overrides | None,
    **given: Any,
) -> Setup:
    """The arguments are `train`'s. What is None is as it was `earlier`, or else the default."""
    before = earlier.plan if earlier else None
    scenarios = scenarios_of(before, scenario, overrides)
    task = Task(rulebook_of(scenarios[0]))
    self_play = bool(
        before and before.self_play if given["self_play"] is None else given["self_play"]
    )
    others = _other_agents(opponent, allies, before, scenarios, self_play)
    imitate = before.imitate if imitate is None and before else imitate
    teachers = [] if imitate is None else make_agents(imitate)
    start = None if init is None else _policy_to_start_from(init, task)
    ppo = _settings(
        before.ppo if before else usual_preset(task.scenario), start, network, preset, overrides
    )
    given |= {"opponents": [one.name for one in others.opponents], "usual_opponents": others.usual}
    given |= {"allies": [one.name for one in others.allies], "init": start and start.name}
    if names := [one.name for one in teachers]:
        given["imitate"] = names if names[1:] else names[0]
    sources = [*teachers, start] if start else teachers
    experience = _experience(scenarios, [*others.opponents, *others.allies], sources, task)
    given["experience"] = experience.joined(before.experience) if before else experience
    plan = make_plan(before, scenarios, ppo, **given)
    if earlier and earlier.names_digest != names_digest(task):
        raise InputError(
            f"{source}: the scenario's features or actions have changed since this was "
            "written; resume it with the Fiefdom that wrote it"
        )
    set_random_seed(derive_seed(Purpose.PLAY, plan.seed) % 2**32)
    return Setup(plan, others, teachers, _first_network(ppo.network, task, start), earlier, source)


def _experience(
    scenarios: list[Scenario], met: list[Agent], sources: list[Agent], task: Task
) -> Experience:
    """A policy has also, at second hand, that of the `sources` that it starts from or imitates."""
    games = sorted(set[str]().union(*(rulebook_of(one).game_digests for one in scenarios)))
    found = Experience(agents=sorted({one.name for one in (*met, *sources)}), games=games)
    for source in sources:
        if policy := policy_in(source, task):
            found = found.joined(policy.header.experience if policy.header else UNRECORDED)
        elif isinstance(source, UserAgent):
            found = found.joined(UNRECORDED)
    return found


def _other_agents(
    opponents: AgentLike | None,
    allies: AgentLike | None,
    earlier: RunPlan | None,
    scenarios: list[Scenario],
    self_play: bool,
) -> Others:
    usual = opponents is None and (earlier is None or earlier.usual_opponents)
    if usual:
        opponents = list(dict.fromkeys(spec for one in scenarios for spec in usual_opponents(one)))
    elif earlier and opponents is None:
        opponents = earlier.opponents
    if allies is None:
        allies = (earlier and earlier.allies) or SELF
    friends = [] if as_list(allies) == [SELF] else make_agents(allies)
    check_allies(scenarios[0], friends or None)
    unmet = usual and self_play and not any(one.goal for one in scenarios)
    return Others([] if unmet else make_agents(opponents), usual, friends)


def _settings(
    base: PresetLike,
    start: Policy | None,
    network: NetworkLike | None,
    preset: PresetLike | None,
    overrides: Overrides | None,
) -> PPOSettings:
    """The network and the forbidden actions come with the weights, whatever a preset says."""
    inherited: dict[str, Any] = {}
    if isinstance(base, PPOSettings):  # those of a run that resumes
        inherited["network"] = base.network.model_dump()
    if start:
        inherited["network"] = start.architecture.model_dump()
        inherited["forbid"] = start.header.forbid if start.header else []
    chosen = None if network is None else {"network": _network_settings(network)}
    ppo = load_settings(base, preset, inherited, chosen, overrides=split_overrides(overrides)[1])
    if start and ppo.network != start.architecture:
        raise InputError("the network comes from the --init policy; leave its settings out")
    # As with agents, only the user's own words may name code to run, and no file of settings.
    named = load_settings(base, inherited, chosen).network.module
    if ppo.network.module != named:
        raise InputError("ppo.network.module: name a class of your own with --network FILE:CLASS")
    return ppo


def _network_settings(network: NetworkLike) -> dict[str, str]:
    if network in SHIPPED_NETWORKS:
        return {"kind": str(network), "module": ""}
    spec = spec_of(network) if isinstance(network, type) else str(network)
    if spec.isidentifier() and not is_importable(spec) and not parse_spec(spec).python_file():
        raise InputError(unknown("network", spec, SHIPPED_NETWORKS))
    return {"kind": "module", "module": spec}


def _policy_to_start_from(init: AgentLike, task: Task) -> Policy:
    agent = make_agent(init)
    if (policy := policy_in(agent, task)) is None:
        raise InputError(
            f"--init takes a run folder, a policy file, a zip or champion, not {agent.label}; "
            "to start from any other agent's play, use --imitate"
        )
    if policy.rule_features != task.scenario.rule_features:
        wanted = str(policy.rule_features).lower()
        raise InputError(f"to go on from {agent.label}, use --set rule_features={wanted} as it did")
    policy.name = agent.name
    return policy


def _first_network(architecture: Architecture, task: Task, start: Policy | None) -> Network:
    """It gets a new critic if the policy that it starts from has none of this shape."""
    names = NetworkNames(task.feature_names, task.action_names, task.plane_names)
    network = build_network(architecture, names)
    if start is None:
        return network
    model, fresh = start.model, network.state_dict()
    assert isinstance(model, CompiledModel | TorchModel)
    weights = (
        tensors_of(model.weights)
        if isinstance(model, CompiledModel)
        else model.network.state_dict()
    )
    critics = (under(f"{CRITIC}.", one).items() for one in (weights, fresh))
    given, wanted = ({name: one.shape for name, one in critic} for critic in critics)
    if given != wanted:
        weights = {n: fresh[n] if n.startswith(f"{CRITIC}.") else weights[n] for n in fresh}
    network.load_state_dict(weights)
    return network
