"""What fixes a game, and playing it again from that.

This is all that is kept while a game is played. The replay is made afterwards, from a second
playing, so recording cannot change what an agent does.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import load_scenario
from fiefdom.configs.schema.base import validate
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.orders import parse_order
from fiefdom.engine.game.moves import submit
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.jit.records import table
from fiefdom.engine.round.controllers import Controller
from fiefdom.engine.state.codes import Ending
from fiefdom.engine.state.rules import NEVER
from fiefdom.engine.tables.rulebook import GameNames, Rulebook, rulebook_of

from .header import Admission, Advance, ExactOrder, Header, Intervention, Names, TurnOrder
from .tables import Rows

read_interventions = TypeAdapter(list[Intervention]).validate_python


class Round(NamedTuple):
    turn: int  # how many were taken before it
    movers: NDArray[np.int64]
    actions: NDArray[np.int16]  # by mover


@dataclass(frozen=True)
class ActionLog:
    scenario: Scenario
    seed: int
    transcript: NDArray[np.int16]  # each round's actions, in the order of its movers
    nations: Sequence[str] | None = None  # by seat, in place of the scenario's choice
    interventions: Sequence[Intervention] = ()
    second: int = NEVER  # at which it was left: steps in which nobody has a turn leave no actions

    @classmethod
    def of(cls, world: World) -> Self:
        """The game so far, in a world that keeps a transcript."""
        worlds, index = world.location
        return cls(
            world.scenario,
            world.seed,
            worlds.log("transcript", index),
            [standing.nation for standing in world.standings()],
            read_interventions(worlds.interventions.get(index, [])),
            world.second,
        )

    @classmethod
    def replayed(cls, header: Header, tables: dict[str, Rows]) -> Self:
        """That of a replay, to play under today's rules."""
        actions = tables["actions"]
        try:
            validate(Scenario, header.scenario, "scenario")  # so that no other file is read
            scenario = load_scenario(header.scenario)
        except InputError as error:
            raise InputError(f"this Fiefdom cannot play the replay's scenario: {error}") from None
        book = rulebook_of(scenario)
        recorded = header.names.model_copy(update={"actions": list(book.action_names)})
        if recorded != names_of(book) or scenario.players != len(header.players):
            raise InputError("the replay's names or players are not those of its scenario")
        used, codes = np.unique(actions["action"], return_inverse=True)
        today = np.array([book.action_index(header.names.actions[code]) for code in used], np.int16)
        transcript = np.zeros(header.turns, np.int16)
        transcript[actions["turn"]] = today[codes]
        nations = [seat.nation for seat in header.players]
        last = min(int(tables["clock"]["second"][-1]), header.steps * scenario.step_seconds)
        return cls(scenario, header.seed, transcript, nations, header.interventions, last)

    def keeping_reports(self, count: int) -> Self:
        """The same game, with longer memories: reports change what is seen, not what is done."""
        game = self.scenario.game
        game = game.model_copy(update={"caps": game.caps.model_copy(update={"reports": count})})
        return replace(self, scenario=self.scenario.model_copy(update={"game": game}))

    def start(self, *, journal: bool = True) -> World:
        """The game before its first round."""
        worlds = Worlds(rulebook_of(self.scenario).for_game(self.seed), 1, journal=journal)
        nations = [worlds.book.nations.index(name) for name in self.nations or ()]
        worlds.start([0], [self.seed], nations or None)
        return World.within(worlds, 0)

    def play(self, world: World) -> Iterator[Round | None]:
        """Play in a world from `start`. Yield each round just before it is played, and None
        before each intervention. Under changed rules the game or the log may give out early.
        """
        worlds, _ = world.location
        controllers = table(Controller, 1, self.scenario.players)
        chosen, waiting, turn = np.zeros(controllers.shape, np.int64), deque(self.interventions), 0
        ordered: dict[int, int] = {}  # by mover: the action that their exact order came to
        while (state := worlds.open(0)).ending == Ending.NOT_YET:
            movers = worlds.table("movers")[0, : state.mover_count].astype(np.int64)
            actions = self.transcript[turn : turn + len(movers)]
            if waiting and waiting[0].turn <= turn and (len(movers) or _is_due(waiting[0], state)):
                yield None
                _intervene(world, waiting.popleft(), ordered)
            elif len(actions) == len(movers) and (len(movers) or state.second < self.second):
                yield Round(turn, movers, actions)
                chosen[0, movers] = actions
                while ordered:
                    seat, chosen[0, seat] = ordered.popitem()
                worlds.play(controllers, chosen, np.ones(1, bool))
                turn += len(movers)
            else:
                return


def names_of(book: Rulebook) -> Names:
    lists = {field.name: getattr(book, field.name) for field in fields(GameNames)}
    return Names(**lists, actions=list(book.action_names))


def _is_due(call: Intervention, state: Any) -> bool:
    return bool(state.second + (call.seconds if isinstance(call, Advance) else 0) >= call.second)


def _intervene(world: World, call: Intervention, ordered: dict[int, int]) -> None:
    with suppress(InputError):  # refused under changed rules; the next step shows the difference
        match call:
            case Advance():
                world.advance(min(call.seconds, world.scenario.step_seconds))
            case ExactOrder():
                world.order(call.player, call.order)
            case TurnOrder():
                ordered[call.mover] = submit(*world.location, call.mover, parse_order(call.order))
            case Admission():
                world.add_player(call.joiner, call.direction)
