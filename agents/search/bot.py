"""What the search bots share: search once a stride, and hold to the first move of the best plan."""

from abc import abstractmethod
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.determinize.information_set import information_set_of
from fiefdom.engine.game.view_values import look
from fiefdom.engine.game.waits import Pair
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Pairs, Worlds
from fiefdom.engine.state.chance import noise
from fiefdom.engine.state.rules import NEVER
from fiefdom.engine.state.seeds import seat_streams
from fiefdom.engine.tables.rulebook import Rulebook

from ..base import Books, DrivenAgent, Driver
from ..task import Task
from ..users.agent import each_pair
from .model import ForwardModel
from .moves import SCRIPT, Plan
from .parameters import SearchParameters


class SearchBot(DrivenAgent):
    Parameters: ClassVar[type[SearchParameters]] = SearchParameters

    def __init__(self, parameters: Any) -> None:
        self.parameters = parameters

    @abstractmethod
    def search(self, model: ForwardModel, rest: Plan, rng: Random) -> Plan:
        """The best plan found within the budget. `rest` is what is left of the last one."""

    def driver(self, task: Task, worlds: int) -> Driver:
        return SearchDriver(self)

    def choose(self, world: World, player: int) -> int:
        """The action that the bot takes for `player` now, as it would if it had just sat down."""
        worlds, index = world.location
        stream = seat_streams(world.seed, world.scenario.players)[world.living(player)]
        if player not in world.movers:
            return WAIT
        return SearchDriver(self).act(Intent(int(stream)), worlds, index, player)


@dataclass
class Intent:
    """All that is remembered of a seat."""

    stream: int
    plan: Plan = ()
    second: int = -NEVER  # of the last search
    turns: int = 0  # since then


class SearchDriver(Driver):
    def __init__(self, bot: SearchBot) -> None:
        self.bot = bot
        self.intents: dict[Pair, Intent] = {}
        self._models: dict[Rulebook, ForwardModel] = {}

    def begin(self, pairs: Pairs, streams: NDArray[np.int64], books: Books) -> None:
        self.intents.update(zip(each_pair(pairs), map(Intent, streams.tolist()), strict=True))

    def choose(self, worlds: Worlds, pairs: Pairs) -> NDArray[np.int64]:
        actions = [self.act(self.intents[pair], worlds, *pair) for pair in each_pair(pairs)]
        return np.array(actions, np.int64)

    def act(self, intent: Intent, worlds: Worlds, index: int, seat: int) -> int:
        if (book := worlds.book_of(index)) not in self._models:
            self._models[book] = ForwardModel(book, self.bot.parameters)
        model, view = self._models[book], look(worlds, index, seat)[0][0]
        second = int(view["second"])
        if second >= intent.second + model.stride * book.scenario.step_seconds:
            seed = noise(intent.stream, second)
            model.begin(information_set_of(worlds, index, seat), seed)
            rest, intent.plan, intent.second, intent.turns = intent.plan[1:], (), second, 0
            if model.sequels(()):
                intent.plan = self.bot.search(model, rest, Random(seed))
        move = intent.plan[0] if intent.plan else SCRIPT
        intent.turns += 1
        return model.follow(view, move, intent.second, intent.turns - 1, intent.stream)

    def __getstate__(self) -> dict[str, Any]:
        """A model holds addresses, and nothing that outlasts a search."""
        return vars(self) | {"_models": {}}
