"""What a policy made of each of its turns. After the game, it is shown them all again."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.limits import MAX_SUPPORTS
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.slots import event_slots
from fiefdom.engine.game.view_values import look
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.jit.formats import format_of
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import Tiles

from .action_log import Round
from .snapshots import Columns
from .tables import LIKELIEST, Rows


@runtime_checkable
class Inspectable(Protocol):
    """An agent that can be shown a seat's turns again."""

    def review(
        self, observations: Any, masks: Any, memory: Any = None
    ) -> tuple[NDArray[np.float64], NDArray[np.float64], Any]:
        """Its probabilities and values at each turn, and its memory after the last."""


class PolicyRecorder:
    """Keeps what the policies among a game's agents saw, until they are asked about it."""

    def __init__(self, worlds: Worlds, agents: Sequence[object]) -> None:
        self._worlds, self._agents = worlds, agents
        self._is_policy = np.array([isinstance(agent, Inspectable) for agent in agents])
        self._turns: list[tuple[Any, ...]] = []
        self._memories: dict[int, Any] = {}  # by seat

    def note(self, step: int, played: Round, state: Any) -> None:
        for column in self._is_policy[played.movers].nonzero()[0]:
            seat = played.movers[column : column + 1]
            if state.players["inactive_second"][seat[0]] <= state.second:
                continue  # the turn is a caretaker's
            policy, pair = self._agents[seat[0]], (np.zeros(1, np.int64), seat)
            features, masks, _ = self._worlds.observe(pair, getattr(policy, "rule_features", None))
            seen = {"observation": features[0]}
            if radius := getattr(policy, "map_radius", None):
                seen["map"] = self._worlds.planes(pair, radius)[0]
            view = look(self._worlds, 0, seat[0])[0][0]
            where = view["city"]["tile"], np.array(view["aims"]["tiles"]).tobytes()
            self._turns.append((step, *seat, played.actions[column], *masks, *where, seen))

    def outputs(self) -> Iterator[Columns]:
        """The thoughts on the turns noted since the last call."""
        turns, self._turns = self._turns, []
        if not turns:
            return
        *numbers, aims, seen = zip(*turns, strict=True)
        steps, seats, actions, masks, tiles = map(np.array, numbers)
        chances, values = np.zeros(masks.shape), np.zeros(len(steps))
        for seat in np.unique(seats):
            policy, own = self._agents[seat], seats == seat
            assert isinstance(policy, Inspectable)
            shown = [seen[turn] for turn in np.flatnonzero(own)]
            stacked = {key: np.array([one[key] for one in shown]) for key in shown[0]}
            review = policy.review(stacked, masks[own], self._memories.get(seat))
            chances[own], values[own], self._memories[seat] = review
        chance = chances[np.arange(len(steps)), actions]
        taken = {"step": steps, "player": seats, "tile": tiles, "action": actions}
        aimed = self._targets(b"".join(aims))
        yield taken | {"chance": chance, "value": values} | _likeliest(chances, aimed)

    def _targets(self, records: bytes) -> Rows:
        """By turn and action, the tile that it aims at."""
        book = self._worlds.book
        aims = np.frombuffer(records, format_of(Tiles, book.sizes))
        tiles, targets = slot_tiles(aims, book.scenario), book.action_targets
        none = np.full(len(aims), NONE)
        return np.column_stack([tiles[one.group][:, one.slot] if one else none for one in targets])


def slot_tiles(aims: Rows, scenario: Scenario) -> dict[str, Rows]:
    """For each group of slots that actions aim at: by turn and slot, its tile."""
    slots = scenario.slots
    return {
        "rival": aims["targets"],
        "event": aims["targets"][:, slots.rivals :],
        "hostile": aims["targets"][:, slots.rivals + event_slots(scenario) :],
        "own": aims["own"],
        "ally": aims["own"][:, slots.own :],
        "site": aims["sites"],
        "support": np.full((len(aims), MAX_SUPPORTS), NONE),  # an army, and no tile
    }


def _likeliest(chances: Rows, targets: Rows) -> Columns:
    chances, targets = (np.pad(one, ((0, 0), (0, LIKELIEST))) for one in (chances, targets))
    best = np.argsort(-chances, axis=1, kind="stable")[:, :LIKELIEST]
    chances, targets = (np.take_along_axis(one, best, axis=1) for one in (chances, targets))
    return {
        "likeliest": np.where(chances > 0, best, NONE),
        "chances": chances,
        "targets": np.where(chances > 0, targets, NONE),
    }
