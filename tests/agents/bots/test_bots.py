"""How the shipped bots play."""

from collections import Counter

import numpy as np
import pytest

import fiefdom
from fiefdom.agents.bots.facts import efficiency_table
from fiefdom.agents.bots.rule.settings import RuleParameters


def totals(game):
    return sum(
        (Counter(game.world.counters(seat)) for seat in range(len(game.standings))), Counter()
    )


@pytest.mark.slow
@pytest.mark.parametrize(("stronger", "weaker"), [("rule", "random"), ("random", "idle")])
def test_each_bot_beats_the_one_below_it_in_nine_duels_of_ten(stronger, weaker):
    result = fiefdom.evaluate(stronger, "duel", weaker, games=400, seed=0)
    assert result.win_rate >= 0.9
    assert result.illegal_actions == 0


def test_in_skirmish_rule_founds_raids_supports_recalls_and_captures():
    counts = totals(fiefdom.match(["rule"] * 8, "skirmish", seed=0))
    wanted = ["cities_founded", "raids", "scoutings", "supports_sent", "recalls", "cities_captured"]
    assert [name for name in wanted if not counts[name]] == []


def test_in_duel_rule_reaches_three_to_six_cities_and_conquers_random():
    games = [fiefdom.match(["rule", "random"], "duel", seed=seed).world for seed in range(20)]
    assert 3 <= np.mean([world.standings()[0].cities for world in games]) <= 6
    assert np.mean([world.ending == "conquest" for world in games]) > 0.5


def mean_counter(spec, name, scenario="duel", overrides=None, rival="idle"):
    games = [fiefdom.match([spec, rival], scenario, seed, overrides=overrides) for seed in range(8)]
    return np.mean([game.world.counters(0)[name] for game in games])


@pytest.mark.parametrize(
    ("low", "high", "counter"),
    [
        ("offensive=90", "offensive=10", "defenders_trained"),
        ("urge=0", "urge=100", "cities_founded"),
        ("aggressiveness=0", "aggressiveness=100", "lost_attacking"),
    ],
)
def test_each_parameter_moves_what_it_is_named_for(low, high, counter):
    rival = "rule:military=60,offensive=0"
    less, more = (mean_counter(f"rule:{given}", counter, rival=rival) for given in (low, high))
    assert less < more


@pytest.mark.parametrize(
    ("share", "building"),
    [
        ("production", "mine"),
        ("walls", "wall"),
        ("construction", "hall"),
        ("recruitment", "barracks"),
    ],
)
def test_a_whole_share_of_the_buildings_goes_to_its_category(share, building):
    bot = f"rule:military=0,urge=0,{share}=100"
    game = fiefdom.match([bot, "idle"], "duel", 0, overrides={"ending.steps": 150})
    levels = game.world.knowledge(0).cities[0].levels
    others = {"mine", "wall", "hall", "barracks"} - {building}
    assert levels[building] >= 4
    assert max(levels[name] for name in others) <= 1


@pytest.mark.parametrize("military", [25, 50, 75])
def test_troops_hold_about_the_military_share_of_the_population(military):
    overrides = {"ending.steps": 150, "game.armies.conquest": None}
    world = fiefdom.match(
        [f"rule:military={military},urge=0", "idle"], "duel", 0, overrides=overrides
    ).world
    population = sum(city.population for city in world.knowledge(0).cities)
    assert 100 * world.view(0).troop_population / population == pytest.approx(military, abs=15)


def test_rule_pulls_buildings_down_when_a_full_city_has_too_many():
    full = {
        "game.buildings.farm.max_level": 1,
        "game.buildings.mine.population": 8,
        "game.buildings.mine.start_level": 3,
        "game.buildings.barracks.start_level": 1,
    }
    assert mean_counter("rule:military=90", "downgrades", overrides=full) >= 1
    assert mean_counter("rule:military=90", "downgrades") == 0


def test_only_an_aggressive_bot_attacks_a_city_that_looks_stronger_and_it_brings_a_conqueror():
    world = fiefdom.World("duel", 0, overrides={"game.armies.scouts": None})
    worlds, index = world.location
    state, units = worlds.open(index), list(world.scenario.game.units)
    home, rival = (state.cities[state.players[seat].hand] for seat in (0, 1))
    home.garrison[[units.index("axeman"), units.index("lord")]] = 50, 1
    rival.points = 5
    chosen = [
        worlds.book.action_names[fiefdom.make_agent(f"rule:aggressiveness={one}").choose(world, 0)]
        for one in (0, 100)
    ]
    assert not chosen[0].startswith("attack")
    assert chosen[1] == "attack:rival0:conquest"


@pytest.mark.parametrize(("attack", "army"), [(10, "foot"), (105, "assault"), (500, "horse")])
def test_the_army_leaves_at_home_the_units_that_are_under_half_as_efficient(attack, army):
    armies = {"foot": {"share": {"axeman": 1}}, "horse": {"share": {"knight": 1}}}
    overrides = {f"game.armies.{name}": preset for name, preset in armies.items()}
    world = fiefdom.World("duel", 0, overrides=overrides | {"game.units.knight.attack": attack})
    worlds, index = world.location
    state, units = worlds.open(index), list(world.scenario.game.units)
    state.cities[state.players[0].hand].garrison[[units.index("axeman"), units.index("knight")]] = (
        50
    )
    action = fiefdom.make_agent("rule").choose(world, 0)
    assert worlds.book.action_names[action] == f"attack:rival0:{army}"


def test_rule_exchanges_what_overflows_for_what_is_short():
    lopsided = {"players": 2, "game.buildings.quarry.production.stone": 1500}
    assert mean_counter("rule", "exchanges", "skirmish", lopsided) >= 1


def test_shares_that_are_left_out_divide_the_rest_as_the_defaults_do():
    parameters = RuleParameters.model_validate({"military": 75, "production": 10})
    assert parameters.buildings == 25
    assert (parameters.walls, parameters.construction, parameters.recruitment) == (20, 30, 40)


def test_efficiency_is_attack_over_defence_at_equal_cost():
    game = fiefdom.load_game("compact")
    knight, spearman = game.units["knight"], game.units["spearman"]
    attack = knight.attack / knight.cost["gold"]
    defence = spearman.defence["cavalry"] / spearman.cost["gold"]
    names = list(game.units)
    table = efficiency_table(game)
    assert table[names.index("knight"), names.index("spearman")] == pytest.approx(attack / defence)


@pytest.mark.parametrize("name", ["random", "rule", "veteran"])
def test_a_bot_chooses_alone_what_it_plays_when_seated(name):
    short = {"ending.steps": 120}
    world, bot = fiefdom.World("duel", 3, overrides=short), fiefdom.make_agent(name)
    while not world.over:
        world.step({player: bot.choose(world, player) for player in world.movers})
    assert world.digest() == fiefdom.match([name, name], "duel", 3, overrides=short).world.digest()
