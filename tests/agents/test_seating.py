import pickle

import numpy as np
import pytest

import fiefdom
from fiefdom.agents.seating import Seating
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.tables.rulebook import rulebook_of

STEP = 60


def seated(specs, overrides=None):
    worlds = Worlds(rulebook_of(fiefdom.load_scenario("duel", overrides)), 1, journal=True)
    seating = Seating(worlds, [fiefdom.make_agent(spec) for spec in specs])
    seating.start([0], [3], [[0, 1]])
    return seating, fiefdom.World.within(worlds, 0)


def seconds_of_orders(world, player):
    return [e.second for e in world.journal if e.player == player and e.kind.endswith("ordered")]


class Builder:
    def act_view(self, view):
        return next((name for name in view.legal_actions if name.startswith("upgrade")), "wait")


@pytest.mark.parametrize("heir", ["rule", Builder])
def test_a_bot_takes_over_a_seat_from_another(heir):
    seating, world = seated(["idle", "idle"])
    seating.play_out(5 * STEP)
    seating.hand_over(0, 1, fiefdom.make_agent(heir))
    seating.play_out(10 * STEP)
    assert seconds_of_orders(world, 1)[0] == 5 * STEP


def test_the_caller_takes_over_a_seat():
    seating, world = seated(["idle", "rule"])
    seating.hand_over(0, 1, None)
    seating.play(np.zeros((1, 2), np.int64), np.ones(1, bool))
    assert (world.second, seconds_of_orders(world, 1)) == (STEP, [])


def test_a_caretaker_plays_from_the_step_at_which_a_player_stops_and_survives_pickling():
    inactivity = {"steps": {"min": 7, "max": 7}, "seats": [1], "caretaker": "rule"}
    seating, world = seated(["idle", "idle"], {"inactivity": inactivity})
    seating.play_out(9 * STEP)
    seating.hand_over(0, 1, None)
    copy = pickle.loads(pickle.dumps(seating))
    for one in (seating, copy):
        one.play_out(60 * STEP)
    assert seconds_of_orders(world, 1)[0] == 7 * STEP
    assert (world.second, fiefdom.World.within(copy.worlds, 0).digest()) == (3600, world.digest())


def test_a_caretaker_is_a_shipped_bot():
    inactivity = {"steps": {"min": 1, "max": 1}, "caretaker": "os"}
    with pytest.raises(fiefdom.ConfigError, match=r"inactivity\.caretaker: unknown shipped bot"):
        seated(["idle", "idle"], {"inactivity": inactivity})
