"""Sizes past the limits are refused, and all that is within them plays."""

import itertools

import numpy as np
import pytest

import fiefdom
from fiefdom.configs import limits
from fiefdom.configs.schema.scenario import MAX_WORLD_REPORTS
from fiefdom.engine.tables.rulebook import rulebook_of

A = limits.MAX_AMOUNT
CAMP = {"chance": 1, "guards": {"soldier": {"count": 1}}}


def names(stem, count):
    return [f"{stem}{number}" for number in range(count)]


@pytest.mark.parametrize(
    ("key", "limit"),
    [
        ("players", limits.MAX_PLAYERS),
        ("map_size", limits.MAX_MAP_SIZE),
        ("slots.rivals", limits.MAX_RIVAL_SLOTS),
        ("slots.hostile", limits.MAX_SLOTS),
        ("game.buildings.keep.max_level", limits.MAX_LEVEL),
        ("game.caps.build_queue", limits.MAX_BUILD_QUEUE),
        ("game.caps.marches", limits.MAX_MARCHES),
        ("game.caps.supports", limits.MAX_SUPPORTS),
        ("game.caps.reports", limits.MAX_REPORTS),
        ("game.units.lord.cost.gold", A),
        ("game.units.lord.seconds", limits.MAX_SECONDS),
    ],
)
def test_a_number_past_its_limit_is_refused(feud, refusal, key, limit):
    assert f"{key}: should be less than or equal to {limit}," in refusal(feud, {key: limit + 1})


@pytest.mark.parametrize(
    ("key", "limit"),
    [
        ("resources", limits.MAX_RESOURCES),
        ("unit_types", limits.MAX_UNIT_TYPES),
        ("units", limits.MAX_UNITS),
        ("buildings", limits.MAX_BUILDINGS),
        ("nations", limits.MAX_NATIONS),
        ("armies", limits.MAX_ARMIES),
        ("events", limits.MAX_EVENTS),
    ],
)
def test_too_many_entries_are_refused_before_any_is_read(feud, refusal, key, limit):
    entries = names("bad.", limit + 1)
    value = entries if key in ("resources", "unit_types") else dict.fromkeys(entries, "bad")
    assert refusal(feud, {f"game.{key}": value}).endswith(f"entries; the limit is {limit}")


def test_numbers_that_compound_or_add_up_past_a_limit_are_refused(feud, refusal):
    growth = {"max_level": 40, "seconds": 1, "cost_growth": 100, "population": 0}
    assert "keep.cost: reaches" in refusal(feud, {"game.buildings.keep": growth})
    hut = {"max_level": 1, "cost": {}, "seconds": 1, "housing": limits.MAX_POPULATION}
    assert "can house 1,000,060" in refusal(feud, {"game.buildings.hut": hut})
    crowd = {"players": MAX_WORLD_REPORTS // 32, "map_size": 2048}
    fiefdom.load_scenario(feud, crowd | {"game.caps.reports": 32})
    assert "the limit is 32" in refusal(feud, crowd | {"game.caps.reports": 33})


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(28))
ENDLESS = {
    "aliases": (BOMB, "expands past the limit"),
    "merges": (BOMB.replace("[x, x]", "{x: 1}").replace("[", "{<<: [").replace("]", "]}"), "past"),
    "long text": (f"a: &a {'é' * 20_000}\nb: [{'*a, ' * 1000}]", "expands past the limit"),
    "long key": (f"a: &a {'é' * 20_000}\nb: [{'{*a : 1}, ' * 1000}]", "expands past the limit"),
    "an alias inside itself": ("a: &a [*a]", "nested deeper"),
    "nesting": ("a:\n" + "- " * 5000, "nested deeper"),
    "size": ("#" * (limits.MAX_FILE_BYTES + 1), "larger than the limit of 256 kB"),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ENDLESS)
def test_yaml_that_expands_without_bound_is_refused(write, refusal, kind):
    text, cause = ENDLESS[kind]
    path = write("endless.yaml", text)
    assert refusal(path).startswith(str(path))
    assert cause in refusal(path)


def test_a_long_chain_or_key_is_refused_in_a_short_message(feud, write, refusal):
    chain = [write(f"{n}.yaml", f"extends: {n + 1}.yaml") for n in range(40)]
    assert "more than 32 files in a chain" in refusal(chain[0])
    assert "nested deeper" in refusal(feud, {"a." * 5000: 1})
    assert len(refusal(feud, {"a" * 5000: 1})) < 450


def play(scenario, overrides, steps=60):
    """Play at random beside `rule`, and return the environment."""
    scenario = fiefdom.load_scenario(scenario, overrides)
    env = fiefdom.BatchEnv(scenario, 1, {1: "rule"} if scenario.players > 1 else {}, journal=True)
    env.reset(0)
    for _ in range(steps):
        step = env.step(env.sample_actions())
        assert (step.obs >= env.observation_space.low).all()
        assert (step.obs <= 1).all()
        assert np.isfinite(step.rewards).all()
        assert not step.illegal_actions.any()
    assert env.state()[0, 0] in env.state_space
    world = env.world(0)
    assert min(world.counters(0).values()) >= 0
    assert all(min(city.stock.values()) >= 0 for city in world.cities())
    return env


def test_the_largest_game_fits_the_action_table_and_plays(feud):
    resources, types = ["gold", *names("r", limits.MAX_RESOURCES - 1)], names("t", 7)
    units, plenty = names("u", limits.MAX_UNITS - 2), dict.fromkeys(resources, 5000)
    everything = {"share": {"attacker": 1}, "orders": ["attack", "support"]}
    hut = {"max_level": limits.MAX_LEVEL, "cost": {"gold": 1}, "seconds": 1}
    keep = {"storage": plenty, "production": plenty, "exchange": 0.5}
    game = {
        "resources": resources,
        "unit_types": ["foot", *types],
        "units": {name: {"type": types[-1], "role": "attacker", "attack": 1} for name in units},
        "buildings": dict.fromkeys(names("b", limits.MAX_BUILDINGS - 1), hut)
        | {"keep": keep | {"recruitment": ["soldier", "lord", *units]}},
        "nations": {name: {} for name in names("n", limits.MAX_NATIONS - 1)},
        "armies": dict.fromkeys(names("a", limits.MAX_ARMIES - 1), everything),
        "events": dict.fromkeys(names("e", limits.MAX_EVENTS), CAMP),
        "spawning": {"period_seconds": 10},
        "train_amounts": [1, 2, 3, 4, 5, 6, "half", "max"],
        "caps": {
            "build_queue": limits.MAX_BUILD_QUEUE,
            "training_queue": limits.MAX_BATCHES,
            "marches": limits.MAX_MARCHES,
            "supports": limits.MAX_SUPPORTS,
        },
    }
    slots = dict.fromkeys(["rivals", "own", "events", "sites"], limits.MAX_SLOTS)
    env = play(feud, {"game": game, "slots": slots, "ending.steps": 300}, steps=299)
    assert len(env.action_names) == 681
    widest = fiefdom.load_scenario(env.scenario, {"slots.rivals": 32, "slots.hostile": 8})
    assert len(rulebook_of(widest).action_names) == 681 + 12 * (24 + 8) <= limits.MAX_ACTIONS


KEEP, SOLDIER = "game.buildings.keep", "game.units.soldier"
NO_ARMIES = {"game.armies.everyone": None}
EDGES = {
    "no armies": NO_ARMIES,
    "no units": NO_ARMIES
    | {"game.units": {"soldier": None, "lord": None}, f"{KEEP}.recruitment": []},
    "one player": {"players": 1},
    "a full map": {"players": 9, "map_size": 3, "placement.block_size": 3},
    "a wide map": {"map_size": limits.MAX_MAP_SIZE, "placement.block_size": 64},
    "no slots": {"slots": {"rivals": 1, "own": 0, "sites": 0}, "game.caps.supports": 0},
    "no end": {"ending.steps": None},
    "one step": {"ending.steps": 1},
    "no sight": {"game.sight": 1},
    "instant building": {f"{KEEP}.seconds": 0},
    "too little housing": {f"{KEEP}.population": 1000},
    "riches": {KEEP: {"storage": {"gold": A}, "production": {"gold": A}}, "step_seconds": 10**6},
    "free troops": {f"{SOLDIER}.cost.gold": 0, f"{KEEP}.housing": 10**6, "step_seconds": 10**6},
    "giants": {SOLDIER: {"attack": A, "defence": {"foot": A}, "carry": 10**6, "seconds": 1}},
    "harmless troops": {SOLDIER: {"attack": 0, "defence": {"foot": 0}, "seconds": 1}},
    "cheap cities": {"game.founding.cost.gold": 1, "cities_per_step": "all"},
    "dear cities": {"game.founding": {"cost": {"gold": A}, "growth": 100, "per_tile": 100}},
    "events everywhere": {
        "game.events.camp": CAMP | {"per_kill": {"gold": {"min": 0, "max": A}}},
        "game.spawning": {"period_seconds": 10, "per_block": 64},
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("edge", EDGES)
def test_a_game_at_the_edge_of_what_loads_plays_and_saves(feud, edge):
    world = play(feud, EDGES[edge], steps=59).world(0)
    world.save(feud.with_name("saved"))
    assert fiefdom.World.load(feud.with_name("saved")).digest() == world.digest()


def test_the_smallest_maps_that_load_seat_their_players(feud):
    base = fiefdom.load_scenario(feud)
    for least, spare in itertools.product([1, 1.5, 2, 3, 4.9, 7], [0, 1]):
        placement = {"kind": "mirrored", "min_distance": least, "max_distance": least + 2}
        size = int(np.ceil(least)) + 3 + spare
        world = fiefdom.World(base, 0, overrides={"placement": placement, "map_size": size})
        first, second = (city.place for city in world.cities())
        assert least <= np.hypot(*np.subtract(first, second)) <= least + 2
    for block, across in itertools.product([2, 3], [3, 5]):
        placement, size = {"block_size": block, "cities_per_block": block**2}, block * across
        crowd = {"placement": placement, "map_size": size, "players": size**2}
        places = {city.place for city in fiefdom.World(base, 0, overrides=crowd).cities()}
        assert places == set(itertools.product(range(size), repeat=2))
