"""What the veteran does in positions that are set up by hand. It plays seat 0."""

import pytest

import fiefdom
from fiefdom.orders import Attack, Found

STEP = 60
ROOMY = {
    "game.buildings.farm.housing": 2000,
    "game.buildings.vault.storage.gold": 5000,
    "game.buildings.barracks.start_level": 3,
    "game.starting_stock.gold": 2000,
}


class Duel:
    def __init__(self, own, rival):
        self.world = fiefdom.World("duel", 0, overrides=ROOMY)
        self.homes = [self.world.view(seat).city.place for seat in (0, 1)]
        worlds, index = self.world.location
        state = worlds.open(index)
        for seat, troops in enumerate([own, rival]):
            for unit, count in troops.items():
                state.cities[state.players[seat].hand].garrison[worlds.book.units.index(unit)] = (
                    count
                )

    def attack(self, seat, **troops):
        self.world.order(
            seat, Attack(city=self.homes[seat], target=self.homes[1 - seat], troops=troops)
        )

    def scouted(self):
        self.attack(0, scout=1)
        while self.world.view(0).rivals[0].intel is None:
            self.world.advance(STEP)
        return self

    def found(self):
        self.world.order(0, Found(city=self.homes[0], target=self.world.view(0).sites[0]))

    def choice(self, spec="veteran"):
        action = fiefdom.make_agent(spec).choose(self.world, 0)
        return self.world.location[0].book.action_names[action]

    def play_until_the_attack_lands(self):
        choices = []
        while self.world.view(0).threat:
            choices.append(self.choice())
            self.world.step({0: choices[-1], 1: "wait"})
        return choices


def test_it_scouts_a_rival_of_which_it_knows_nothing():
    duel = Duel({"scout": 2}, {})
    duel.world.advance(10 * STEP)
    assert duel.choice() == "attack:rival0:scouts"


def test_it_raids_a_city_that_it_has_seen_undefended():
    choice = Duel({"scout": 1, "axeman": 40}, {}).scouted().choice()
    assert choice in ("attack:rival0:raid", "attack:rival0:assault")


def test_it_sends_no_army_into_a_battle_that_it_would_lose():
    choice = Duel({"scout": 1, "axeman": 40}, {"spearman": 70}).scouted().choice()
    assert not choice.startswith("attack")


@pytest.mark.parametrize(("spearmen", "conquers"), [(20, True), (200, False)])
def test_a_conqueror_marches_only_when_the_city_should_fall(spearmen, conquers):
    duel = Duel({"scout": 1, "axeman": 100, "lord": 1}, {"spearman": spearmen}).scouted()
    assert (duel.choice() == "attack:rival0:conquest") == conquers


@pytest.mark.parametrize(("seen", "counter"), [("spearman", "axeman"), ("axeman", "knight")])
def test_it_trains_the_attacker_that_counters_what_it_saw(seen, counter):
    duel = Duel({"scout": 1}, {seen: 300}).scouted()
    assert duel.choice("veteran:army=50,caution=0,guard=0").startswith(f"train:{counter}:")


def test_it_trains_defenders_once_it_has_seen_an_army():
    assert Duel({"scout": 1}, {"axeman": 50}).scouted().choice().startswith("train:spearman:")
    assert not Duel({"scout": 1}, {}).scouted().choice().startswith("train:spearman:")


@pytest.mark.parametrize(("axemen", "dodges"), [(500, True), (5, False)])
def test_it_dodges_only_an_attack_that_would_overwhelm_it(axemen, dodges):
    duel = Duel({"scout": 1, "spearman": 30}, {"axeman": axemen}).scouted()
    duel.found()
    duel.attack(1, axeman=axemen)
    choices = duel.play_until_the_attack_lands()
    assert any(choice.startswith("support:") for choice in choices) == dodges
    assert duel.world.counters(0)["lost_defending"] < 30


def test_it_stands_its_ground_against_a_conqueror_whom_it_knows_by_the_pace():
    duel = Duel({"scout": 1, "spearman": 30}, {"axeman": 500, "lord": 1}).scouted()
    duel.found()
    duel.attack(1, axeman=500, lord=1)
    duel.play_until_the_attack_lands()
    assert duel.world.counters(0)["lost_defending"] >= 30


@pytest.mark.parametrize("scenario", ["duel", "skirmish"])
def test_in_whole_games_it_founds_scouts_raids_supports_and_captures(scenario):
    seats = range(fiefdom.load_scenario(scenario).players)
    games = [fiefdom.match(["veteran" for _ in seats], scenario, seed).world for seed in range(4)]
    for name in ("cities_founded", "scoutings", "raids", "supports_sent", "cities_captured"):
        assert sum(game.counters(seat)[name] for game in games for seat in seats), name
