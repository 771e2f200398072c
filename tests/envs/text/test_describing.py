"""The rules, the account and the refusals say what is so, in the game's own numbers."""

import random
import re

import pytest
from support.games import over_random_games
from support.lands import drawn_world
from support.play import living, moments
from support.tiny import (
    DEN,
    A,
    B,
    C,
    advance_to,
    attack,
    conquer,
    found,
    give,
    recruit,
    send,
    tiny_world,
)

from fiefdom import World, load_scenario
from fiefdom.envs.text import describe_refusal, describe_rules, describe_turn, read_order
from fiefdom.orders import Attack, Research, Support, Train, Upgrade

MILL = Upgrade(city=A, building="mill")


def account(world, player=0, before=None):
    return describe_turn(world, player, before)[0]


def lines_under(title, text):
    return text.partition(f"{title}\n")[2].partition("\n\n")[0].splitlines()


def test_the_rules_follow_the_games_numbers():
    rules = describe_rules(tiny_world(DEN | {"game.march_speed": 2, "ending.steps": 7}).scenario)
    for fact in (
        "when one side is left, or at second 70.",
        # 1.5 times as much for each of three levels
        "level 4 costs 338 wood, 135 iron, makes 12150 wood, 6075 iron an hour",
        "rider (attacker, type cavalry): 1 wood, 2 population, 1 s; attack 80;",
        "720 tiles an hour; carries 50 of each",
        "north: market, stable, wall, scout, ram, rider, lord\nsouth: none of them",
        "den: guarded by up to 10 spear; holds 300 to 300 wood",
        "A player with no city is out.",
        "survivors stay as support, if their home can have one more, or else walk home, and the",
        "armies that are away serve the captor",
        "\nexchange NUMBER RESOURCE for RESOURCE",
    ):
        assert fact in rules
    assert not re.search("research|raid|TERRAIN|team", rules)


def test_the_rules_leave_out_what_is_not_so_in_a_game():
    overrides = {
        "teams": [2, 1],
        "game.combat.captured_armies": "disbanded",
        "game.caps.supports": 0,
    }
    rules = describe_rules(tiny_world(overrides).scenario)
    assert "a member with none has no turns" in rules
    assert "The survivors walk home, and the city's armies that are away are disbanded." in rules
    assert not re.search("player with no city is out|event tile", rules, re.IGNORECASE)


@pytest.mark.slow
def test_the_rules_name_all_that_a_game_has():
    for scenario in map(load_scenario, ("skirmish", "polis", "frontier")):
        game, rules = scenario.game, describe_rules(scenario)
        for name in (*game.buildings, *game.units, *game.technologies, *game.terrain, *game.events):
            assert f"\n{name}" in rules
        assert not re.search(r"None|False|[{}\[]", rules.partition("JSON works")[0])


@pytest.mark.slow
@over_random_games(2, starts=True)
def test_each_choice_can_be_sent_back_and_costs_what_it_says(scenario, seed):
    assert describe_rules(scenario).startswith("RULES")
    for world in moments(scenario, seed, every=160):
        player = random.Random(world.second).choice(world.movers or living(world))
        text, known = describe_turn(world, player)
        for line in lines_under("Not yet:", text):
            assert world.refusal(player, read_order(scenario, known, line))
        for line in (line for line in lines_under("You can order now:", text) if "#" in line):
            order, twin = read_order(scenario, known, line), world.clone()
            twin.order(player, order)
            old, new = (
                next(city for city in one.cities if city.place == order.city)
                for one in (known, twin.knowledge(player))
            )
            paid = (f"{n - new.stock[name]} {name}" for name, n in old.stock.items())
            if order.verb != "trade":  # which sells no more than it must
                assert "# " + ", ".join(one for one in paid if one[0] not in "0-") in line
            if order.verb == "upgrade":
                ends = [world.second, *(job.finish_second for job in new.build_queue)]
                assert f"takes {ends[-1] - ends[-2]} s" in line
            if order.verb == "train":
                assert world.refusal(player, order.model_copy(update={"count": order.count + 1}))


def test_a_refusal_gives_the_numbers_behind_it():
    overrides = {"game.starting_stock.iron": 50, "game.buildings.stable.start_level": 0}
    overrides["game.technologies"] = {"a": {"seconds": 1}, "b": {"seconds": 1, "after": ["a"]}}
    world = tiny_world(overrides | {"game.units.spear.cost.iron": 2001})
    for order, words in {
        MILL: "(it costs 150 wood, 60 iron, affordable in 20 s)",  # 10 iron, at 1800 an hour
        Train(city=A, unit="spear", count=1): "more than the storage holds",
        Train(city=A, unit="rider", count=1): "(it needs stable level 1)",
        Train(city=A, unit="ram", count=200): "(it needs 600 population, with room for 498)",
        Research(city=A, technology="b"): "(it needs technology a)",
        Upgrade(city=B, building="mill"): "no city there (you own (5, 5))",
    }.items():
        refusal = world.refusal(0, order)
        assert words in describe_refusal(world.scenario, world.knowledge(0), order, refusal)


def test_the_news_tells_each_side_its_own_part_of_a_battle():
    world = tiny_world()
    recruit(world, C, spear=5)
    recruit(world, A, axe=20)
    calm = world.knowledge(2)
    arrival = send(world, Attack, A, C, axe=20)
    assert "An attack from (5, 5) set out for (5, 9)." in account(world, 2, calm)
    assert "from (5, 5) on (5, 9), in 80 s" in account(world, 2)  # 4 tiles of 20 s
    assert "axe" not in account(world, 2).partition("You can order")[0]
    before = [world.knowledge(player) for player in range(3)]
    advance_to(world, arrival)
    # 400 attack meets 100 defence, and loses a quarter. 15 axes carry 10 of each.
    battle = "succeeded. Attackers: 20 axe; lost 5 axe. Defenders: 5 spear; lost 5 spear. "
    battle += "Loot: 150 wood, 150 iron."
    assert [lines_under("News:", account(world, one.player, one)) for one in before] == [
        [f"Your attack from (5, 5) on (5, 9) {battle}"],
        [],
        [f"Player 0's attack from (5, 5) on your city (5, 9) {battle}"],
    ]
    returning = world.knowledge(0)
    world.advance(80)
    text = account(world, 0, returning)
    assert lines_under("News:", text) == ["15 axe came home to (5, 5) with 150 wood, 150 iron."]
    assert "80 s ago it had no troops, wall level 0, " in text


def test_the_news_tells_of_what_is_finished_won_and_lost():
    world = tiny_world({"game.technologies": {"steel": {"seconds": 5}}})
    recruit(world, A, spear=1)
    give(world, MILL)
    give(world, Research(city=A, technology="steel"))
    give(world, Train(city=A, unit="ram", count=2))
    send(world, Support, A, B, spear=1)
    before, victim = world.knowledge(0), world.knowledge(2)
    world.advance(100)
    assert lines_under("News:", account(world, 0, before)) == [
        "The mill in (5, 5) is now level 2.",
        "(5, 5) has finished training ram.",
        "(5, 5) has researched steel.",
        "Your support from (5, 5) reached (8, 9).",
    ]
    assert "recall 0" in lines_under("You can order now:", account(world))
    conquer(world, A, C)
    assert re.search(
        "gained the city .5, 9.*captured it.*1 player is out", account(world, 0, before), re.S
    )
    assert re.search("lost the city .5, 9.*can only wait", account(world, 2, victim), re.S)


def test_a_lost_attack_tells_nothing_of_the_defenders():
    world = tiny_world()
    recruit(world, C, spear=77)
    before = world.knowledge(0)
    attack(world, A, C, axe=1)
    assert "Nobody came back" in account(world, 0, before)
    assert "77 spear" not in account(world, 0, before).partition("You can order")[0]


def test_an_ally_is_listed_with_its_troops_and_can_be_supported():
    world = tiny_world({"teams": [2, 1]})
    recruit(world, B, rider=3)
    recruit(world, A, spear=1)
    text = account(world)
    assert "You are player 0 of team 0" in text
    assert lines_under("Allied cities:", text) == [
        "(8, 9): player 1, north, 0 points; troops of population 6; 5.0 tiles from (5, 5)"
    ]
    assert "\nsupport (8, 9) with 1 spear" in text


def test_every_city_is_described_and_the_three_richest_have_their_choices_listed():
    world = tiny_world()
    places = [A, *(found(world, A, (5, y)) for y in (4, 3, 2))]
    give(world, Train(city=places[1], unit="axe", count=1))
    text = account(world)
    assert all(f"Your city {place}" in text for place in places)
    assert [f"upgrade hall in {place}" in text for place in places] == [True, False, True, True]
    assert "Your other cities take orders too." in text


def test_terrain_gives_the_route_and_a_site_of_each_kind():
    world = drawn_world("0n.1 ~~~. ~~~. 2...", {"game.sight": 3})
    text = account(world)
    assert "Your city (0, 0), north, on plain:" in text
    # Onto the hill and off it cost (1 + 3) / 2 each, and the last tile 1.
    assert "3.0 tiles from (0, 0); a walk of 5.0 from (0, 0)" in text
    sites = re.findall(r"found (\(.*\)) +# (.*); or", text)
    assert sites == [("(1, 0)", "150 wood; on hill"), ("(2, 0)", "200 wood; on plain")]


def test_without_fog_rivals_troops_are_shown():
    world = tiny_world({"fog": False, "handicaps": {1: {"income": 1.5}}})
    recruit(world, C, axe=5)
    send(world, Attack, C, A, axe=3)
    assert "in 80 s: 3 axe" in account(world)
    assert "it has 2 axe, wall level 0, " in account(world)
    assert re.search("multiplied by 1.5.*see every city", describe_rules(world.scenario), re.S)


@pytest.mark.parametrize("hostile", [0, 1])
def test_an_attacker_out_of_sight_is_listed_where_it_can_be_struck(hostile):
    world = tiny_world({"game.sight": 4, "slots.hostile": hostile}, homes=(A, (5, 12), (2, 5)))
    recruit(world, (5, 12), axe=1)
    recruit(world, A, axe=1)
    send(world, Attack, (5, 12), A, axe=1)
    assert lines_under("Attackers out of sight:", account(world)) == ["(5, 12)"] * hostile
    assert bool(world.refusal(0, Attack(city=A, target=(5, 12), troops={"axe": 1}))) != hostile


def test_a_drill_tells_its_seat_the_score():
    world = World("drill-economy", seed=0)
    assert f"Your score: {world.view(0).income} income an hour." in account(world)
    assert "Your score" not in account(world, 1)
