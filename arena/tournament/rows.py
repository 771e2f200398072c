"""What a tournament keeps of each game."""

import zlib
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.hosted.bundles import Bundle
from fiefdom.configs.text import printable
from fiefdom.engine.game.world import World

_ACTION = np.dtype("<i2")


class Entrant(NamedTuple):
    digest: str  # of its content
    label: str
    name: str  # its versioned name or its path, with its parameters

    @classmethod
    def of(cls, bundle: Bundle) -> Self:
        return cls(bundle.digest, printable(bundle.label), printable(bundle.name))


class SeatRecord(NamedTuple):
    agent: str  # its label
    digest: str
    nation: str
    rank: int  # 1 is best, and equals share it; a forfeit has the number of seats
    outcome: float
    cities: int
    points: int
    illegal_actions: int
    forfeit: str | None  # the cause


class PlayedGame(NamedTuple):
    id: str
    seed: int
    ending: str
    steps: int
    seats: tuple[SeatRecord, ...]

    def ended_as(self, world: World) -> bool:
        """Whether a world has this game's end. Ranks are left out, since forfeits change them."""
        ends = [(one.nation, one.cities, one.points) for one in world.standings()]
        own = [(one.nation, one.cities, one.points) for one in self.seats]
        return (world.ending, ends) == (self.ending, own)


def pack_actions(transcript: NDArray[Any]) -> bytes:
    return zlib.compress(transcript.astype(_ACTION).tobytes(), level=1)


def unpack_actions(packed: bytes) -> list[int]:
    """Each round's actions, in the order of its movers."""
    return np.frombuffer(zlib.decompress(packed), _ACTION).tolist()  # type: ignore[no-any-return]
