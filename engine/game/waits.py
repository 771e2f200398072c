"""The players who have given a `Wait`, and the news that wakes them.

News is made only of what `knowledge` holds, so being woken tells a player nothing more. A wait is
no part of a world: it is not saved, and the game is that of a player who waits at each turn.
"""

from ..actions.orders import Wait
from ..jit.kernels import entry, kernel
from ..jit.records import Table
from ..state.chance import noise
from ..state.codes import NONE
from ..state.layout import Buffers, open_world
from ..state.rows import CityRow
from .counters import settle_player
from .worlds import Worlds

Pair = tuple[int, int]  # a world and a seat


class Waits:
    def __init__(self, worlds: Worlds) -> None:
        self._worlds = worlds
        self._waits: dict[Pair, tuple[int, int]] = {}  # the second, and the hash of the news

    def __bool__(self) -> bool:
        """Whether anyone may still be waiting."""
        return bool(self._waits)

    def __contains__(self, pair: object) -> bool:
        """Whether it was waiting when `waiting` was last asked."""
        return pair in self._waits

    def begin(self, pair: Pair, wait: Wait) -> None:
        self._waits[pair] = wait.until, self._news(*pair)

    def end(self, pair: Pair) -> None:
        self._waits.pop(pair, None)

    def end_in(self, worlds: set[int]) -> None:
        self._waits = {pair: wait for pair, wait in self._waits.items() if pair[0] not in worlds}

    def waiting(self) -> list[Pair]:
        """Wake those whose time or news has come, or who have finished, and list the rest."""
        seconds, ranks = self._worlds.headers["second"], self._worlds.table("players")["rank"]
        self._waits = {
            pair: (until, news)
            for pair, (until, news) in self._waits.items()
            if seconds[pair[0]] < until and not ranks[pair] and self._news(*pair) == news
        }
        return list(self._waits)

    def _news(self, index: int, seat: int) -> int:
        return _hash_news(self._worlds.book_of(index).table, self._worlds.buffers[index], seat)


@entry
def _hash_news(rules: Table, buffer: Buffers, seat: int) -> int:
    world = open_world(rules[0], buffer)
    player = world.players[seat]
    settle_player(rules[0], world, player)
    news, row = noise(player.report_count, 0), player.hand
    if rules[0].politics.present:
        news = noise(news, world.diplomacy[seat].news)
    member = player.alliance
    while member != NONE:
        threat = world.players[member].threat
        news = noise(noise(news, threat.count), threat.arrival_second)
        member = world.players[member].next_ally
    for _ in range(player.city_count):
        news ^= _hash_work(world.cities[row])  # in any order, since the ring turns
        row = world.cities[row].links.next_turn
    return news


@kernel
def _hash_work(city: CityRow) -> int:
    work = noise(noise(city.tile, city.job_count), city.batch_count)
    for slot in range(len(city.missions)):
        work = noise(work, city.missions[slot])
    return noise(work, int(city.studying == NONE))
