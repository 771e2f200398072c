"""`knowledge.imagine`: a world that agrees with all that a player knows, and with nothing else."""

import math
import pickle
import random
from dataclasses import replace
from itertools import product

import pytest
from support.games import over_random_games
from support.play import living, moments, random_actions
from support.scramble import scramble
from support.tiny import A, B, C, attack, build, city, give, recruit, send, station, tiny_world

import fiefdom
from fiefdom.orders import Attack

SEEDS = range(12)


def imagined(world, player=0):
    return [world.knowledge(player).imagine(seed) for seed in SEEDS]


def check_books(world):
    """Each player's totals, and each city's troops abroad, add up."""
    for standing in world.standings():
        own = [one for one in world.cities() if one.owner == standing.player]
        assert (standing.cities, standing.points) == (len(own), sum(one.points for one in own))
    armies = world.armies()
    for one in world.cities():
        for unit in world.scenario.game.units:
            away = sum(army.troops.get(unit, 0) for army in armies if army.home == one.place)
            assert one.away.get(unit, 0) == away
            assert one.garrison.get(unit, 0) >= 0


def check_likeness(sample, world, player):
    """Ground that is out of sight is guessed, so it may hide less and make other routes."""
    known, view = world.knowledge(player), world.view(player)
    assert replace(sample.knowledge(player), terrain=known.terrain) == known
    assert sample.knowledge(player).terrain.items() >= known.terrain.items()
    assert replace(sample.view(player), routes=view.routes) == view
    if not known.terrain:
        assert sample.observe(player).tolist() == world.observe(player).tolist()


def check_moment(world, seed):
    rng = random.Random(world.second)
    player, twin = rng.choice(living(world)), world.clone()
    scramble(twin, player, seed)
    sample = world.knowledge(player).imagine(seed)
    assert twin.knowledge(player).imagine(seed).digest() == sample.digest()
    check_likeness(sample, world, player)
    check_books(sample)
    for _ in range(20):
        if not sample.over:
            sample.step(random_actions(sample, rng))
    check_books(sample)


@pytest.mark.slow
@over_random_games(12, starts=True)
def test_an_imagined_world_looks_like_the_real_one_ignores_the_unseen_and_plays_on(scenario, seed):
    for world in moments(scenario, seed, every=50):
        if not world.over and living(world):
            check_moment(world, seed)


LATE = {"joining": {"at_start": 3, "every_steps": 25}, "game.sight": 5}
UNEVEN = {"teams": [3, 2, 2, 1], "slots.allies": 2, "game.sight": 5}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        *((name, {}) for name in ("teams", "polis", "drill-raid")),
        ("polis", {"game.research_scope": "player"}),
        ("skirmish", {"turns": "sequential", "cities_per_step": 2}),
        ("skirmish", LATE),
        ("skirmish", UNEVEN),
    ],
)
def test_so_does_one_with_teams_research_turns_or_joiners(name, overrides):
    world = fiefdom.World(name, 0, overrides=overrides)
    for steps in (0, 40, 400):
        fiefdom.roll_out(world, "rule", steps)
        if not world.over:
            world.step()
            check_moment(world, steps)


def test_joiners_come_on_time():
    world = fiefdom.World("skirmish", 0, overrides=LATE)
    world.advance(30 * world.scenario.step_seconds)
    sample = world.knowledge(0).imagine(0)
    for steps, joined in [(19, 4), (1, 5)]:
        sample.advance(steps * world.scenario.step_seconds)
        assert len(living(sample)) == joined


def test_troops_imply_the_research_and_buildings_that_they_need():
    tech = {"cost": {"wood": 10**6}, "seconds": 1}
    secret = {"horses": tech | {"after": ["hay"], "unlocks": {"units": ["rider"]}}, "hay": tech}
    world = tiny_world({"game.technologies": secret, "game.buildings.stable.start_level": 0})
    build(world, C, stable=1)
    state = world.location[0].open(0)
    state.cities[state.players[2].hand].garrison[list(world.scenario.game.units).index("rider")] = 3
    attack(world, A, C, scout=1)
    for sample in imagined(world):
        assert set(city(sample, C).technologies) == {"horses", "hay"}
        assert city(sample, C).levels["stable"] == 1


def test_the_ground_in_sight_is_kept_and_the_rest_is_guessed_with_a_way_to_every_city():
    world = fiefdom.World("highlands", 0)
    fiefdom.roll_out(world, "rule", 100)
    known, twin = world.knowledge(0), world.clone()
    last = world.scenario.map_size - 1
    ground = twin.location[0].table("ground").reshape(last + 1, -1)
    for x, y in product(range(last + 1), repeat=2):
        far = all(math.dist((x, y), one.place) > 11 for one in known.cities)
        if far and (last - x, last - y) not in known.terrain:
            ground[y, x] = 1 + (ground[y, x] == 1)
    assert twin.digest() != world.digest()
    assert twin.knowledge(0).imagine(0).digest() == known.imagine(0).digest()
    samples = imagined(world)
    assert len({str(sample.atlas()) for sample in samples}) > 6
    for sample in samples:
        assert known.terrain.items() <= sample.knowledge(0).terrain.items()
        home = known.cities[0].place
        assert all(sample.atlas().path(home, other.place) for other in sample.cities())


def test_what_a_rival_does_unseen_and_the_games_seed_leave_no_trace():
    quiet, busy = (tiny_world({"game.sight": 4}, homes=(A, (5, 8), (14, 14))) for _ in range(2))
    recruit(busy, (5, 8), axe=30)
    build(busy, (14, 14), mill=3)
    quiet.advance(busy.second)
    samples = [world.knowledge(0).imagine(7) for world in (quiet, busy)]
    assert samples[0].digest() == samples[1].digest() != quiet.knowledge(0).imagine(8).digest()
    assert samples[0].seed == 7
    assert samples[0].location[0].headers["tile_salt"] != quiet.location[0].headers["tile_salt"]


def test_knowledge_imagines_the_same_after_the_game_has_moved_on_and_in_another_process():
    world = fiefdom.World("duel", 1)
    known = world.knowledge(0)
    before = known.imagine(3).digest()
    fiefdom.roll_out(world, "rule", 50)
    assert pickle.loads(pickle.dumps(known)).imagine(3).digest() == before


def test_a_city_that_was_just_scouted_is_imagined_as_it_was_seen():
    world = tiny_world()
    build(world, C, wall=2, mill=2)
    recruit(world, C, spear=17, rider=3)
    attack(world, A, C, scout=1)
    for sample in imagined(world):
        guess, truth = city(sample, C), city(world, C)
        assert (guess.garrison, guess.stock) == (truth.garrison, truth.stock)
        assert guess.levels["wall"] == 2


def test_what_is_unknown_differs_from_seed_to_seed():
    world = fiefdom.World("duel", 0)
    fiefdom.roll_out(world, ["idle", "boomer"], 60)
    place = world.knowledge(0).rivals[0].place
    guesses = [city(sample, place) for sample in imagined(world)]
    for field in ("levels", "garrison", "stock"):
        assert len({str(getattr(guess, field)) for guess in guesses}) > 3


def test_a_city_that_killed_an_army_is_imagined_with_defenders():
    world = tiny_world({"game.buildings.farm.housing": 60})
    recruit(world, C, spear=50)
    assert attack(world, A, C, axe=40).defenders is None
    for sample in imagined(world):  # 20 spearmen are half a match for 40 axemen
        units = sample.scenario.game.units
        troops = city(sample, C).garrison.items()
        assert sum(units[name].defence.get("infantry", 0) * n for name, n in troops) >= 20 * 20


@pytest.mark.parametrize(("speed", "unit"), [(700, "scout"), (350, "rider"), (87, "ram")])
def test_an_attacks_second_of_arrival_gives_its_slowest_unit_away(speed, unit):
    world = tiny_world({f"game.units.{unit}.speed": speed})
    recruit(world, C, **{unit: 10})
    send(world, Attack, C, A, **{unit: 10})
    for sample in imagined(world):
        (army,) = sample.armies()
        assert min(army.troops, key=lambda name: sample.scenario.game.units[name].speed) == unit


def test_players_out_of_sight_are_given_cities_out_of_sight():
    world = tiny_world({"game.sight": 4})
    places = set()
    for sample in imagined(world):
        assert [standing.cities for standing in sample.standings()] == [1, 1, 1]
        places |= {one.place for one in sample.cities()}
    assert len(places) > 6


def test_another_players_guests_stay_and_fight():
    world = tiny_world()
    station(world, B, A, spear=9)
    for sample in imagined(world):
        recruit(sample, C, axe=1)
        give(sample, Attack(city=C, target=A, troops={"axe": 1}))
        sample.advance(100)
        assert sample.knowledge(0).reports[-1].defenders == {"spear": 9}


def test_a_scenarios_starting_cities_are_public_but_not_which_is_which():
    world = fiefdom.World("drill-raid", 0)
    towers = set()
    for sample in imagined(world):
        (tower,) = [one for one in sample.cities() if one.garrison == {"spearman": 100}]
        assert tower.levels["wall"] == 10
        towers.add(tower.place)
    assert len(towers) == 2


def test_the_score_towards_a_goal_is_kept():
    world = fiefdom.World("drill-raid", 0)
    fiefdom.roll_out(world, ["osla:stride=10", "idle"], 30)
    looted = world.counters(0)["resources_looted"]
    assert world.knowledge(0).imagine(0).counters(0)["resources_looted"] == looted > 0


def test_nothing_is_imagined_with_a_bad_seed_for_a_player_who_is_out_or_after_the_end():
    world = tiny_world({"ending.steps": 100})
    with pytest.raises(fiefdom.InputError, match="a seed is a whole number"):
        world.knowledge(0).imagine(-1)
    attack(world, A, C, axe=1, lord=1)
    with pytest.raises(fiefdom.InputError, match="player 2 has no city"):
        world.knowledge(2).imagine(0)
    assert [one.rank for one in world.knowledge(0).imagine(0).standings()] == [None, None, 3]
    world.advance(1000)
    with pytest.raises(fiefdom.InputError, match="the game is over"):
        world.knowledge(0).imagine(0)
