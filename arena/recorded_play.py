"""A seat's play in replays, such as a person's from `fiefdom play`, as a data set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.engine.actions.orders import Wait, parse_order
from fiefdom.engine.actions.verbs import Order
from fiefdom.engine.game.world import World
from fiefdom.engine.jit.records import table
from fiefdom.engine.state.rules import NEVER
from fiefdom.envs.rewards import SeatResult, terms_of, update_result, weights_of
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.header import TurnOrder
from fiefdom.viewer.replays.replay import Replay

from .calls import as_list
from .demonstrations import Demonstrations

PERSON = "person"  # a replay's `agent` for the seat that somebody played by hand
NO_ACTION = -1
AMOUNTS = ("count", "amount", "troops", "cargo")  # the fields in which an action may be near
ReplayLike = Replay | str | Path


@dataclass(frozen=True)
class RecordedPlay(Demonstrations):
    """A row for each of the seat's turns.

    An exact order's action is the one with the same city and subject, and the nearest amounts. It
    is -1 if there is none, as for a target that has no slot or a city that is not the current one.
    """

    orders: tuple[Order | None, ...]  # None for a wait
    exact: NDArray[np.bool_]  # the action stands for just that order


def read_demonstrations(
    replays: ReplayLike | Sequence[ReplayLike], seat: int | None = None
) -> RecordedPlay:
    """What a seat saw, did and earned in replays of one scenario. By default it is the person's.

    The rewards are the environments' default. A game that was left unfinished has the outcome 0.
    """
    loaded = [one if isinstance(one, Replay) else Replay.load(one) for one in as_list(replays)]
    logs = [ActionLog.replayed(one.header, one.tables) for one in loaded]
    worlds = [log.start(journal=False) for log in logs]
    if len(names := {(world.feature_names, world.action_names) for world in worlds}) != 1:
        raise InputError("name one replay, or several with the same features and actions")
    seats = [_seat_in(one, seat) for one in loaded]
    games = [list(_turns(*game)) for game in zip(logs, worlds, seats, strict=True)]
    if not all(games):
        raise InputError("the seat has no turn in one of the replays")
    seen, masks, actions, orders, exact, rewards = zip(*(t for g in games for t in g), strict=True)
    outcomes = [one.header.players[at].outcome for one, at in zip(loaded, seats, strict=True)]
    return RecordedPlay(
        *(np.array(seen), np.array(masks), np.array(actions, np.int64)),
        np.array(rewards, np.float32),
        np.cumsum([0, *map(len, games)]),
        np.array(outcomes, np.float32),
        np.array([log.seed for log in logs]),
        *names.pop(),
        orders,
        np.array(exact),
    )


def _seat_in(replay: Replay, seat: int | None) -> int:
    agents = [player.agent for player in replay.header.players]
    if seat is None and PERSON not in agents:
        raise InputError(f"no person played this game of {replay.header.name}; name a seat")
    if seat is not None and seat not in range(len(agents)):
        raise InputError(f"the replay has seats 0 to {len(agents) - 1}, not {seat!r:.40}")
    return agents.index(PERSON) if seat is None else seat


def _turns(log: ActionLog, world: World, seat: int) -> Iterator[tuple[Any, ...]]:
    calls = (call for call in log.interventions if isinstance(call, TurnOrder))
    given = {call.turn: parse_order(call.order) for call in calls if call.mover == seat}
    terms, result = terms_of(weights_of("shaped"), None, world.scenario), table(SeatResult, 1)[0]
    pair = np.zeros(1, np.int64), np.array([seat], np.int64)
    last: tuple[Any, ...] = ()

    def observe() -> tuple[Any, Any]:
        """This also settles the reward of the last turn."""
        [features], [mask], status = world.location[0].observe(pair)
        update_result(result, status.view(np.recarray)[0], terms, int(bool(last)), NEVER)
        return features, mask

    for played in log.play(world):
        if played and seat in played.movers:
            seen = observe()
            if last:
                yield *last, float(result.reward)
            action, order = int(played.actions[played.movers == seat][0]), given.get(played.turn)
            if order is None or isinstance(order, Wait):
                last = *seen, action, world.decode(seat, action), True
            else:
                last = *seen, *_nearest_action(world, seat, seen[1], order)
    if last:
        observe()
        yield *last, float(result.reward)


def _nearest_action(world: World, seat: int, mask: Any, order: Order) -> tuple[int, Order, bool]:
    subject, gaps = order.model_dump(exclude={*AMOUNTS}), {}
    for action in np.flatnonzero(mask).tolist():
        meant = world.action_names[action].startswith(order.verb) and world.decode(seat, action)
        if meant and meant.model_dump(exclude={*AMOUNTS}) == subject:
            ours, theirs = _amounts(order), _amounts(meant)
            gaps[action] = sum(abs(ours.get(key, 0) - theirs.get(key, 0)) for key in ours | theirs)
    nearest = min(gaps, key=gaps.__getitem__, default=NO_ACTION)
    return nearest, order, gaps.get(nearest) == 0


def _amounts(order: Order) -> dict[str, int]:
    value: Any = next((getattr(order, name) for name in AMOUNTS if hasattr(order, name)), {})
    return value if isinstance(value, dict) else {"": value}
