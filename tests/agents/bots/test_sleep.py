"""A bot that sleeps plays exactly as one that is asked every turn."""

import numpy as np
import pytest
from support.games import over_random_games
from support.scramble import forget_surveys

import fiefdom
from fiefdom.agents.seating import Seating
from fiefdom.arena.games import make_agents
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.tables.rulebook import rulebook_of

CROWD = [
    "rule",
    "rule:military=75,aggressiveness=70,urge=100",
    "random",
    "rule:military=25,offensive=25,urge=25,walls=50",
    "rule:military=60,offensive=50,aggressiveness=100,urge=75",
    "idle",
    "rule:military=40,offensive=100,aggressiveness=0,urge=0",
]
SMALL = {"players": 21, "ending.players_out": 19, "map_size": 15}
# A dear second defender, which is the better buy only until infantry raids the player.
LEVY = {
    "game.unit_types": ["infantry", "cavalry"],
    "game.buildings.barracks.recruitment": ["attacker", "protector", "conqueror", "levy", "rider"],
    "game.units.rider": {
        "type": "cavalry",
        "role": "attacker",
        "cost": {"gold": 400},
        "attack": 150,
    },
    "game.units.levy": {"type": "infantry", "role": "defender", "cost": {"gold": 500}},
    "game.units.levy.defence": {"infantry": 100, "cavalry": 200},
    "game.units.protector.defence.cavalry": 25,
}
GAMES = {
    "a choice of defenders": ("barbarians", SMALL | LEVY, 7),
    "duel": ("duel", {}, 42),
    "skirmish": ("skirmish", {}, 14),
    "barbarians": ("barbarians", {}, 2),
    "few cities a step": ("barbarians", SMALL | {"cities_per_step": 2}, 7),
    "short memories": ("barbarians", SMALL | {"game.caps.reports": 2, "game.sight": 3}, 7),
    "dearer cities": ("barbarians", SMALL | {"game.founding.growth": 0.02}, 7),
    "large batches": ("duel", {"game.train_amounts": [4]}, 14),
    "every city of a rich game": ("skirmish", {"cities_per_step": "all", "step_seconds": 3}, 7),
}


def seated(scenario, overrides, games, specs=CROWD, may_sleep=True):
    book, agents = rulebook_of(fiefdom.load_scenario(scenario, overrides)), make_agents(specs)
    for agent in agents:
        agent.may_sleep = may_sleep
    seating, seats = Seating(Worlds(book, games), agents), np.arange(book.scenario.players)
    assignments = [
        (seats * (1 + game // len(agents)) + game) % len(agents) for game in range(games)
    ]
    seating.start(range(games), range(games), assignments)
    return seating


def digests(seating):
    seating.play_out()
    return [World.within(seating.worlds, game).digest() for game in range(len(seating.worlds))]


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_games_end_the_same_with_sleep_and_without(name):
    assert digests(seated(*GAMES[name])) == digests(seated(*GAMES[name], may_sleep=False))


@pytest.mark.slow
@over_random_games(12)
def test_random_games_end_the_same_with_sleep_and_without(scenario, seed):
    game = scenario, {"ending.steps": 400}, 7
    assert digests(seated(*game)) == digests(seated(*game, may_sleep=False))


def test_a_crowded_game_is_the_same_if_every_survey_and_sleep_is_forgotten_each_step():
    game = "barbarians", {"ending.steps": 450, "game.founding.cost.gold": 400}, 1
    forgetful = seated(*game)
    for step in range(1, 450):
        forgetful.play_out(until=300 * step)
        forget_surveys(World.within(forgetful.worlds, 0))
    assert digests(forgetful) == digests(seated(*game))
    assert forgetful.worlds.headers["city_rows"][0] > 200


def test_a_bot_wakes_when_a_rival_no_longer_looks_stronger():
    poor = {"game.starting_stock.gold": 0, "game.buildings.mine.production.gold": 1}
    seating = seated("duel", poor, 1, ["rule:aggressiveness=0", "idle"])
    state = seating.worlds.open(0)
    home, rival = (state.cities[state.players[seat].hand] for seat in (0, 1))
    home.garrison[seating.worlds.book.units.index("axeman")], rival.points = 50, 5
    seating.play_out(until=120)
    assert sleeping(seating).all()
    rival.points = 0
    seating.play_out(until=180)
    assert state.players[0].counters.attacks_sent == 1


def sleeping(seating):
    state = seating.worlds.open(0)
    return state.sleeps["request"]["until"][: state.city_rows] > state.second


@pytest.mark.parametrize(("bot", "share"), [("rule", 0.4), ("random", 0.4), ("idle", 0.99)])
def test_each_bot_sleeps_unless_it_may_not(bot, share):
    seatings = [seated("barbarians", {}, 1, [bot], may_sleep) for may_sleep in (True, False)]
    for seating in seatings:
        seating.play_out(until=36_000)
    assert sleeping(seatings[0]).mean() > share
    assert not sleeping(seatings[1]).any()


def test_a_sleeping_city_is_not_asked_until_it_wakes():
    seating = seated("barbarians", {}, 1, ["rule"])
    seating.play_out(until=300)
    seating.worlds.table("sleeps")["request"]["until"] = 36_000
    stock = seating.worlds.table("cities")["stock"].copy()
    seating.play_out(until=36_000)
    assert (seating.worlds.table("cities")["stock"] == stock).all()
    seating.play_out(until=36_300)
    assert (seating.worlds.table("cities")["stock"] != stock).any()
