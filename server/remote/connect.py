"""`fiefdom connect`: any agent plays a seat on a server.

One that takes features is sent them. Any other is given a world that the server has imagined from
the seat's knowledge, in which it sees just what it would in the real one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, NamedTuple

import numpy as np

from fiefdom.agents.advice import adviser
from fiefdom.agents.base import Agent, Driver
from fiefdom.agents.policies.shipped import policy_in
from fiefdom.agents.specs import AgentLike, make_agent
from fiefdom.agents.task import Task
from fiefdom.agents.users.agent import UserAgent
from fiefdom.arena.calls import JsonResult
from fiefdom.configs.loader import load_scenario
from fiefdom.configs.schema.base import validate
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.actions.orders import Wait
from fiefdom.engine.game.moves import Move, read_move
from fiefdom.engine.game.world import World
from fiefdom.engine.state.seeds import check_seed
from fiefdom.engine.tables.rulebook import rulebooks_for

from .link import ServerLink, ServerRefusedError, logger


@dataclass(frozen=True)
class RemoteResult(JsonResult):
    seat: int
    rank: int
    outcome: float
    ending: str | None  # None if the seat is out of a game that goes on
    turns: int  # in which the agent chose
    refused: int  # of its moves, most often because the round was over by then


class _Choice(NamedTuple):
    move: Move
    second: int
    round: int


class _Chooser(NamedTuple):
    choose: Callable[[dict[str, Any]], _Choice]  # given an observation
    query: dict[str, Any] = {}  # for that


def connect(link: ServerLink, spec: AgentLike, seed: int, **joining: str | None) -> RemoteResult:
    """Play until the seat is out, or the game is over."""
    agent, described = make_agent(spec), link.get("game")["scenario"]
    validate(Scenario, described, "the server's scenario")  # so that no file is read
    [book] = rulebooks_for([load_scenario(described)], 1)
    task = Task(book)  # an agent that does not fit is refused before it takes a seat
    player = _by_features(agent, task, check_seed(seed)) or adviser(agent, task, 1)
    seat = link.take_seat(**joining)
    chooser = _by_world(player, task, seed, link, seat) if isinstance(player, Driver) else player
    logger.info(f"{agent.label} is playing seat {seat} of {book.scenario.name}, at {link.url}.")
    played, turns, refused, complaint = (-1, 0), 0, 0, ""
    for clock in link.clocks():
        if (clock["second"], clock["round"]) <= played and not clock["over"]:
            continue
        seen = link.get("observation", **chooser.query)
        played = seen["clock"]["second"], seen["clock"]["round"]
        if seen["finished"]:
            break
        try:
            if seen["has_turn"]:
                choice, turns = chooser.choose(seen), turns + 1
                played = choice.second, choice.round
                _send(link, choice)
        except ServerRefusedError as error:
            if error.status != HTTPStatus.CONFLICT:
                raise
            refused, cause = refused + 1, str(error).partition(";")[0]
            if cause != complaint:
                logger.warning(f"a move was refused: {(complaint := cause)}")
    return RemoteResult(seat, **link.get("state")["result"], turns=turns, refused=refused)


def _send(link: ServerLink, choice: _Choice) -> None:
    """A `Wait` gives up only this turn."""
    if isinstance(move := choice.move, int):
        if move != WAIT:
            link.post("actions", action=move, second=choice.second, round=choice.round)
    elif not isinstance(move, Wait):
        link.post("orders", order=move.model_dump(), second=choice.second, round=choice.round)


def _by_features(agent: Agent, task: Task, seed: int) -> _Chooser | None:
    if policy := policy_in(agent, task):
        policy.reset(seed)
        query = {"rule_features": policy.rule_features, "map_radius": policy.map_radius or None}

        def act(features: Any, mask: Any, *planes: Any) -> Any:
            return policy.act(
                dict(zip(("observation", "map"), (features, *planes), strict=False)), mask
            )

    elif isinstance(agent, UserAgent) and agent.form in ("act", "act_batch"):
        instance, first, query = agent.make(task, seed), [True], {"map_radius": agent.map_radius}

        def act(features: Any, mask: Any, *planes: Any) -> Any:
            with agent.blamed():
                if agent.form == "act":
                    return read_move(task.book, agent.call(instance, (features, mask, *planes)))
                rows = [one[None] for one in (features, mask, *planes)]
                [answer] = agent.call(instance, rows, np.zeros(1, np.int64), np.array(first))
                first[0] = False
                return read_move(task.book, answer)

    else:
        return None

    def choose(seen: dict[str, Any]) -> _Choice:
        planes = [] if seen["planes"] is None else [np.array(seen["planes"], np.float32)]
        move = act(np.array(seen["features"], np.float32), np.array(seen["mask"], np.int8), *planes)
        return _Choice(move, seen["clock"]["second"], seen["clock"]["round"])

    return _Chooser(choose, query)


def _by_world(driver: Driver, task: Task, seed: int, link: ServerLink, seat: int) -> _Chooser:
    pair = np.zeros(1, np.int64), np.array([seat], np.int64)
    driver.begin(pair, np.array([seed], np.int64), [task.book])

    def choose(_: dict[str, Any]) -> _Choice:
        world = World.from_bytes(link.fetch("GET", "imagined-world"), "the server's world")
        if world.scenario != task.scenario:
            raise ServerRefusedError(HTTPStatus.GONE, "the server now plays another game")
        worlds, move = world.location[0], WAIT
        if seat in world.movers:
            [move] = driver.choose(worlds, pair)  # type: ignore[assignment]
        return _Choice(read_move(task.book, move), world.second, int(worlds.open(0).rounds_played))

    return _Chooser(choose)
