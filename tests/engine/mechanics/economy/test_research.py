import pytest
from support.tiny import (
    STEP,
    A,
    B,
    C,
    attack,
    build,
    city,
    conquer,
    found,
    give,
    recruit,
    refusal,
    send,
    station,
    tiny_world,
)

import fiefdom
from fiefdom.configs.schema.game import TechTreeNode
from fiefdom.orders import Attack, Refusal, Research, Train, Upgrade

TREE = {
    "game.technologies": {
        "riding": {"cost": {"iron": 300}, "seconds": 50, "unlocks": {"units": ["rider"]}},
        "masonry": {"seconds": 30, "requires": {"hall": 2}, "unlocks": {"buildings": ["wall"]}},
        "stirrups": {"seconds": 20, "after": ["riding"]},
    }
}
BY_CITY = {"game.research_scope": "city"}
STORE = {"buildings": ["store"]}
SITE = (4, 4)


def learn(world, place, technology):
    give(world, Research(city=place, technology=technology))
    world.advance(city(world, place).study.finish_second - world.second)


def boosted(place=A, overrides=None, **boosts):
    technology = {"game.technologies.edge": {"seconds": 1, "boosts": boosts}}
    world = tiny_world(technology | (overrides or {}))
    learn(world, place, "edge")
    return world


def test_a_technology_is_paid_for_at_once_and_known_when_its_time_is_up():
    world = tiny_world(TREE)
    give(world, Research(city=A, technology="riding"))
    assert city(world, A).stock["iron"] == 700
    world.advance(49)
    assert refusal(world, Train(city=A, unit="rider", count=1)) == Refusal.NOT_RESEARCHED
    world.advance(1)
    assert city(world, A).technologies == ("riding",)
    assert not refusal(world, Train(city=A, unit="rider", count=1))
    assert refusal(world, Research(city=A, technology="riding")) == Refusal.ALREADY_RESEARCHED


def test_a_technology_waits_for_its_buildings_and_for_those_before_it():
    world = tiny_world(TREE)
    assert refusal(world, Research(city=A, technology="masonry")) == Refusal.BUILDINGS_TOO_LOW
    assert refusal(world, Research(city=A, technology="stirrups")) == Refusal.NOT_RESEARCHED
    assert refusal(world, Upgrade(city=A, building="wall")) == Refusal.NOT_RESEARCHED
    build(world, A, hall=2)
    give(world, Research(city=A, technology="masonry"))
    assert refusal(world, Research(city=A, technology="riding")) == Refusal.QUEUE_FULL
    world.advance(30)
    assert not refusal(world, Upgrade(city=A, building="wall"))


def test_a_nation_researches_only_its_own_technologies():
    world = tiny_world(TREE | {"game.nations.north.technologies": ["riding", "masonry"]})
    learn(world, A, "riding")
    assert refusal(world, Research(city=A, technology="stirrups")) == Refusal.NOT_IN_NATION


@pytest.mark.parametrize(("scope", "shared"), [({}, ("riding",)), (BY_CITY, ())])
def test_research_serves_the_player_or_the_city_as_the_game_says(scope, shared):
    world = tiny_world(TREE | scope)
    found(world, A, SITE)
    give(world, Research(city=A, technology="riding"))
    twice = refusal(world, Research(city=SITE, technology="riding"))
    assert (twice == Refusal.ALREADY_RESEARCHED) == bool(shared)
    world.advance(50)
    found(world, A, (6, 4))
    assert city(world, SITE).technologies == city(world, (6, 4)).technologies == shared


@pytest.mark.parametrize(("scope", "kept"), [({}, ()), (BY_CITY, ("riding", "stirrups"))])
def test_a_captor_gains_research_only_where_it_belongs_to_the_city(scope, kept):
    world = tiny_world(TREE | scope | {"game.technologies.stirrups.seconds": 500})
    learn(world, C, "riding")
    give(world, Research(city=C, technology="stirrups"))
    conquer(world, A, C)
    world.advance(500)
    assert (city(world, C).technologies, city(world, A).technologies) == (kept, ())


def test_a_rival_learns_nothing_of_research():
    quiet, studious = tiny_world(TREE), tiny_world(TREE)
    learn(studious, C, "riding")
    quiet.advance(50)
    assert quiet.knowledge(0) == studious.knowledge(0)
    assert (quiet.observe(0) == studious.observe(0)).all()
    assert (quiet.observe(2) != studious.observe(2)).any()


def test_boosts_raise_income_and_storage():
    home = city(boosted(production={"wood": 0.25}, storage={"iron": 0.5}), A)
    assert home.income == {"wood": 4500, "iron": 1800}
    assert home.storage == {"wood": 2000, "iron": 3000}


def test_boosts_quicken_training_and_marches():
    world = boosted(overrides={"game.units.axe.seconds": 6}, training={"axe": 2}, speed={"axe": 1})
    give(world, Train(city=A, unit="axe", count=1))
    world.advance(2)
    assert send(world, Attack, A, C, axe=1) - world.second == 4 * 10 > STEP


def test_boosts_raise_attack_and_loot():
    world = boosted(attack={"axe": 1}, carry={"axe": 0.5})
    recruit(world, C, spear=10)
    report = attack(world, A, C, axe=10)  # 400 against 200
    assert (report.attackers_lost, report.loot["wood"]) == ({"axe": 5}, 5 * 15)


def test_each_defender_fights_with_the_research_of_its_own_home():
    world = boosted(B, defence={"spear": 1})
    station(world, B, C, spear=10)
    recruit(world, C, spear=10)
    assert attack(world, A, C, axe=60).attackers_lost == {"axe": 30}  # 1,200 against 400 + 200


def test_a_building_waits_for_those_that_it_requires():
    world = tiny_world({"game.buildings.market.requires": {"store": 2}})
    give(world, Upgrade(city=A, building="store"))
    assert refusal(world, Upgrade(city=A, building="market")) == Refusal.BUILDINGS_TOO_LOW
    world.advance(20)
    assert not refusal(world, Upgrade(city=A, building="market"))


def test_upkeep_drains_income_blocks_training_and_ends_with_the_troops():
    world = tiny_world({"game.units.axe.upkeep": {"iron": 100}})
    assert refusal(world, Train(city=A, unit="axe", count=19)) == Refusal.NO_UPKEEP
    assert world.decode(0, "train:axe:max").count == 18
    recruit(world, A, axe=18)
    recruit(world, C, spear=100)
    arrival = send(world, Attack, A, C, axe=18)
    world.advance(arrival - world.second + 10)
    assert (city(world, A).income["iron"], city(world, A).stock["iron"]) == (1800, 1005)


def test_a_game_tells_what_a_thing_needs_and_in_which_order():
    game = tiny_world(TREE | {"game.technologies.riding.after": ["masonry"]}).scenario.game
    assert list(game.path_to("unit", "rider").items()) == [
        (TechTreeNode("building", "hall"), 2),
        (TechTreeNode("technology", "masonry"), 1),
        (TechTreeNode("technology", "riding"), 1),
    ]
    assert game.groups()["role:attacker"] == ["axe", "rider"]
    assert game.groups()["building:recruitment"] == ["barracks", "stable"]
    with pytest.raises(fiefdom.InputError, match="'south' has no unit 'rider'"):
        game.path_to("unit", "rider", "south")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (
            {"game.technologies.riding.after": ["stirrups"]},
            "cycle: .*'riding' requires .*'stirrups'",
        ),
        (
            {"game.technologies.masonry.requires": {"wall": 1}},
            "cycle: .*'wall' requires .*'masonry'",
        ),
        (
            {"game.technologies.vaults": {"seconds": 1, "cost": {"wood": 2001}, "unlocks": STORE}},
            "vaults.cost: costs more than .* stuck without a larger 'store'",
        ),
        ({"game.buildings.hall.requires": {"hall": 2}}, "buildings.hall: is in a cycle"),
        ({"game.technologies.riding.after": ["ridng"]}, "riding.after.0: .*'ridng'"),
        ({"game.technologies.riding.boosts.storage": {"axe": 1}}, "boosts.storage.axe: .*resource"),
        (
            {"game.nations.north.technologies": ["masonry"]},
            "lacks 'riding', which its unit 'rider'",
        ),
    ],
)
def test_a_broken_tree_is_refused_with_its_place(fault, message):
    with pytest.raises(fiefdom.ConfigError, match=message):
        tiny_world(TREE | fault)


def test_the_odds_count_the_players_own_research():
    world = boosted(attack={"axe": 0.5})
    recruit(world, B, spear=10)
    recruit(world, A, scout=1, axe=10)
    attack(world, A, B, scout=1)
    slot = [rival.place for rival in world.view(0).rivals].index(B)
    odds = world.observe(0)[world.feature_names.index(f"rival{slot}.odds")]
    attack_strength, defence = 10 * 20 * 1.5, 10 * 20
    assert odds == pytest.approx(attack_strength / (attack_strength + defence))
