"""All that one server has."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from fiefdom.configs.errors import InputError
from fiefdom.engine.actions.orders import Wait
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.waits import Waits
from fiefdom.envs.text import describe_turn

from ..database import Database
from ..limits import RateLimiter
from ..live.clock import Clock
from ..live.game import LiveGame
from ..live.push import Listeners
from ..people.accounts import Accounts
from ..people.messages import Mailboxes


@dataclass
class Ended:
    """What `fiefdom play` has of a game that is over."""

    secret: str  # in the page's address, since a new tab sends no token
    page: str
    file: Path | None  # None if it could not be written


@dataclass
class Site:
    game: LiveGame
    local: bool = False  # one person plays, with no account, and has the clock
    invitation: str | None = None  # whoever registers with it, once, is an administrator
    faults: list[str] = field(default_factory=list)  # the last of an agent's, in a local game
    ended: Ended | None = None
    last_told: dict[int, KnownFacts] = field(default_factory=dict)  # in text, by seat
    listeners: Listeners = field(default_factory=Listeners)
    limiter: RateLimiter = field(default_factory=RateLimiter)

    def __post_init__(self) -> None:
        self.clock = Clock(self.game, self.listeners)
        self.accounts, self.mailboxes = Accounts(self.database), Mailboxes(self.database)

    @property
    def database(self) -> Database:
        return self.game.database

    def warm_up(self) -> None:
        """Compile now what would otherwise hold up the first requests."""
        world = self.game.world.clone()
        for player in world.movers[:1]:
            describe_turn(world, player)
            world.decode(player, len(world.action_names) - 1)
            world.planes(player)
            Waits(world.location[0]).begin((0, player), Wait(until=0))
            if world.scenario.game.terrain:
                home = world.view(player).city.place
                world.atlas().route_length(home, home)
        if self.game.has_room:
            with suppress(InputError):
                world.add_player()
