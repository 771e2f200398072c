"""The planner's trading and its allies, in the tiny game."""

import pytest
from support.planning import Seated
from support.politics import ALLIANCES, FOUR, MARKET, D, ally
from support.tiny import STEP, A, B, C, attack, build, give, recruit, tiny_world

import fiefdom
from fiefdom.agents.bots.planner.economy import new_search, run_search
from fiefdom.agents.bots.planner.influence import influence, is_enemy
from fiefdom.agents.bots.planner.strategy import Stance, new_goals
from fiefdom.agents.bots.planner.trading import market_rate, prefer_market
from fiefdom.orders import Attack, Invite, Trade

# Wood to spare, and no way to more iron but waiting or buying it.
GLUT = MARKET | {
    "game.starting_stock": {"wood": 2000, "iron": 0},
    "game.buildings.mill.max_level": 1,
    "game.market.depth": 100_000,
}


def search_for_iron(bot, amount=450):
    goals, search = new_goals(bot.rules), new_search(bot.rules)
    goals.resources[1] = amount
    run_search(bot.rules, bot.view(), bot.settings, goals, search)
    return search


@pytest.mark.parametrize(
    ("overrides", "trading", "verb"),
    [
        ({}, True, "trade"),
        ({}, False, "exchange"),
        ({"game.market.fee": 0.55}, True, "exchange"),  # which gives a half
        ({"game.market.depth": 1000}, True, "exchange"),  # its own trade would move the prices
    ],
)
def test_it_buys_where_it_gets_more(overrides, trading, verb):
    bot = Seated(tiny_world(GLUT | overrides), trading=trading)
    search, names = search_for_iron(bot), bot.book.action_names
    assert names[search.nodes[search.best].first_action] == f"{verb}:wood:iron"
    action = prefer_market(bot.rules, bot.view(), bot.settings, names.index("exchange:wood:iron"))
    assert names[action] == f"{verb}:wood:iron"


def test_it_foresees_what_a_trade_brings_and_the_prices_that_it_leaves():
    world = tiny_world(GLUT)
    give(world, Trade(city=B, give="wood", receive="iron", amount=2000))
    bot = Seated(world)
    rate = market_rate(bot.rules, bot.view().politics.prices, 0, 1, 1000)
    search = search_for_iron(bot)
    give(world, Trade(city=A, give="wood", receive="iron", amount=1000))
    assert world.view(0).city.stock["iron"] == round(1000 * rate) < 900
    prices = list(world.view(0).politics.prices.values())
    assert search.nodes[search.best].prices[:2] == pytest.approx(prices)


def test_a_dear_resource_weighs_more_in_the_equations():
    even, dear = (
        search_for_iron(Seated(tiny_world(GLUT | {"game.market.prices": {"iron": price}})))
        for price in (1, 1.3)
    )
    assert dear.nodes[0].shortfall == pytest.approx(even.nodes[0].shortfall * 1.3 / 1.15)


@pytest.mark.parametrize("name", ["planner", "npc"])
def test_it_joins_the_strongest_side_that_invites_it_and_then_no_other(name):
    world, bot = tiny_world(ALLIANCES, homes=FOUR), fiefdom.make_agent(name)
    ally(world, C, D)
    build(world, B, wall=1)
    build(world, D, wall=2)
    for inviter in (B, C):
        give(world, Invite(city=inviter, target=A))
    world.step(dict.fromkeys(world.movers, "wait") | {0: bot.choose(world, 0)})
    assert world.view(0).politics.allies == (2, 3)
    assert not world.action_names[bot.choose(world, 0)].startswith("accept")


def enemies(bot):
    bot.goals()
    known = bot.rules, bot.view(), bot.settings, bot.memory[0]
    return [seat for seat in range(4) if is_enemy(*known, seat)]


@pytest.mark.parametrize("loyal", [True, False])
def test_whoever_has_fought_an_ally_is_its_enemy_though_it_saw_no_march(loyal):
    world = tiny_world(ALLIANCES, homes=FOUR)
    ally(world, A, B)
    attack(world, C, B, axe=5)
    bot = Seated(world, loyal=loyal)
    assert enemies(bot) == [2] * loyal
    assert (bot.goals().stance == Stance.WAR) == loyal


@pytest.mark.parametrize("target", [A, B])
def test_scouts_that_it_knew_for_scouts_make_no_enemy(target):
    pace = {"game.units.scout.speed": 700}  # which no attacker's could be taken for
    world = tiny_world(ALLIANCES | pace, homes=FOUR)
    ally(world, A, B)
    recruit(world, C, scout=1)
    world.advance(-world.second % STEP)  # armies set out on a step
    give(world, Attack(city=C, target=target, troops={"scout": 1}))
    bot = Seated(world)
    bot.goals()
    world.advance(100)
    assert len(world.knowledge(1 if target == B else 0).reports) == 1
    assert enemies(bot) == []


def test_its_defenders_go_to_an_ally_that_it_has_made():
    world = tiny_world(ALLIANCES, homes=FOUR)
    ally(world, A, B)
    recruit(world, A, spear=30)
    recruit(world, C, ram=5)
    give(world, Attack(city=C, target=B, troops={"ram": 5}))
    assert Seated(world).choice() == "support:ally0:guards"


def test_an_enemy_who_becomes_an_ally_is_feared_no_more():
    world = tiny_world(ALLIANCES, homes=(A, B))
    attack(world, B, A, axe=5)
    bot = Seated(world, loyal=False)
    assert enemies(bot) == [1]
    ally(world, A, B)
    assert enemies(bot) == []
    view = bot.view()
    assert influence(bot.rules, view, bot.settings, bot.memory[0], view.city.tile)[1] == 0
