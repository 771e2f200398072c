"""The forward model of a search: a few imagined worlds, in which plans are tried on a budget."""

import math
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.game.determinize.build import sample_worlds
from fiefdom.engine.game.determinize.information_set import InformationSet
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.jit.records import table
from fiefdom.engine.round.controllers import Controller, link
from fiefdom.engine.state.chance import noise
from fiefdom.engine.tables.rulebook import Rulebook

from ..bots.scripted import ScriptedBot
from ..specs import make_agent
from .evaluation import evaluate_state
from .moves import MAX_DEPTH, Plan, PlanState, candidate_moves, is_march, play_plan
from .parameters import SearchParameters


class ForwardModel:
    """It serves one search at a time. A rollout is fixed by its plan and its sample."""

    def __init__(self, book: Rulebook, parameters: SearchParameters) -> None:
        self.book, self.parameters, self.samples = book, parameters, parameters.samples
        self.stride = parameters.stride_in(book.scenario)
        self._candidates = np.array(candidates := candidate_moves(book))
        self._marches = {move for move in candidates if is_march(book.rules, move)}
        self._settings: list[NDArray[Any]] = []  # kept alive for the controllers
        self._state, self._rival = table(PlanState, 1), self._controller(parameters.rivals)
        self._state["script"] = self._controller(parameters.script)
        self._state["stride_seconds"] = self.stride * book.scenario.step_seconds
        self._own = self._state["script"].copy()
        self._own["routine"], self._own["settings"] = link(play_plan, book.sizes, self._state)
        self._own["watched"] = True
        self._worlds = Worlds(book, self.samples + 1)  # the last is the one that is played
        self._controllers = table(Controller, self.samples + 1, book.scenario.players)
        self._actions = np.zeros(self._controllers.shape, np.int64)

    def begin(self, known: InformationSet, seed: int) -> None:
        """Imagine new worlds, and renew the budget."""
        self._seeds = [noise(seed, sample) for sample in range(self.samples)]
        sample_worlds(self._worlds, known, self._seeds)
        self._seat, self._second = int(known.facts["seat"][0]), int(known.facts["second"][0])
        self._controllers[-1], self._controllers[-1, self._seat] = self._rival, self._own[0]
        self._state["start_second"] = self._second
        self._values: dict[tuple[Plan, int], float] = {}
        self._moves: dict[Plan, list[int]] = {}
        self.steps_left = self.parameters.budget
        steps = (self.book.rules.end_second - self._second) // self.book.scenario.step_seconds
        strides = math.ceil(min(steps, self.parameters.horizon) / self.stride)
        self.depth = max(1, min(MAX_DEPTH, strides))  # the most moves that a plan can use

    def sequels(self, plan: Plan) -> list[Plan]:
        """The ways to go on from `plan`: each open move once, and each purchase from then on."""
        if plan not in self._moves:
            self._roll_out(plan, 0)
        moves, left = self._moves[plan], self.depth - len(plan)
        lasting = [(move,) * left for move in moves if left > 1 and move not in self._marches]
        return [*lasting, *((move,) for move in moves)]

    def gain(self, plan: Plan, sample: int) -> float:
        """How much better `plan` does than the script alone, in one of the imagined worlds."""
        if ((), sample) not in self._values:
            self._roll_out((), sample)
        if (plan, sample) in self._values:
            self.steps_left -= self.parameters.horizon  # or a search might never end
        else:
            self._roll_out(plan, sample)
        return self._values[plan, sample] - self._values[(), sample]

    def follow(self, view: Any, move: int, second: int, turns: int, stream: int) -> int:
        """The action in a real view, `turns` turns into a move that began at `second`."""
        state = self._state[0]
        state["start_second"], state["length"], state["moves"][0] = second, 1, move
        state["stride"], state["turns"], state["script"]["stream"] = 0, turns, stream
        return int(play_plan(self.book.rules, view, self._own[0], state))

    def _roll_out(self, plan: Plan, sample: int) -> None:
        worlds, state, step = self._worlds, self._state[0], self.book.scenario.step_seconds
        worlds.buffers[-1] = worlds.buffers[sample]
        state["length"], state["moves"][: len(plan)] = len(plan), plan
        state["turns"] = state["open_moves"] = 0
        state["script"]["stream"] = self._seeds[sample]
        seats = np.arange(self.book.scenario.players)
        self._controllers["stream"][-1] = self._seeds[sample] + seats
        pending = np.arange(len(worlds)) == self.samples
        until = self._second + self.parameters.horizon * step
        worlds.play(self._controllers, self._actions, pending, until)
        self.steps_left -= self.parameters.horizon
        self._values[plan, sample] = evaluate_state(self.book.table, worlds.buffers[-1], self._seat)
        if plan not in self._moves:
            is_open = state["open_moves"][self._candidates] > 0
            self._moves[plan] = self._candidates[is_open].tolist()

    def _controller(self, script: str) -> NDArray[Any]:
        controller = cast(ScriptedBot, make_agent(script)).controller(self.book, self._settings)
        controller["caretaker"] = True  # or a joiner who lapses would stop the rollout
        return controller
