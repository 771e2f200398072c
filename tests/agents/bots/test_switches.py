"""The shipped bots use research, upkeep, raids, allies and terrain."""

import pytest
from support.tiny import A, B, C, recruit, send, tiny_world

import fiefdom
from fiefdom.orders import Attack

BOTS = ["rule", "veteran"]


def choice(bot, world, seat=0):
    return world.location[0].book.action_names[fiefdom.make_agent(bot).choose(world, seat)]


def alone(bot, scenario, steps, overrides=None):
    """A game against players who do nothing."""
    seats = [bot] + ["idle"] * (fiefdom.load_scenario(scenario).players - 1)
    return fiefdom.match(seats, scenario, overrides={"ending.steps": steps, **(overrides or {})})


def researched(game):
    return {name for city in game.world.cities() for name in city.technologies}


@pytest.mark.parametrize("bot", [*BOTS, "random"])
def test_it_builds_and_researches_its_way_to_an_army(bot):
    game = alone(bot, "polis", 400)
    assert "slingers" in researched(game)
    assert game.standings[0].counters["raids"] > 0


@pytest.mark.parametrize("bot", BOTS)
def test_it_researches_a_boost_only_if_that_pays(bot):
    def lore(bonus):
        boosts = {"production": {"gold": bonus}}
        return {"game.technologies.lore": {"cost": {"gold": 300}, "seconds": 60, "boosts": boosts}}

    assert researched(alone(bot, "duel", 200, lore(0.5))) == {"lore"}
    assert not researched(alone(bot, "duel", 200, lore(0.001)))


@pytest.mark.parametrize("bot", BOTS)
def test_upkeep_never_takes_all_of_a_citys_income(bot):
    hungry = {f"game.units.{unit}.upkeep.gold": 250 for unit in ("spearman", "axeman", "knight")}
    game = alone(bot, "duel", 200, hungry | {"game.buildings.mine.max_level": 2})
    home = max(game.world.cities(), key=lambda city: city.points)
    production = home.levels["mine"] * 200 + 800
    assert production / 4 <= home.income["gold"] < production / 2


def test_rule_raids_a_city_that_it_knows_nothing_of_if_a_raid_can_break_off():
    def attack(overrides):
        world = tiny_world({"game.armies.all": {"share": {"attacker": 1}}, **overrides})
        recruit(world, A, axe=400)
        return choice("rule", world)

    assert attack({}) == "attack:rival0:all"
    assert attack({"game.combat.kind": "blended", "game.armies.raid.raid": True}) == (
        "attack:rival0:raid"
    )


@pytest.mark.parametrize("bot", BOTS)
def test_it_supports_an_ally_that_a_conqueror_marches_on(bot):
    teams = {"teams": [2, 1], "slots.allies": 1, "game.units.lord.speed": 3600 / 70}
    world = tiny_world(teams, homes=(C, B, A))
    recruit(world, C, spear=50)
    recruit(world, A, axe=9, lord=1)
    assert not choice(bot, world).startswith("support")
    send(world, Attack, A, B, axe=9, lord=1)
    assert choice(bot, world) == "support:ally0:guards"


@pytest.mark.parametrize("bot", BOTS)
def test_it_founds_on_whichever_ground_yields_most(bot):
    view = fiefdom.World("highlands", 0).view(0)
    grounds = {view.terrain[site] for site in view.sites}
    assert len(grounds) > 1
    for best in grounds:
        cheap = {"game.founding.cost.gold": 300, f"game.terrain.{best}.production.gold": 2}
        game = alone(bot, "highlands", 100, cheap)
        first = next(entry for entry in game.journal if entry.kind == "founded")
        assert view.terrain[first.place] == best
