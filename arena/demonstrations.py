"""An agent's play as a data set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.base import Agent
from fiefdom.agents.specs import AgentLike, make_agent, usual_opponents
from fiefdom.agents.task import Task
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import ScenarioLike
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.engine.state.seeds import Purpose, derive_seed
from fiefdom.envs.expert import Teacher
from fiefdom.envs.options import MAX_WORLDS, EnvOptions, Reward
from fiefdom.envs.single_agent import SingleAgentBatch

from .calls import check_count
from .games import chunk_size, finite_rulebook, make_agents

MAX_BYTES = 4 * 2**30


@dataclass(frozen=True)
class Demonstrations:
    """A row for each step of the agent's seat, with one game after another."""

    observations: NDArray[np.float32]  # (step, feature)
    masks: NDArray[np.int8]  # (step, action)
    actions: NDArray[np.int64]
    rewards: NDArray[np.float32]  # that the action earned
    starts: NDArray[np.int64]  # game g is the rows from starts[g] up to starts[g + 1]
    outcomes: NDArray[np.float32]  # by game
    seeds: NDArray[np.int64]  # by game
    feature_names: tuple[str, ...]
    action_names: tuple[str, ...]


def demonstrations(
    agent: AgentLike,
    scenario: ScenarioLike = "duel",
    against: AgentLike | Sequence[AgentLike] | None = None,
    games: int = 100,
    seed: int = 0,
    *,
    overrides: Overrides | None = None,
    reward: Reward = "shaped",
    shaping_gamma: float | None = None,
) -> Demonstrations:
    """What `agent` sees, does and earns in `games` games, as an environment would give it.

    Each game's seed picks the agent's seat, and the other sides take `against` in turn: by
    default, the scenario's usual opponents. The agent plays its teammates too, but their steps are
    not kept.
    """
    book, games = finite_rulebook(scenario, overrides), check_count("games", games, MAX_WORLDS)
    against = usual_opponents(book.scenario) if against is None else against
    task, teacher, others = Task(book), make_agent(agent), make_agents(against)
    most_rows = games * (book.scenario.ending.steps or 0)
    _check_size(task, most_rows)
    seeds = [derive_seed(Purpose.PLAY, seed, game) for game in range(games)]
    played: list[list[NDArray[Any]]] = []
    size, allies = chunk_size(book), teacher if book.scenario.teams else None
    options = EnvOptions(reward=reward, shaping_gamma=shaping_gamma)
    for first in range(0, games, size):
        chunk = seeds[first : first + size]
        batch = SingleAgentBatch(book.scenario, len(chunk), others, None, allies, **options)
        played += _play(batch, teacher, chunk)
        _check_size(task, sum(len(game[0]) for game in played))  # a step may have many rounds
    seen, masks, actions, rewards, outcomes = map(np.concatenate, zip(*played, strict=True))
    starts = np.cumsum([0, *(len(game[0]) for game in played)])
    by_game = starts, outcomes[starts[1:] - 1], np.array(seeds)
    names = task.feature_names, task.action_names
    return Demonstrations(seen, masks, actions, rewards, *by_game, *names)


def _check_size(task: Task, rows: int) -> None:
    size = rows * (4 * len(task.feature_names) + len(task.action_names))
    if size > MAX_BYTES:
        raise InputError(
            f"these games could fill {size / 2**30:,.1f} GiB, past the limit of "
            f"{MAX_BYTES / 2**30:g}; ask for fewer at a time, with another seed for each call"
        )


def _play(batch: SingleAgentBatch, agent: Agent, seeds: list[int]) -> Iterator[list[NDArray[Any]]]:
    """The columns of one game in each world."""
    teacher, step, rows = Teacher(agent, batch), batch.reset(seeds), []
    lengths, playing = np.zeros(len(seeds), np.int64), np.ones(len(seeds), bool)
    while playing.any():
        actions = teacher.advise(step)
        before, step = step, batch.step(actions)
        rows.append((before.obs, before.masks, actions, step.rewards, step.outcome))
        lengths += playing
        playing &= ~step.world_done
    columns = [np.concatenate(column, axis=1) for column in zip(*rows, strict=True)]
    for world, length in enumerate(lengths):
        yield [column[world, :length].copy() for column in columns]
