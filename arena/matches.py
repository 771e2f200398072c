"""One game between some agents, with all that happened in it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, check_writable, user_path
from fiefdom.configs.loader import ScenarioLike
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.engine.game.history import JournalEntry
from fiefdom.engine.game.world import Standing, World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.state.seeds import check_seed
from fiefdom.envs.sides import by_seat, count_sides
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.recorder import check_recordable, record
from fiefdom.viewer.replays.replay import Replay

from .calls import JsonResult, provenance
from .games import LineUp, finite_rulebook, make_agents, play_in


@dataclass(frozen=True)
class AgentStanding(Standing):
    """Who played a seat, and how they did."""

    agent: str  # its versioned name or its path, with its parameters
    label: str
    result: str  # "win", "draw" or "loss"
    illegal_actions: int
    counters: dict[str, int]


@dataclass(frozen=True)
class Match(JsonResult):
    scenario: str
    scenario_digest: str
    version: str
    seed: int
    ending: str
    steps: int
    standings: tuple[AgentStanding, ...]  # best first
    world: World = field(repr=False, compare=False)  # as the game ended
    replay: Replay | None = field(repr=False, compare=False)  # if one was asked for

    @property
    def journal(self) -> list[JournalEntry]:
        return self.world.journal

    def to_json(self, *, journal: bool = False) -> dict[str, Any]:
        """What `fiefdom match --json` prints."""
        entries = {"journal": [asdict(entry) for entry in self.journal]} if journal else {}
        return super().to_json() | entries


def match(
    agents: AgentLike | Sequence[AgentLike],
    scenario: ScenarioLike = "duel",
    seed: int = 0,
    *,
    overrides: Overrides | None = None,
    replay: str | Path | bool | None = None,
) -> Match:
    """Play the game that `World(scenario, seed)` starts. `agents` take the sides in a cycle.

    A side is a team or, without teams, a seat. More agents than teams take the seats instead.
    `replay` is a file to write the game to, or True to have it as `Match.replay` alone.
    """
    seed, book = check_seed(seed), finite_rulebook(scenario, overrides)
    entrants, seats = make_agents(agents), book.scenario.players
    if len(entrants) > seats:
        raise InputError(
            f"{book.scenario.name} has {seats} seats, too few for {len(entrants)} agents"
        )
    sides = count_sides(book.scenario)
    assignment = [seat % len(entrants) for seat in range(seats)]
    if len(entrants) <= sides:
        assignment = by_seat(book.scenario, assignment[:sides])
    if replay:
        check_recordable(book.scenario)
        if isinstance(replay, str | Path):
            check_writable(user_path(replay), FileKind.stamped("replay"))
    worlds = Worlds(book.for_game(seed), 1, journal=True, transcript=bool(replay))
    [result] = play_in(worlds, entrants, [LineUp(seed, assignment)])
    world, seated = result.world, [entrants[who] for who in assignment]
    recorded = record(ActionLog.of(world), seated) if replay else None
    if recorded and isinstance(replay, str | Path):
        recorded.save(replay)
    counters = world.all_counters()
    standings = [
        AgentStanding(
            **vars(standing),
            agent=seated[seat].name,
            label=seated[seat].label,
            result=result.verdict(seat),
            illegal_actions=result.illegal_actions[seat],
            counters=counters[seat],
        )
        for seat, standing in enumerate(result.standings)
    ]
    return Match(
        **provenance(book),
        seed=seed,
        ending=str(world.ending),
        steps=result.steps,
        standings=tuple(sorted(standings, key=lambda one: -one.outcome)),
        world=world,
        replay=recorded,
    )
