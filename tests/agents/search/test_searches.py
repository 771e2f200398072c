"""The three searches on a toy model, whose best plans are known."""

from random import Random

import pytest

import fiefdom
from fiefdom.agents.search.moves import SCRIPT

BAIT, KEY, DOOR, GAMBLE = 1, 2, 3, 4


class Toy:
    """The bait pays at once. The key costs a little, and the door then pays far more."""

    samples, depth = 2, 2

    def __init__(self, budget, payoffs):
        self.steps_left, self.payoffs = budget, payoffs

    def sequels(self, plan):
        return [(BAIT,), (KEY,), (DOOR,), (GAMBLE,)]

    def gain(self, plan, sample):
        self.steps_left -= 1
        if plan[0] == GAMBLE:
            return (9, -20)[sample]
        return self.payoffs.get(plan, self.payoffs.get(plan[:1], 0))


def first_move(name, budget, payoffs):
    toy = Toy(budget, payoffs)
    plan = fiefdom.make_agent(name).search(toy, (), Random(0))
    assert toy.steps_left > -toy.samples
    return plan[0] if plan else SCRIPT


LOCKED = {(BAIT,): 1, (KEY,): -0.1, (KEY, DOOR): 5}


@pytest.mark.parametrize(("name", "move"), [("osla", BAIT), ("mcts", KEY), ("rhea", KEY)])
def test_only_a_search_of_several_moves_takes_the_key_and_none_trusts_one_lucky_world(name, move):
    assert first_move(name, 200, LOCKED) == move


def test_mcts_takes_the_bait_on_a_tenth_of_the_budget_that_finds_the_key():
    assert [first_move("mcts", budget, LOCKED) for budget in (10, 100)] == [BAIT, KEY]


@pytest.mark.parametrize("name", ["osla", "mcts", "rhea"])
def test_where_no_move_gains_the_script_is_left_to_play(name):
    assert first_move(name, 200, {(BAIT,): -1, (KEY,): -1}) == SCRIPT
