"""A worker's agents: opened from their bundles, with each user's in a process of its own."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fiefdom.agents.base import Agent, AgentError
from fiefdom.agents.hosted.bundles import Bundle
from fiefdom.agents.hosted.isolation import IsolatedAgent, Isolation
from fiefdom.configs.text import printable
from fiefdom.engine.game.worlds import Worlds

from .games import LineUp, play_to_end
from .pools import torch_threads

MAX_OUTPUT_BYTES = 2**20  # that are kept of what one agent prints in one job


class Conduct(NamedTuple):
    """How users' agents behaved in one job."""

    forfeits: dict[int, dict[int, str]]  # the causes, by world and seat
    output: dict[int, bytes]  # what they printed, by agent
    slowest_move: float  # in seconds


class HostedAgents:
    """Each is opened when it is first needed, and stays open from job to job.

    If it is `strict`, what would be a forfeit is an `AgentError`, and so cannot pass for a loss.
    """

    def __init__(self, bundles: Sequence[Bundle], isolation: Isolation, *, strict: bool) -> None:
        self._bundles, self._isolation, self._strict = bundles, isolation, strict
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._agents: dict[int, Agent] = {}
        self._log_bytes_read: dict[int, int] = {}

    def __getitem__(self, index: int) -> Agent:
        if index not in self._agents:
            isolation = replace(self._isolation, log=self._log(index))
            self._agents[index] = self._bundles[index].open(self._folder(), isolate=isolation)
        return self._agents[index]

    def play(self, worlds: Worlds, line_ups: Sequence[LineUp]) -> Conduct:
        """Play one game to its end in each of `worlds`. Assignments are indices of the bundles."""
        playing = sorted({index for _, assignment in line_ups for index in assignment})
        agents = [self[index] for index in playing]
        position = {index: place for place, index in enumerate(playing)}
        seated = [LineUp(seed, [position[index] for index in seats]) for seed, seats in line_ups]
        with torch_threads(1):  # workers would crowd the cores, and rounding depends on the number
            play_to_end(worlds, agents, seated)
        forfeits: dict[int, dict[int, str]] = {}
        slowest = 0.0
        for agent in agents:
            if isinstance(agent, IsolatedAgent):
                slowest, agent.slowest_move = max(slowest, agent.slowest_move), 0
                for (world, seat), cause in agent.take_forfeits().items():
                    forfeits.setdefault(world, {})[seat] = printable(cause)
        if forfeits and self._strict:
            seat, cause = min(forfeits[min(forfeits)].items())
            seed, assignment = line_ups[min(forfeits)]
            label = printable(self._bundles[assignment[seat]].label)
            raise AgentError(f"agent {label}, in game seed {seed}: {cause}")
        output = {index: text for index in playing if (text := self._new_output(index))}
        return Conduct(forfeits, output, slowest)

    def close(self) -> None:
        while self._agents:
            if isinstance(agent := self._agents.popitem()[1], IsolatedAgent):
                # On a cluster, another thread may be in mid-job, and would start it again.
                agent.hopeless = "the run has ended"
                agent.close()
        if self._scratch:
            self._scratch.cleanup()
        self._scratch, self._log_bytes_read = None, {}

    def _folder(self) -> Path:
        if self._scratch is None:
            self._scratch = tempfile.TemporaryDirectory("", "fiefdom-", ignore_cleanup_errors=True)
        return Path(self._scratch.name)

    def _log(self, index: int) -> Path:
        return self._folder() / f"{index}.log"

    def _new_output(self, index: int) -> bytes:
        if not self._log(index).is_file():
            return b""
        with self._log(index).open("rb") as log:
            log.seek(self._log_bytes_read.get(index, 0))
            text, stop = log.read(MAX_OUTPUT_BYTES), log.tell()
            end = self._log_bytes_read[index] = log.seek(0, 2)
        return text + (f"\n[{end - stop:,} bytes left out]\n".encode() if end > stop else b"")


def as_text(output: dict[int, bytes]) -> str:
    """What all the agents of a job printed."""
    return b"".join(output.values()).decode(errors="replace")
