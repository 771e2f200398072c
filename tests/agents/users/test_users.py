import random
import sys
from collections import Counter

import numpy as np
import pytest

import fiefdom
from fiefdom.agents.base import AgentError
from fiefdom.arena.games import LineUp, finite_rulebook, play_in
from fiefdom.engine.game.worlds import Worlds

STEPS = 40


def play(agents, line_ups):
    """The digest of each game's final world."""
    worlds = Worlds(finite_rulebook("duel", {"ending.steps": STEPS}), len(line_ups))
    play_in(worlds, [fiefdom.make_agent(agent) for agent in agents], line_ups)
    return [fiefdom.World.within(worlds, index).digest() for index in range(len(line_ups))]


# One player in three forms: on its nth turn of a game, it takes the nth legal action.
class ByArrays:
    turns = 0

    def act(self, observation, action_mask):
        self.turns += 1
        legal = np.flatnonzero(action_mask)
        return legal[self.turns % len(legal)]


class ByView:
    turns = 0

    def act_view(self, view):
        self.turns += 1
        return view.legal_actions[self.turns % len(view.legal_actions)]


class ByBatch:
    def __init__(self):
        self.players = {}

    def act_batch(self, observations, masks, ids, first):
        self.players |= {key: ByArrays() for key in ids[first]}
        return [
            self.players[key].act(*seen)
            for key, *seen in zip(ids, observations, masks, strict=True)
        ]


class Gambler:
    def reset(self, seed):
        self.random = random.Random(seed)

    def act(self, observation, action_mask):
        return self.random.choice(np.flatnonzero(action_mask).tolist())


LINE_UPS = [LineUp(1, [0, 1]), LineUp(2, [1, 0]), LineUp(3, [0, 0])]


def test_the_three_forms_of_one_player_play_the_same_games():
    arrays, view, batch, idle = (
        play([form, "random"], LINE_UPS) for form in (ByArrays, ByView, ByBatch, "idle")
    )
    assert arrays == view == batch
    assert not set(arrays) & set(idle)


@pytest.mark.parametrize("agent", [ByArrays, ByView, ByBatch, Gambler])
def test_an_agent_with_memory_plays_the_same_batched_and_unbatched(agent):
    alone = [play([agent, "random"], [line_up])[0] for line_up in LINE_UPS]
    assert play([agent, "random"], LINE_UPS) == alone


def test_each_seat_and_game_has_an_instance_that_is_set_up_and_seeded_before_it_acts():
    lives = []

    class Diarist:
        def setup(self, task):
            self.task, self.calls = task, Counter()
            lives.append(self)

        def reset(self, seed):
            self.seed = seed

        def act(self, observation, action_mask):
            assert self.task.observation_space.contains(observation)
            assert len(action_mask) == len(self.task.action_names)
            self.calls[self.seed] += 1
            return "wait"

    play([Diarist, "idle"], LINE_UPS)
    assert [life.calls.total() for life in lives] == [STEPS] * 4
    assert len({life.seed for life in lives}) == 4


def test_an_instance_is_copied_for_each_game_and_never_played_itself():
    original = ByArrays()
    assert play([original, "idle"], LINE_UPS) == play([ByArrays, "idle"], LINE_UPS)
    assert original.turns == 0


@pytest.mark.slow
def test_first_marks_each_new_game_of_a_seat_that_is_used_again():
    firsts = []

    class Watcher:
        def act_batch(self, observations, masks, ids, first):
            firsts.extend(first.tolist())
            return np.zeros(len(ids), int)

    batch = fiefdom.BatchEnv(
        "duel", num_worlds=1, bots={"player_1": Watcher}, overrides={"ending.steps": 3}
    )
    batch.reset(seed=0)
    while len(firsts) < 6:
        batch.step(batch.sample_actions())
    assert firsts[:6] == [True, False, False] * 2


@pytest.mark.parametrize("method", ["__init__", "setup", "reset", "act"])
def test_an_agent_that_raises_is_named_with_its_own_line(method):
    def fail(self, *given):
        return random.choice([])  # it raises inside a library

    broken = type("Broken", (ByArrays,), {method: fail})
    line = fail.__code__.co_firstlineno + 1
    with pytest.raises(AgentError, match=rf"Broken: IndexError.*test_users\.py, line {line}\)"):
        play([broken, "idle"], LINE_UPS)


def test_an_agent_that_exits_does_not_end_the_program():
    class Quitter:
        def act_view(self, view):
            sys.exit(0)

    with pytest.raises(AgentError, match="Quitter: SystemExit"):
        play([Quitter, "idle"], LINE_UPS)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "an action is an integer or a name, not None"),
        (1.0, "an action is an integer or a name"),
        (True, "an action is an integer or a name"),
        ([0], "an action is an integer or a name"),
        (-1, "action -1 is outside"),
        (10**30, "is outside"),
        ("wiat", "did you mean 'wait'"),
    ],
)
@pytest.mark.parametrize("form", ["act", "act_view", "act_batch"])
def test_an_answer_that_is_no_action_is_refused_with_the_agents_name(form, answer, cause):
    def reply(self, *given):
        return [answer] * len(given[0]) if form == "act_batch" else answer

    with pytest.raises(AgentError, match=f"agent Odd: .*{cause}"):
        play([type("Odd", (), {form: reply}), "idle"], LINE_UPS)


@pytest.mark.parametrize("answers", [None, 0, [0], "wait", dict.fromkeys(range(4), 0), np.array(0)])
def test_a_batch_must_be_answered_with_an_action_for_each_row(answers):
    class Short:
        def act_batch(self, observations, masks, ids, first):
            return answers

    with pytest.raises(AgentError, match="act_batch must return 4 actions"):
        play([Short, "idle"], LINE_UPS)
