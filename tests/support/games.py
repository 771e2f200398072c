"""Random games for Hypothesis. They are small, cheap and fast, so that random play conquers."""

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from support.switches import random_switches

from fiefdom import load_scenario

STEP = 10


def over_random_games(examples, **choices):
    """Run a test on the same `examples` pairs of `scenario` and `seed` every time."""
    fixed = settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    pairs = given(scenario=scenarios(**choices), seed=st.integers(0, 2**53 - 1))
    return lambda test: fixed(pairs(test))


@st.composite
def scenarios(draw, endings=True, starts=False, switches=True, always=()):
    """A checked scenario. Without `endings`, only conquest ends it.

    With `starts`, some seats start with other cities than the usual one. `switches` is True to
    draw on every optional mechanic, or lists those to draw on. It has those in `always`.
    """
    dice = draw(st.randoms(use_true_random=True))
    mirrored = dice.random() < 0.2
    players = 2 if mirrored else dice.randint(2, 6)
    rings = {"block_size": dice.randint(2, 4), "cities_per_block": dice.randint(1, 3)}
    milestones = [{"steps": 90}, {"points": 25}, {"cities_gained": 8}, {"players_out": 1}]
    slots = {name: dice.randint(0, 3) for name in ("own", "events", "sites")}
    scenario = load_scenario(
        {
            "game": random_game(dice),
            "players": players,
            "map_size": dice.randint(12, 20),
            "placement": {"kind": "mirrored", "min_distance": 3} if mirrored else rings,
            "step_seconds": STEP,
            "cities_per_step": dice.choice([1, 1, 2, 3, "all"]),
            "ending": dice.choice([{}, {}, *milestones]) if endings else {},
            "slots": slots | {"rivals": dice.randint(1, 4), "site_radius": dice.randint(1, 5)},
        }
    )
    scenario = load_scenario(scenario, random_switches(dice, scenario, switches, always))
    uneven = starts and not scenario.frontier
    return load_scenario(scenario, _starts(dice, scenario)) if uneven else scenario


def _starts(dice, scenario):
    game, cities = scenario.game, {}
    nations = [dice.choice(list(game.nations)) for _ in range(scenario.players)]
    for index in range(dice.randint(0, 5)):
        seat = dice.randrange(scenario.players_at_start)
        buildings = [one for one in game.buildings_of(nations[seat]).items() if one[0] != "wonder"]
        cities[f"city{index}"] = {
            "seat": seat,
            "levels": {name: dice.randint(b.lowest_level, b.max_level) for name, b in buildings},
            "stock": {game.resources[0]: {"min": 0, "max": 900}},
            "troops": {unit: {"min": 0, "max": 4} for unit in game.units_of(nations[seat])},
        }
    return {"nations": nations, "starting_cities": cities}


def random_game(dice):
    resources = ["wood", "stone", "iron"][: dice.randint(1, 3)]
    types = ["foot", "horse", "siege"][: dice.randint(1, 3)]
    units = _units(dice, resources, types)
    buildings = _buildings(dice, resources, list(units))
    nations = {
        f"nation{index}": _nation(dice, buildings, units) for index in range(dice.randint(1, 3))
    }
    return {
        "resources": resources,
        "starting_stock": _amounts(dice, resources, 100, 500),
        "unit_types": dice.sample([*types, "spy"], len(types) + 1),
        "buildings": buildings,
        "units": units,
        "nations": nations,
        "armies": {
            "scouts": {"share": {"scout": 1}},
            "raid": {"share": {"attacker": 0.3, "ram": 1}},
            "conquest": {"share": {"attacker": 1, "ram": 1, "conqueror": 1}, "needs": "conqueror"},
            "guards": {"share": {"defender": 0.5, "scout": 0.5}, "orders": ["support"]},
        },
        "events": {f"event{index}": _event(dice, resources) for index in range(dice.randint(0, 2))},
        "spawning": {"period_seconds": dice.randint(STEP, 200), "per_block": dice.randint(1, 2)},
        "founding": {
            "cost": _amounts(dice, resources, 100, 200),
            "stock": _amounts(dice, resources, 0, 90),
            "growth": dice.choice([0.1, 0.3]),
        },
        "combat": {
            "loss_exponent": dice.choice([1, 1.5]),
            "base_defence": dice.choice([0, 10]),
            "captured_armies": dice.choice(["inherited", "disbanded"]),
        },
        "caps": {
            "build_queue": dice.randint(1, 3),
            "training_queue": dice.randint(1, 3),
            "marches": dice.randint(1, 4),
            "supports": dice.randint(0, 3),
            "reports": dice.choice([1, 3, 16]),
        },
        "sight": dice.choice([None, 1, 2.5, 4, 6]),
        "train_amounts": dice.choice([[1, "half", "max"], [3, "half"], ["half", 1, 4]]),
    }


def _amounts(dice, resources, low, high):
    return {name: dice.randint(low, high) for name in resources}


def _units(dice, resources, types):
    def unit(role, kind, attack, against, defence):
        return {
            "type": kind,
            "role": role,
            "cost": _amounts(dice, resources, 1, 12),
            "population": dice.randint(1, 3),
            "seconds": dice.randint(1, 6),
            "attack": dice.randint(*attack),
            "defence": {name: dice.randint(*defence) for name in against if dice.random() < 0.9},
            "speed": dice.randint(300, 1500),
            "carry": dice.randint(0, 30),
        }

    return {
        "spy": unit("scout", "spy", (5, 10), ["spy"], (1, 8)),
        "guard": unit("defender", dice.choice(types), (0, 5), types, (5, 25)),
        "axe": unit("attacker", dice.choice(types), (30, 80), types, (0, 6)),
        "rider": unit("attacker", dice.choice(types), (30, 80), types, (0, 6))
        | {"requires": {"barracks": 2}},
        "ram": unit("ram", dice.choice(types), (5, 30), types, (0, 6)),
        "lord": unit("conqueror", dice.choice(types), (0, 5), types, (0, 6)),
    }


def _buildings(dice, resources, units):
    def building(start_level, **roles):
        return roles | {
            "start_level": start_level,
            "max_level": dice.randint(2, 6),
            "cost": _amounts(dice, resources, 5, 40),
            "population": dice.randint(0, 3),
            "seconds": dice.randint(1, 30),
            "cost_growth": dice.choice([0, 0.25]),
            "time_growth": dice.choice([0, 0.2]),
            "bonus_growth": dice.choice([0.1, 0.15]),
        }

    return {
        "hall": building(dice.randint(1, 2), construction=1, recruitment=["lord"]),
        "camp": building(1, command=True),
        "mine": building(1, production=_amounts(dice, resources, 9000, 40000)),
        "store": building(1, storage=_amounts(dice, resources, 300, 600)),
        "farm": building(1, housing=dice.randint(40, 120)),
        "barracks": building(1, recruitment=[unit for unit in units if unit != "lord"]),
        "market": building(dice.randint(0, 1), exchange=0.45),
        "wall": building(dice.randint(0, 2), protection=0.1),
    }


def _nation(dice, buildings, units):
    lacks = {name for name in ("market", "wall", "spy", "rider", "ram") if dice.random() < 0.25}
    return {
        "buildings": [name for name in buildings if name not in lacks],
        "units": [name for name in units if name not in lacks],
    }


def _event(dice, resources):
    def spans(high):
        return {name: {"min": dice.randint(0, high), "max": high} for name in resources}

    return {
        "chance": dice.choice([0.3, 1]),
        "guards": {
            "guard": {"count": dice.randint(1, 8), "regrows": dice.randint(0, 2)},
            "axe": {"count": 2, "chance": 0.5},
        },
        "regrow_seconds": dice.choice([None, STEP, 150]),
        "stock": spans(200),
        "production": _amounts(dice, resources, 0, 5000),
        "per_kill": spans(10),
        "annihilation": spans(50),
    }
