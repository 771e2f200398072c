"""Over random games: an action is legal exactly when it is unmasked, and bots keep to that."""

import numpy as np
import pytest
from support.games import over_random_games
from support.invariants import illegal_counts, no_action_was_illegal
from support.play import moments

from fiefdom import BatchEnv, make_agent
from fiefdom.engine.state.codes import Refusal
from fiefdom.orders import Attack, Downgrade, Found, Recall, Research, Train, Upgrade

pytestmark = pytest.mark.slow

SPENDING = ("upgrades", "cities_founded", "attackers_trained", "defenders_trained")


def plain_order(view, name):
    """The smallest order that an action could stand for, where its name is enough to say."""
    home = view.city.place
    match name.split(":"):
        case ["upgrade", building]:
            return Upgrade(city=home, building=building)
        case ["downgrade", building]:
            return Downgrade(city=home, building=building)
        case ["train", unit, amount]:
            return Train(city=home, unit=unit, count=int(amount) if amount.isdigit() else 1)
        case ["research", technology]:
            return Research(city=home, technology=technology)
        case ["recall", slot]:
            return Recall(city=home, support=int(slot[-1]))
        case ["found", slot] if int(slot[-1]) < len(view.sites):
            return Found(city=home, target=view.sites[int(slot[-1])])
        case ["attack", slot, "scouts"] if "rival" in slot and int(slot[-1]) < len(view.rivals):
            return Attack(city=home, target=view.rivals[int(slot[-1])].place, troops={"spy": 1})
    return None


@over_random_games(10)
def test_a_round_counts_an_action_as_illegal_exactly_when_it_is_masked(scenario, seed):
    for world in moments(scenario, seed, every=55):
        masks = {mover: world.action_mask(mover) for mover in world.movers}
        for action in range(len(world.action_names) if masks else 0):
            twin = world.clone()
            twin.step(dict.fromkeys(masks, action))
            counts = illegal_counts(twin)
            assert [counts[mover] for mover in masks] == [1 - m[action] for m in masks.values()]


@over_random_games(10)
def test_an_exact_order_is_accepted_exactly_when_its_action_is_unmasked(scenario, seed):
    for world in moments(scenario, seed, every=55):
        for player in world.movers[:1]:
            mask, view = world.action_mask(player), world.view(player)
            assert mask[0]
            for name, unmasked in list(zip(world.action_names, mask, strict=True))[1:]:
                order = world.decode(player, name)
                assert (order is not None) == (name in view.legal_actions) == unmasked, name
                if order := order or plain_order(view, name):
                    assert (world.refusal(player, order) == Refusal.NONE) == unmasked, name


@pytest.mark.parametrize(
    "bot", ["random", "rule", "rule:military=90,aggressiveness=100", "veteran"]
)
@over_random_games(12)
def test_a_bot_makes_no_illegal_action_in_any_game(bot, scenario, seed):
    env = BatchEnv(scenario, bots=dict.fromkeys(range(1, scenario.players), bot))
    env.reset(seed)
    agent, world = make_agent(bot), env.world()
    for _ in range(120):
        action = agent.choose(world, 0) if 0 in world.movers else 0
        if env.step(np.array([[action]])).world_done[0]:
            break
    no_action_was_illegal(world)
    assert any(any(world.counters(player)[name] for name in SPENDING) for player in (0, 1))
