"""`fiefdom serve`: a world that lasts, in a data folder."""

import asyncio
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from fiefdom.arena.stores import claim_folder
from fiefdom.configs.errors import InputError, needs_extra
from fiefdom.configs.files import user_path
from fiefdom.configs.loader import ScenarioLike, load_scenario
from fiefdom.configs.parsing.layers import Overrides
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.game.world import World
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.seeds import PURPOSE_RANGE

from .database import FILE, Database, logger, open_database
from .founding import WorldTerms, lasting_scenario
from .limits import check_speed
from .live.game import BotArrivals, LiveGame
from .live.history import WorldHistory
from .live.roster import Roster
from .live.seats import bot_holder, store_holder

with needs_extra("server", "the server"):
    from .api.site import Site
    from .listening import SiteServer, address_of, is_loopback, listen

LOCK = "server.lock"
# A snapshot of a large world delays answers, so it waits until a start would have much to replay.
SNAPSHOT_ROUNDS, SNAPSHOT_SECONDS = 360, 120  # the least of each between two; real seconds
USUAL_BOT, USUAL_BOT_HOURS = "npc-v0", 6.0


@dataclass(frozen=True)
class ServerOptions:
    """What is left out is as the world had it, or for a new one the default."""

    scenario: ScenarioLike | None = None
    overrides: Overrides | None = None
    terms: WorldTerms = field(default_factory=WorldTerms)
    speed: float | None = None
    bots: Sequence[str] = ()  # the specs of those that join by themselves
    bot_hours: float | None = None
    agents: Sequence[str] = ()  # of further ones, for the administrator to seat
    new_admin: bool = False


def serve(data: Path, options: ServerOptions, host: str, port: int, public_url: str | None) -> None:
    """Until the process is told to stop."""
    _check_url(public_url)
    with listen(host, port) as listener, open_site(data, options) as site:
        address = (public_url or address_of(listener)).rstrip("/")
        print(f"{site.game.world.scenario.name} is at {address}", flush=True)
        if site.invitation:
            link = f"{address}/#invitation={site.invitation}"
            print(f"To become its administrator, register at {link}", flush=True)
        if not is_loopback(listener) and not address.startswith("https:"):
            logger.warning(
                "passwords cross the network unencrypted; the manual shows how to add TLS"
            )
        site_server(site, public_url).run_here(listener)


def site_server(site: Site, public_url: str | None = None) -> SiteServer:
    return SiteServer(site, [partial(_keep_snapshots, site)], partial(_close, site), public_url)


@contextmanager
def open_site(data: Path, options: ServerOptions) -> Iterator[Site]:
    """Go on with the world in a folder, or found one there. A folder takes one server at a time."""
    folder, hours = user_path(data), options.bot_hours
    if options.speed is not None:
        check_speed(options.speed)
    if hours is not None and not 0 <= hours <= 10**5:
        raise InputError(f"bots join every 0 (never) to 100,000 hours, not {hours:g}")
    if options.scenario is None and (options.overrides or not os.path.exists(folder / FILE)):
        raise InputError(f"name a scenario, to found a world in {folder} or to go with --set")
    scenario = options.scenario and load_scenario(options.scenario, options.overrides)
    with claim_folder(folder, LOCK), open_database(folder / FILE) as database:
        if database.is_blank:
            if not scenario:
                raise InputError(f"{folder} holds no world yet: name a scenario")
            _found(database, scenario, options)
        stored = database.settings()
        _check_same(stored, scenario or None, options.terms, folder)
        world = WorldHistory(database).restore()
        roster = Roster(world.location[0].book, database.log)
        roster.add(options.agents)
        changes = {"speed": options.speed, "bots": roster.add(options.bots) or None}
        changes |= {"bot_hours": hours}
        stored |= {key: value for key, value in changes.items() if value is not None}
        roster.require(stored["bots"])
        arrivals = BotArrivals(stored["bots"], round(stored["bot_hours"] * HOUR))
        game = LiveGame(database, world, roster, arrivals)
        database.set(**{key: stored[key] for key in changes})
        site = Site(game)
        if options.new_admin or not site.accounts.has_admin:
            site.invitation = secrets.token_urlsafe(24)
        site.warm_up()
        database.log(f"The server has started, at second {world.second:,}.")
        yield site


def _found(database: Database, scenario: Scenario, options: ServerOptions) -> None:
    """Nothing is written until all is known to be good."""
    terms = options.terms
    seed = secrets.randbelow(PURPOSE_RANGE) if terms.seed is None else terms.seed
    world = World(lasting_scenario(scenario, terms), seed)
    roster = Roster(world.location[0].book, logger.warning)
    roster.add(options.agents)
    bots, first = roster.add(options.bots or [USUAL_BOT]), world.scenario.players_at_start
    terms = terms._replace(seats=world.scenario.players, bots=first, seed=seed)
    founded = {"name": scenario.name, "digest": scenario.digest, "terms": terms._asdict()}
    with database.writing():
        database.create(**founded, speed=1, paused=False, bots=bots, bot_hours=USUAL_BOT_HOURS)
        WorldHistory(database).keep_snapshot(0, world.to_bytes())
        for seat in range(first):
            store_holder(database, seat, bot_holder(seat, bots[seat % len(bots)]))


def _check_same(
    stored: dict[str, Any], scenario: Scenario | None, terms: WorldTerms, folder: Path
) -> None:
    if scenario and scenario.digest != stored["digest"]:
        raise InputError(
            f"{folder} holds a world of {stored['name']}, with other rules than these; "
            "leave the scenario out to go on with it, or name another folder"
        )
    for key, value in terms._asdict().items():
        if value not in (None, stored["terms"][key]):
            raise InputError(f"--{key} was fixed when the world in {folder} began; leave it out")


def _check_url(url: str | None) -> None:
    try:
        parts = urlsplit(url or "http://localhost")
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        whole = False
    if not whole or parts.path.strip("/") or parts.query or parts.fragment:
        raise InputError(f"--public-url is a site with no path, such as https://example.org: {url}")


async def snapshot(site: Site) -> None:
    game = site.game
    if (last := game.history.last_round) and not site.database.fault:
        game.history.keep_snapshot(last, await asyncio.to_thread(game.world.clone().to_bytes))


async def _keep_snapshots(site: Site) -> None:
    await snapshot(site)
    while True:
        await asyncio.sleep(SNAPSHOT_SECONDS)
        if len(site.game.history) >= SNAPSHOT_ROUNDS:
            await snapshot(site)


async def _close(site: Site) -> None:
    site.clock.store()
    await snapshot(site)
    site.database.log("The server has stopped.")
