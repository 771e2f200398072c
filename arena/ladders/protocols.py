"""What each protocol plays.

Papers cite them by name, so nothing here that decides a game or the score may change. A different
ladder, count or measure is a new protocol beside these.
"""

from typing import NamedTuple

from fiefdom.configs.loader import MODIFIED, load_scenario
from fiefdom.configs.schema.scenario import Scenario, Variants
from fiefdom.engine.state.seeds import Purpose, derive_seed

from ..games import rotation


class Rung(NamedTuple):
    """The opponents of some games. The other sides take `specs` in a cycle."""

    specs: tuple[str, ...]
    income: float = 1  # theirs, against the usual


class Track(NamedTuple):
    name: str
    rungs: tuple[Rung, ...]
    variants: tuple[Variants, ...] = ()  # which the maps take in turn, in place of the scenario's


class Protocol(NamedTuple):
    """The score weighs each track the same, and each rung of a track."""

    name: str
    scenarios: tuple[str, ...]  # on which it is standard
    games: int  # shared evenly among all the rungs, and rounded up to whole maps
    tracks: tuple[Track, ...]
    seats: int | None = None  # the most that the agent takes in turn

    def seed_of(self, track: int, rung: int, map_number: int) -> int:
        counts = (0, rung) if self is LADDER_V0 else (1, track, rung)
        return derive_seed(Purpose.BENCHMARK, *counts, map_number)

    def seats_in_turn(self, places: list[int], rung: int) -> list[int]:
        """Of too many, the middle one of each equal stretch, since late joiners do far worse.

        Each rung begins with another, so that a short run is not all from one seat.
        """
        if self.seats is None or len(places) <= self.seats:
            return rotation(places)
        stretches = ((3 * rung + turn) % self.seats for turn in range(self.seats))
        return [places[(2 * one + 1) * len(places) // (2 * self.seats)] for one in stretches]


def _each(*specs: str) -> tuple[Rung, ...]:
    return tuple(Rung((spec,)) for spec in specs)


_BOTS_V0 = _each("random-v0", "rule-v0", "rusher-v0", "boomer-v0", "turtle-v0", "veteran-v0")
LADDER_V0 = Protocol("ladder-v0", ("duel-v0", "skirmish-v0"), 6000, (Track("", _BOTS_V0),))

RESERVED = (
    Variants(count=16, spread=0.3, reserved=True),
    Variants(count=16, spread=0.5, reserved=True, first=16),
)
_CHAMPIONS = tuple(Rung(("champion-v1",), income) for income in (1, 1.05, 1.1, 1.25))
_MIXED_TABLES = (
    Rung(("planner-v0", "npc-v0")),
    Rung(("challenger-v1", "exploiter-v1")),
    Rung(("diplomat-v0", "challenger-v1", "planner-v0")),
    Rung(("diplomat-v0:style=opportunist", "exploiter-v1", "npc-v0")),
)


def _ladder_v1(task: str, games: int, bots: tuple[Rung, ...], rivals: tuple[Rung, ...]) -> Protocol:
    ladder = bots + _CHAMPIONS
    tracks = Track("maps", ladder), Track("rules", ladder, RESERVED), Track("rivals", rivals)
    return Protocol("ladder-v1", (task,), games, tracks, seats=8)


_POLITICAL = _each("rule-v0", "veteran-v0", "diplomat-v0"), _MIXED_TABLES
LADDERS_V1 = (
    _ladder_v1(
        "duel-v1",
        9000,
        _each("rule-v0", "veteran-v0", "veteran-v1"),
        _each("planner-v0", "npc-v0", "challenger-v1", "exploiter-v1"),
    ),
    _ladder_v1("skirmish-v1", 4608, *_POLITICAL),
    _ladder_v1("realm-v1", 1152, *_POLITICAL),
)


def protocol_for(scenario: Scenario) -> Protocol:
    """`ladder-v1` for its tasks, changed or not, and `ladder-v0` for anything else."""
    for protocol in LADDERS_V1:
        if scenario.name.removesuffix(MODIFIED) in protocol.scenarios or is_for(protocol, scenario):
            return protocol
    return LADDER_V0


def is_for(protocol: Protocol, scenario: Scenario) -> bool:
    """Whether the scenario has the rules of one on which the protocol is standard."""
    return any(load_scenario(name).digest == scenario.digest for name in protocol.scenarios)
