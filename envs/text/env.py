"""The Gymnasium environment whose observations and actions are text."""

import string
from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Text
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import Scenarios
from fiefdom.engine.actions.orders import Wait
from fiefdom.engine.actions.verbs import Order
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.world import World

from ..adapters.base import render_metadata
from ..adapters.gym import GymEnv
from ..options import SingleAgentOptions, Specs
from .account import describe_turn
from .prices import describe_refusal
from .reading import order_in_brief, read_order, short_wait
from .rules import describe_rules
from .syntax import MAX_REPLY, WAIT, write_order
from .words import counted, decimal, joined

MAX_ACCOUNT = 100_000  # characters of an observation, beside the rules: some 200 cities
MAX_REASON = 600  # characters, since a reason may quote the reply
MAX_ROUNDS_WITHOUT_TURN = 10_000  # in one step, which must return even if the game has no end
_CUT = "\n... and more, for which there is no room"
_NOT_FOR_TEXT = ("on_illegal", "mask_in_obs", "observation", "map_radius", "rule_features")


class TextEnv(gymnasium.Env[str, str]):
    """One game in words, for a language model. `game` is the Gymnasium environment beneath it.

    The first observation starts with `rules`. A reply that gives no order that the rules allow gets
    the reason back, pays 0 and changes nothing. After `max_refusals` of those in a row, the player
    waits, so that every game comes to its end. While the player has no turn, `step` plays on.
    """

    metadata = render_metadata()

    def __init__(
        self,
        scenario: Scenarios = "duel",
        opponents: Specs = None,
        *,
        max_refusals: int = 3,
        **options: Unpack[SingleAgentOptions],
    ) -> None:
        if type(max_refusals) is not int or max_refusals < 1:
            raise InputError(f"max_refusals is a whole number from 1, not {max_refusals!r:.60}")
        for name in (name for name in _NOT_FOR_TEXT if name in options):
            raise InputError(f"{name} has no meaning in a text environment")
        options["on_illegal"] = "raise"
        self.game, self.max_refusals = GymEnv(scenario, opponents, **options), max_refusals
        self.render_mode, self.counter_names = self.game.render_mode, self.game.counter_names
        rules = [describe_rules(one) for one in self.game.scenarios]
        self.rules = rules[0]  # of the current game
        games = [one.game for one in self.game.scenarios]
        names = [name for game in games for name in (*game.resources, *game.nations)]
        letters = "".join(sorted(set(string.printable).union(*rules, *names)))
        self.observation_space: Text = Text(max(map(len, rules)) + MAX_ACCOUNT, charset=letters)
        self.action_space: Text = Text(MAX_REPLY, min_length=0, charset=letters)
        self._known: KnownFacts | None = None  # None when no game is under way

    @property
    def world(self) -> World:
        return self.game.world

    @property
    def seat(self) -> int:
        return self.game.seat

    @property
    def opponents(self) -> Any:
        return self.game.opponents

    def counters(self) -> NDArray[np.int64]:
        """The player's `counter_names`."""
        return self.game.counters()

    def set_opponents(self, opponents: Specs, weights: Sequence[float] | None = None) -> None:
        self.game.set_opponents(opponents, weights)

    def set_starts(self, starts: Any, weights: Sequence[float] | None = None) -> None:
        self.game.set_starts(starts, weights)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        _, self._details = self.game.reset(seed=seed, options=options)
        super().reset(seed=None if seed is None else int(seed))
        self.rules = describe_rules(self.world.scenario)
        self._account, self._known = describe_turn(self.world, self.seat)
        self._in_a_row = self._refusals = 0
        return self._observation(self.rules, self._account), self._info("", "")

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """`action` is the model's whole reply."""
        if (known := self._known) is None:
            raise ResetNeeded("no game is under way; call reset()")
        if not isinstance(action, str):
            raise InputError(f"an action is text, not {action!r:.60}")
        try:
            order = self._allowed(known, action)
        except InputError as error:
            return self._refuse(known, " ".join(str(error).split())[:MAX_REASON])
        return self._play(order, f"Ordered: {order_in_brief(known, order)}.", "")

    def render(self) -> Any:
        return self.game.render()

    def close(self) -> None:
        self.game.close()

    def _allowed(self, known: KnownFacts, reply: str) -> Order | Wait:
        world = self.world
        order = read_order(world.scenario, known, reply)
        if not isinstance(order, Wait):
            if self.seat not in world.movers:
                raise InputError("you have no turn, and can only wait")
            if refusal := world.refusal(self.seat, order):
                reason = describe_refusal(world.scenario, known, order, refusal)
                raise InputError(f"{order_in_brief(known, order)}: {reason}")
        return order

    def _refuse(self, known: KnownFacts, reason: str) -> tuple[str, float, bool, bool, Any]:
        self._in_a_row, self._refusals = self._in_a_row + 1, self._refusals + 1
        verdict = f"Refused: {reason}{'.' * (not reason.endswith('?'))}"
        if self._in_a_row < self.max_refusals:
            text = self._observation(f"{verdict} Nothing has changed.", self._account)
            return text, 0.0, False, False, self._info("", reason)
        verdict += f" After {counted(self.max_refusals, 'refusal')} in a row, you waited."
        return self._play(short_wait(self.world.scenario, known), verdict, reason)

    def _play(
        self, order: Order | Wait, verdict: str, reason: str
    ) -> tuple[str, float, bool, bool, dict[str, Any]]:
        _, reward, terminated, truncated, self._details = self.game.step(order)
        for _ in range(MAX_ROUNDS_WITHOUT_TURN):
            if terminated or truncated or self.seat in self.world.movers:
                break
            _, more, terminated, truncated, self._details = self.game.step(WAIT)
            reward += more
        self._account, known = describe_turn(self.world, self.seat, self._known)
        self._known, self._in_a_row = None if terminated or truncated else known, 0
        ending = self._ending() if terminated else truncated and "The game was stopped early."
        text = self._observation(verdict, ending, self._account)
        return text, reward, terminated, truncated, self._info(write_order(order), reason)

    def _ending(self) -> str:
        how = f"The game is over, by {self.world.ending}" if self.world.over else "You are out"
        outcome = decimal(self._details["outcome"])
        return f"{how.replace('_', ' ')}. Your outcome is {outcome}, from -1 (last) to 1 (first)."

    def _observation(self, *parts: object) -> str:
        """It lies in the space, whatever a refusal quotes."""
        space, text = self.observation_space, joined(*parts, by="\n\n")
        text = text.translate(dict.fromkeys(map(ord, set(text) - space.character_set), "?"))
        most = space.max_length
        return text if len(text) <= most else text[: most - len(_CUT)] + _CUT

    def _info(self, order: str, refusal: str) -> dict[str, Any]:
        details = {key: value for key, value in self._details.items() if key != "action_mask"}
        return details | {"order": order, "refusal": refusal, "illegal_actions": self._refusals}


def text_env(
    scenario: Scenarios = "duel",
    opponents: Specs = None,
    *,
    max_refusals: int = 3,
    **options: Unpack[SingleAgentOptions],
) -> TextEnv:
    """A Gymnasium environment for language models, whose observations and actions are text.

    After `max_refusals` replies in a row with no order that the rules allow, the player waits.
    The other keywords are those of the Gymnasium environment.
    """
    return TextEnv(scenario, opponents, max_refusals=max_refusals, **options)
