"""`fiefdom play`: one person against agents, in a world that lives in memory."""

import asyncio
import secrets
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from fiefdom.agents.specs import usual_opponents
from fiefdom.arena.games import finite_rulebook
from fiefdom.arena.recorded_play import PERSON
from fiefdom.configs.errors import InputError, needs_extra
from fiefdom.configs.files import FileKind, check_writable, user_path
from fiefdom.configs.loader import ScenarioLike
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.engine.game.world import World
from fiefdom.envs.sides import assign_by_side, check_allies, scheduled_seats
from fiefdom.viewer.page.render import render_page
from fiefdom.viewer.replays.recorder import AgentName, check_recordable, record

from .database import logger, open_database
from .limits import check_speed
from .live.game import BotArrivals, LiveGame
from .live.history import transcribed
from .live.roster import Roster
from .live.seats import SeatHolder, store_holder

with needs_extra("server", "playing in the browser"):
    from .api.local import play_to_the_end
    from .api.site import Ended, Site
    from .listening import LOOPBACK, SiteServer, Work, address_of, listen

PLAYER = "Player"
STEP_SECONDS = 2  # real ones, by default


@dataclass(frozen=True)
class PlayOptions:
    scenario: ScenarioLike = "duel"
    overrides: Overrides | None = None
    against: Sequence[str] = ()  # by default, the scenario's usual opponents
    allies: Sequence[str] = ()  # by default, as those
    seat: int | None = None
    seed: int | None = None
    speed: float | None = None
    replay: Path | None = None


@dataclass
class LocalGame:
    site: Site
    token: str
    seat: int
    replay: Path | None  # by default, the first free name when it is written

    def server(self, *work: Work) -> SiteServer:
        return SiteServer(self.site, [self._finish, *work], self._keep_replay)

    async def _finish(self) -> None:
        """Once the person is out, the rest play on at once, so that the replay is whole."""
        with self.site.listeners.listening(0) as listener:
            while self.site.game.is_playing(self.seat):
                await listener.wait()
                listener.clear()
        await play_to_the_end(self.site)
        await self._keep_replay()
        self.site.listeners.tell()

    async def _keep_replay(self) -> None:
        game = self.site.game
        if self.site.ended or not game.history.last_round:
            return
        log, holders = game.history.action_log(game.world), game.seats.holders
        agents = [
            game.roster.unwatched(one.agent) if one.agent else AgentName(one.name, PERSON)
            for one in (holders[seat] for seat in sorted(holders))
        ]
        replay = await asyncio.to_thread(record, log, agents)
        page, file = await asyncio.to_thread(render_page, replay), None
        try:
            path = self.replay or _claim_file(game.world.scenario.name)
            replay.save(path)
            file = path.resolve()
            print(f"wrote {path}", flush=True)
        except (InputError, OSError) as error:
            logger.error(error)
        self.site.ended = Ended(secrets.token_urlsafe(24), page, file)


def play(options: PlayOptions, port: int, *, open_browser: bool) -> None:
    """Until the process is told to stop."""
    with listen(LOOPBACK, port) as listener, open_game(options) as game:
        address = f"{address_of(listener)}/#token={game.token}"
        print(f"Play at {address}\nCtrl-C stops, and keeps the replay so far.", flush=True)
        game.server(*[partial(_open, address)] * open_browser).run_here(listener)


@contextmanager
def open_game(options: PlayOptions) -> Iterator[LocalGame]:
    """It begins paused."""
    scenario = finite_rulebook(options.scenario, options.overrides).scenario
    check_recordable(scenario)
    check_allies(scenario, options.allies or None)
    speed = scenario.step_seconds / STEP_SECONDS if options.speed is None else options.speed
    seat = (scenario.learner.seat or 0) if options.seat is None else options.seat
    if not 0 <= seat < scheduled_seats(scenario):
        raise InputError(f"{scenario.name} has seats 0 to {scheduled_seats(scenario) - 1}")
    world = transcribed(World(scenario, options.seed))
    replay, faults = options.replay and user_path(options.replay), list[str]()
    check_writable(replay or Path(secrets.token_hex()), FileKind.stamped("replay"))

    def note_fault(fault: str) -> None:
        logger.error(fault)
        faults[:] = [fault]

    roster = Roster(world.location[0].book, note_fault)
    rivals = roster.add(options.against or usual_opponents(scenario))
    names = [*rivals, *(roster.add(options.allies) or rivals)]
    sides = range(len(rivals)), range(len(rivals), len(names))
    with open_database(None) as database:
        database.create(speed=check_speed(speed), paused=True)
        for place, index in enumerate(assign_by_side(scenario, seat, -1, sides[0], 0, sides[1])):
            bot = SeatHolder(names[index].partition(":")[0].removesuffix("-v0"), agent=names[index])
            store_holder(database, place, SeatHolder(PLAYER, 1) if index < 0 else bot)
        site = Site(
            LiveGame(database, world, roster, BotArrivals(rivals)), local=True, faults=faults
        )
        account = site.accounts.create(PLAYER, "")
        site.accounts.set_seat(account, seat)
        site.warm_up()
        yield LocalGame(site, site.accounts.issue(account), seat, replay)


def _claim_file(scenario: str) -> Path:
    """It is made at once, since another game may be ending in the same folder."""
    stem = "".join(one if one.isalnum() else "-" for one in scenario.split()[0])
    for number in count(1):
        with suppress(FileExistsError):
            (file := Path(f"{stem}-{number}.replay")).touch(exist_ok=False)
            break
    return file


async def _open(address: str) -> None:
    await asyncio.to_thread(webbrowser.open, address)  # one that runs in the terminal would block
