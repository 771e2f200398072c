"""Engel's player. Most positions are set up in `polis`, where it has seat 0 and the rival idles."""

import copy
from collections import Counter

import numpy as np
import pytest
from support.games import over_random_games
from support.play import living
from support.scramble import scramble

import fiefdom
from fiefdom.agents.bots.npc.bot import is_asleep
from fiefdom.agents.bots.npc.fights import best_units
from fiefdom.agents.bots.npc.state import TOWNS
from fiefdom.agents.seating import Seating
from fiefdom.engine.game.view_values import look
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.tables.rulebook import rulebook_of
from fiefdom.orders import Attack, Found

HOUR, DAY = 3600, 86_400
ORDERS = {"upgrade_ordered", "training_ordered", "attack_sent", "founding_paid", "research_ordered"}
STILL = "construction=false,recruitment=false,founding=false,research=false"


class Game:
    """Each of `cities` is a seat and its troops."""

    def __init__(self, specs, *cities, scenario="polis", seed=0, **overrides):
        overrides = {key.replace("__", "."): value for key, value in overrides.items()}
        for index, (seat, troops) in enumerate(cities):
            overrides[f"starting_cities.city{index}"] = {"seat": seat, "troops": troops}
        loaded = fiefdom.load_scenario(scenario, overrides)
        specs = [specs, "idle"] if isinstance(specs, str) else specs
        worlds = Worlds(rulebook_of(loaded), 1, journal=True)
        self.seating = Seating(worlds, [fiefdom.make_agent(spec) for spec in specs])
        self.seating.start([0], [seed], [[seat % len(specs) for seat in range(loaded.players)]])
        self.world = fiefdom.World.within(worlds, 0)

    def play(self, steps):
        self.seating.play_out(self.world.second + steps * self.world.scenario.step_seconds)
        return self

    def homes(self, seat):
        return [city.place for city in self.world.cities() if city.owner == seat]

    def attack(self, **troops):
        self.world.order(1, Attack(city=self.homes(1)[0], target=self.homes(0)[0], troops=troops))

    def entries(self, *kinds, seat=0):
        return [one for one in self.world.journal if one.kind in kinds and one.player == seat]

    def trained(self, place=None):
        orders = [one for one in self.entries("training_ordered") if place in (None, one.place)]
        return sum((Counter(one.troops) for one in orders), Counter())


@pytest.mark.parametrize(("scenario", "games"), [("duel", 40), ("polis", 40), ("tribes", 6)])
def test_it_beats_random_in_nine_games_of_ten(scenario, games):
    result = fiefdom.evaluate("npc", scenario, "random", games=games)
    assert result.win_rate >= 0.9
    assert result.illegal_actions == 0


def test_the_fights_that_it_learns_from_give_engels_table():
    assert best_units(rulebook_of(fiefdom.load_scenario("polis"))) == {
        "distance": ("slinger", "swordsman"),
        "blunt": ("rider", "hoplite"),
        "sharp": ("hoplite", "archer"),
    }


def test_the_table_follows_the_prices():
    dear = fiefdom.load_scenario("polis", {"game.units.slinger.cost.stone": 900})
    assert best_units(rulebook_of(dear))["distance"][0] == "catapult"


def defenders_after_raids(spec, unit):
    game = Game(spec, (1, {unit: 30}))
    for _ in range(25):
        game.attack(**{unit: 1})
        game.play(25)
    trained = game.trained()
    return {name: count / trained.total() for name, count in trained.items()}


@pytest.mark.parametrize(("unit", "counter"), [("rider", "hoplite"), ("chariot", "archer")])
def test_it_shifts_to_the_counter_of_what_attacks_it_and_keeps_the_others(unit, counter):
    shares = defenders_after_raids("npc:offensive=0", unit)
    assert shares[counter] > 0.5
    assert min(shares[name] for name in ("hoplite", "swordsman", "archer")) > 0.1


def test_without_adaptation_it_keeps_to_the_base_mix():
    assert max(defenders_after_raids("npc:offensive=0,adaptation=false", "rider").values()) < 0.45


@pytest.mark.parametrize("seed", range(3))
def test_two_npcs_in_one_situation_act_differently(seed):
    game = Game(["npc"], seed=seed).play(60)
    first, second = (
        [(one.subject, one.troops) for one in game.entries(*ORDERS, seat=seat)] for seat in (0, 1)
    )
    assert first[:10] != second[:10]


def test_a_town_with_an_army_turns_offensive_and_one_with_a_guard_defensive():
    game = Game("npc:founding=false", (0, {"swordsman": 10}), (0, {"slinger": 10}))
    homes = {next(iter(one.garrison)): one.place for one in game.world.knowledge(0).cities}
    fort, camp = (game.play(200).trained(homes[unit]) for unit in ("swordsman", "slinger"))
    assert fort["swordsman"] > 0 == fort["slinger"] + fort["rider"]
    assert camp["slinger"] + camp["rider"] > camp["swordsman"]
    assert {one.place for one in game.entries("attack_sent")} == {homes["slinger"]}


@pytest.mark.parametrize(("swordsmen", "conquers"), [(10, True), (300, False)])
def test_it_scouts_its_goal_and_marches_only_if_it_has_enough(swordsmen, conquers):
    army = {"spy": 2, "slinger": 100, "colonist": 1}
    game = Game(f"npc:{STILL}", (0, army), (1, {"swordsman": swordsmen})).play(120)
    sent = [one.troops for one in game.entries("attack_sent")]
    assert sent[0] == {"spy": 2}
    assert any("slinger" in troops for troops in sent) == conquers
    assert game.world.counters(0)["cities_captured"] == conquers


@pytest.mark.parametrize(("seen", "weapon"), [("archer", "rider"), ("hoplite", "slinger")])
def test_it_musters_the_attack_type_that_its_goal_resists_least(seen, weapon):
    game = Game("npc:offensive=100,founding=false", (0, {"spy": 2}), (1, {seen: 500})).play(500)
    attackers = {name: game.trained()[name] for name in ("slinger", "rider", "chariot")}
    assert max(attackers, key=attackers.get) == weapon


@pytest.mark.parametrize(("speed", "supports"), [(2, 1), (200, 0)])
def test_support_is_sent_only_if_it_arrives_in_time(speed, supports):
    cities = (0, {}), (0, {"swordsman": 20}), (1, {"rider": 5})
    game = Game(f"npc:offensive=0,{STILL}", *cities, game__units__rider__speed=speed)
    game.attack(rider=5)
    assert game.play(5).world.counters(0)["supports_sent"] == supports


def test_it_supports_an_ally_under_attack():
    cities = (0, {"spearman": 20}), (2, {"spearman": 5}), (1, {})
    specs = [f"npc:offensive=0,{STILL}", "idle", "idle"]
    seats = {"players": 4, "teams": [2, 2], "slots__rivals": 8, "game__sight": 30}
    game = Game([*specs, "idle"], *cities, scenario="teams", **seats)
    [ally] = game.homes(1)
    game.world.order(2, Attack(city=game.homes(2)[0], target=ally, troops={"spearman": 5}))
    assert [one.other_place for one in game.play(2).entries("support_sent")] == [ally]


def test_it_researches_a_unit_only_once_the_troops_are_worth_the_study():
    dear = {"game__technologies__archers__cost__wood": 15_000}
    assert Game("npc:offensive=0").play(150).trained()["archer"] > 0
    trained = Game("npc:offensive=0", **dear).play(150).trained()
    assert trained["archer"] == 0 < trained["swordsman"]


def test_it_takes_over_a_seat_in_mid_game_and_plays_each_of_its_towns():
    game = Game(["rule", "turtle"], scenario="duel").play(300)
    homes, since = game.homes(0), game.world.second
    game.seating.hand_over(0, 0, fiefdom.make_agent("npc"))
    played = {one.place for one in game.play(40).entries(*ORDERS) if one.second >= since}
    assert len(homes) > 1
    assert played >= set(homes)


def test_it_wins_a_seat_back_that_stood_idle_for_a_quarter_of_the_game():
    game = Game(["idle", "random"], scenario="duel").play(180)
    game.seating.hand_over(0, 0, fiefdom.make_agent("npc"))
    assert game.play(540).world.standings()[0].outcome == 1


@pytest.mark.parametrize(
    ("module", "counter"),
    [
        ("construction", "upgrades"),
        ("recruitment", "attacks_sent"),
        ("attack", "attacks_sent"),
        ("conquest", "cities_captured"),
        ("founding", "cities_founded"),
        ("research", "researches"),
    ],
)
def test_a_module_that_is_switched_off_does_nothing(module, counter):
    alone = {  # or the others would see to what they need
        "construction": "recruitment=false,founding=false,research=false,",
        "research": "recruitment=false,",
    }.get(module, "")
    on, off = (Game(f"npc:{alone}{module}={state}").play(900) for state in ("true", "false"))
    assert on.world.counters(0)[counter] > 0 == off.world.counters(0)[counter]


def test_it_sleeps_each_night_from_ten_or_later_until_nine_or_sooner_at_times_of_its_own():
    bedtimes = set()
    for stream, day in [(1, 0), (1, 1), (2, 0), (2, 1)]:
        minutes = [m for m in range(0, 24 * 60, 2) if is_asleep(stream, day * DAY + 60 * m, DAY)]
        assert 13 * 60 <= minutes[0] <= 15 * 60
        assert 22 * 60 - 2 <= minutes[-1] == minutes[0] + 2 * (len(minutes) - 1)
        bedtimes.add(minutes[0])
    assert len(bedtimes) == 4


def test_a_week_passes_with_orders_each_morning_and_afternoon_and_none_at_night():
    slow = {
        f"game__buildings__{building}__production__{resource}": 160
        for building, resource in [
            ("timber_camp", "wood"),
            ("quarry", "stone"),
            ("silver_mine", "silver"),
        ]
    }
    game = Game(["npc:sleep=true,conquest=false"], ending__steps=7 * 1440, **slow).play(7 * 1440)
    hours = [divmod(one.second // HOUR, 24) for one in game.entries(*ORDERS)]
    assert len({(day, hour // 7) for day, hour in hours if hour < 14}) == 14
    assert not [hour for _, hour in hours if 15 <= hour < 22]


def test_it_spends_what_it_has_when_its_dearest_proposal_cannot_be_saved_for():
    """The town needs stone for every building, but none for swordsmen and archers."""
    barren = {
        "game__buildings__quarry__production__stone": 1,
        "game__buildings__farm__housing": 999,
    }
    game = Game("npc:offensive=0", game__buildings__barracks__start_level=1, **barren).play(900)
    assert game.entries("training_ordered")[-1].second > 700 * 60


def test_towns_beyond_its_memory_are_played_too():
    free = {"game__founding": {"cost": {"gold": 1}, "growth": 0, "stock": {"gold": 0}}}
    game = Game("npc:founding=false,attack=false", scenario="duel", cities_per_step="all", **free)
    [home] = game.homes(0)
    for place in np.ndindex(15, 15):
        order = Found(city=home, target=place)
        if game.world.view(0).city_count < TOWNS + 4 and not game.world.refusal(0, order):
            game.world.order(0, order)
    assert len(game.homes(0)) == TOWNS + 4
    assert min(city.points for city in game.play(40).world.knowledge(0).cities) > 0


@pytest.mark.parametrize("lacking", ["market", "conqueror", "scouts", "sites"])
def test_it_plays_on_without(lacking):
    """`duel` is its test without research."""
    overrides = {
        "market": {"game.buildings.marketplace": None},
        "conqueror": {"game.armies.conquest": None},
        "scouts": {"game.armies.spies": None},
        "sites": {"slots.sites": 0, "slots.own": 0},
    }[lacking]
    result = fiefdom.evaluate("npc", "polis", "random", games=4, overrides=overrides)
    assert (result.wins, result.illegal_actions) == (4, 0)


@pytest.mark.parametrize(("blitz", "steps"), [("true", range(40)), ("false", range(40, 721))])
def test_where_armies_cost_next_to_nothing_it_conquers_at_once(blitz, steps):
    cheap = {f"game.units.{unit}.cost.gold": 2 for unit in ("axeman", "lord")}
    ready = {"game.units.lord.seconds": 60, "game.buildings.hall.start_level": 4}
    overrides = cheap | ready | {"game.buildings.barracks.start_level": 1}
    assert fiefdom.match([f"npc:blitz={blitz}", "idle"], overrides=overrides).steps in steps


def next_thought(seating, player):
    """The action of the seat's routine, and the memory that it leaves."""
    worlds, controller = seating.worlds, seating.controllers[0, player]
    routine, settings = seating.agents[0].routine(worlds.book)
    action = routine(worlds.book.rules, look(worlds, 0, player)[0][0], controller, settings[0])
    return action, seating._memories[0][0, player].tobytes()


@pytest.mark.slow
@over_random_games(6, endings=False)
def test_scrambling_the_unseen_changes_neither_its_action_nor_its_memory(scenario, seed):
    game = Game([f"npc:blitz={seed % 2 == 0}"], scenario=scenario, seed=seed)
    for _ in range(3):
        if game.play(15).world.over:
            break
        player = living(game.world)[0]
        honest, twin = copy.deepcopy(game.seating), copy.deepcopy(game.seating)
        scramble(fiefdom.World.within(twin.worlds, 0), player, seed)
        assert next_thought(twin, player) == next_thought(honest, player)
    assert not game.seating.worlds.table("seats")["illegal_actions"].any()
