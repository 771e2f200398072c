"""The economy agent: the paper's equations, and the plans that the search finds with them."""

import pytest
from support.planning import GROWN, Seated, staged
from support.tiny import A, build, tiny_world

from fiefdom.agents.bots.planner.economy import (
    DOUBLING,
    TURN,
    Forecast,
    new_search,
    plan_economy,
    run_search,
    shortfall,
    state_value,
)
from fiefdom.agents.bots.planner.strategy import Goals
from fiefdom.engine.jit.records import table
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.sizes import LARGEST

TURN_SECONDS = TURN * 10  # in the tiny game, which earns 1 wood and half an iron a second


def goals_of(production=(), resources=()):
    goals = table(Goals, 1, sizes=LARGEST)[0]
    goals.production[: len(production)], goals.resources[: len(resources)] = production, resources
    return goals


def forecast(stock=(0, 0), production=(3600, 1800), exchange=0, turns=0):
    node = table(Forecast, 1, sizes=LARGEST)[0]
    node.stock[:2], node.production[:2] = stock, production
    node.exchange, node.seconds = exchange, turns * TURN_SECONDS
    return node


def first_action(bot, **goals):
    action = plan_economy(bot.rules, bot.view(), bot.settings, goals_of(**goals))
    return None if action == NONE else bot.book.action_names[action]


@pytest.fixture(scope="module")
def rules():
    return Seated(tiny_world()).rules


@pytest.mark.slow
def test_equation_1_prices_the_production_that_is_lacking_and_no_excess(rules):
    root, goals = forecast(exchange=0.5), goals_of(production=(4680, 900))
    assert shortfall(rules, goals, root, root) == pytest.approx(DOUBLING * 1080 / 5400 * 0.5)


def test_equation_2_is_the_turns_until_production_fills_the_stock(rules):
    root, goals = forecast(stock=(500, 20)), goals_of(resources=(100, 220))
    assert shortfall(rules, goals, root, root) == pytest.approx(200 / (0.5 * TURN_SECONDS))


def test_equations_4_and_5_weigh_goals_fivefold_and_discount_each_turn(rules):
    node = forecast(stock=(300, 100), production=(7200, 1800), turns=3)
    wood = 300 + 2 * TURN_SECONDS - 3 * TURN_SECONDS
    iron = 100 + TURN_SECONDS / 2 - 3 * TURN_SECONDS / 2
    value = state_value(rules, goals_of(resources=(1, 0)), forecast(exchange=0.5), node)
    assert value == pytest.approx((5 * wood + iron) * 0.5 * 0.98**3)


def test_goals_that_are_met_or_out_of_reach_need_no_plan():
    assert first_action(Seated(tiny_world()), production=(3600, 1800), resources=(5, 5)) is None
    maxed = tiny_world({"game.buildings.mill.start_level": 4})
    assert first_action(Seated(maxed), production=(10**6, 0)) is None


@pytest.mark.parametrize(
    ("keys", "first"),
    [
        ({"stock": {"gold": 400}}, "upgrade:mine"),
        ({"stock": {"gold": 0}}, "wait"),
        ({"stock": {"gold": 800}, "levels": {"mine": 9}}, "upgrade:vault"),  # level 10 costs 1,191
        ({"stock": {"gold": 400}, "troops": {"axeman": 50}}, "upgrade:farm"),
    ],
)
def test_a_production_goal_is_reached_through_whatever_stands_in_its_way(keys, first):
    bot = Seated(staged((0, keys)))
    assert first_action(bot, production=[bot.world.view(0).income + 1]) == first


@pytest.mark.parametrize(("market", "first"), [(1, "exchange:wood:iron"), (0, "upgrade:market")])
def test_it_trades_when_that_meets_a_resource_goal_sooner(market, first):
    stock = {"game.starting_stock": {"wood": 2000, "iron": 0}, "game.buildings.mill.max_level": 1}
    world = tiny_world(stock)
    build(world, A, market=market)
    assert first_action(Seated(world), resources=(0, 450)) == first


def test_it_waits_when_no_trade_would_be_sooner():
    stock = {"game.starting_stock": {"wood": 500, "iron": 0}, "game.buildings.mill.max_level": 1}
    world = tiny_world(stock | {"game.buildings.market.start_level": 1})
    assert first_action(Seated(world), resources=(800, 100)) == "wait"


def test_the_budget_counts_nodes_and_a_larger_one_plans_further():
    lacking = []
    for nodes in (8, 64):
        bot = Seated(staged(scenario="polis"), nodes=nodes)
        search = new_search(bot.rules)
        run_search(bot.rules, bot.view(), bot.settings, goals_of([9000] * 3), search)
        assert search.count == nodes
        lacking.append(search.nodes[search.best].shortfall)
    assert lacking[1] < lacking[0]


def test_it_builds_what_a_producer_requires():
    world = staged((0, {}), overrides={"game.buildings.mine.requires": {"wall": 1}})
    assert Seated(world, trifle=0, army_price=0, caution=0).choice() == "upgrade:wall"


@pytest.mark.slow
def test_it_settles_on_rich_ground_before_nearer_poor_ground():
    rows = ["." * 9] * 9
    rows[3] = "...n....."  # diagonally beside the first start, and so dearer than four other sites
    overrides = {
        "map_size": 9,
        "slots.sites": 8,
        "map": {"tiles": "square", "drawing": "\n".join(rows), "starts": [[2, 2], [7, 7]]},
    }
    bot = Seated(staged((0, {"levels": GROWN}), scenario="highlands", overrides=overrides))
    assert bot.world.view(0).sites[bot.goals().site] == (3, 3)


def test_upkeep_leaves_it_an_income():
    upkeep = {
        f"game.units.{unit}.upkeep": {"gold": 150} for unit in ("spearman", "axeman", "knight")
    }
    bot = Seated(staged((0, {"levels": GROWN}), overrides=upkeep), founding=0)
    home = bot.world.view(0).city
    bot.play(100)
    [later] = [city for city in bot.world.cities() if city.place == home.place]
    assert 0.2 < later.income["gold"] / home.income["gold"] < 0.5
