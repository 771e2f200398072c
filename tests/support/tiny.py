"""A tiny game with round numbers, and the moves that set a scene in it.

The three players start on the corners of a 3-4-5 triangle:

    A . . .      A to C is 4 tiles, C to B is 3, and A to B is 5.
    . . . .
    . . . .
    . . . .
    C . . B
"""

from fiefdom import World
from fiefdom.engine.state.tiles import occupy, tile_at, vacate
from fiefdom.orders import Attack, Downgrade, Found, Support, Train, Upgrade

A, B, C = (5, 5), (8, 9), (5, 9)
STEP = 10


def _building(max_level, start_level=1, **keys):
    plain = {"cost": {"wood": 10}, "seconds": 20}
    return plain | {"max_level": max_level, "start_level": start_level} | keys


def _unit(kind, role, attack, defence, seconds_a_tile, **keys):
    if not isinstance(defence, dict):
        defence = dict.fromkeys(["siege", "cavalry", "infantry"], defence)
    fighting = {"type": kind, "role": role, "attack": attack, "defence": defence}
    return fighting | {"speed": 3600 / seconds_a_tile, "cost": {"wood": 1}, "seconds": 1} | keys


GAME = {
    "resources": ["wood", "iron"],
    "starting_stock": {"wood": 1000, "iron": 1000},
    "unit_types": ["scout", "siege", "cavalry", "infantry"],
    "buildings": {
        "hall": _building(3, construction=1, bonus_growth=1),
        "camp": _building(1, command=True),
        "mill": _building(
            4,
            production={"wood": 3600, "iron": 1800},
            cost={"wood": 100, "iron": 40},
            population=2,
            seconds=40,
            cost_growth=0.5,
            time_growth=0.5,
            bonus_growth=0.5,
        ),
        "store": _building(3, storage={"wood": [2000, 2500, 5000], "iron": [2000, 2500, 5000]}),
        "farm": _building(3, housing=500, bonus_growth=1),
        "market": _building(2, 0, exchange=[0.5, 0.75]),
        "barracks": _building(3, recruitment=["scout", "spear", "axe", "ram"], bonus_growth=1),
        "stable": _building(1, recruitment=["rider", "lord"]),
        "wall": _building(6, 0, protection=0.25),
    },
    "units": {
        "scout": _unit("scout", "scout", 10, {"scout": 5}, 5, carry=7),
        "spear": _unit("infantry", "defender", 0, {"siege": 10, "cavalry": 40, "infantry": 20}, 20),
        "axe": _unit("infantry", "attacker", 20, 5, 20, carry=10),
        "rider": _unit("cavalry", "attacker", 80, 10, 10, carry=50, population=2),
        "ram": _unit("siege", "ram", 10, 5, 40, population=3),
        "lord": _unit("infantry", "conqueror", 1000, 5, 20, population=10),
    },
    "nations": {
        "north": {},
        "south": {
            "buildings": ["hall", "camp", "mill", "store", "farm", "barracks"],
            "units": ["spear", "axe"],
        },
    },
    "armies": {
        "raid": {"share": {"attacker": 0.3}},
        "conquest": {
            "share": {"attacker": 1, "conqueror": 1},
            "at_most": {"conqueror": 1},
            "needs": "conqueror",
        },
        "guards": {"share": {"defender": 1}, "orders": ["support"]},
    },
    "founding": {"cost": {"wood": 100}, "per_tile": 0.5, "stock": {"wood": 50}},
}

SCENARIO = {
    "game": GAME,
    "players": 3,
    "nations": ["north"] * 3,
    "map_size": 15,
    "step_seconds": STEP,
    "ending": {},
}

DEN = {  # overrides under which a den appears in the central block every 100 seconds
    "game.spawning": {"period_seconds": 100, "per_block": 1},
    "game.events.den": {
        "chance": 1,
        "guards": {"spear": {"count": 10, "regrows": 2}},
        "regrow_seconds": 1000,
        "stock": {"wood": {"min": 300, "max": 300}},
        "per_kill": {"iron": {"min": 7, "max": 7}},
        "annihilation": {"iron": {"min": 100, "max": 100}},
    },
}


def tiny_world(overrides=None, *, seed=0, homes=(A, B, C)):
    """A world with a journal, whose players have been moved to `homes`."""
    seats = {"players": len(homes), "nations": ["north"] * len(homes)}
    world = World(SCENARIO | seats, seed, overrides=overrides, journal=True)
    worlds, index = world.location
    rules, state = worlds.book.rules, worlds.open(index)
    rows = [int(state.players[player].hand) for player in range(len(homes))]
    for row in rows:
        vacate(rules, state, row)
    for row, home in zip(rows, homes, strict=True):
        state.cities[row].tile = tile_at(rules, *home)
        occupy(rules, state, row)
    return world


def city(world, place):
    return next(city for city in world.cities() if city.place == place)


def event_tiles(world):
    return [city for city in world.cities() if city.event]


def entries(world, kind):
    return [entry for entry in world.journal if entry.kind == kind]


def last_report(world, player):
    return world.knowledge(player).reports[-1]


def give(world, order):
    """Give an order as the owner of its city."""
    world.order(city(world, order.city).owner, order)


def refusal(world, order):
    return world.refusal(city(world, order.city).owner, order)


def advance_to(world, second):
    world.advance(second - world.second)


def fill_stores(world):
    world.advance(4000)


def build(world, place, **levels):
    """Bring buildings up or down to these levels, and wait for it."""
    for building, level in levels.items():
        while (now := city(world, place).levels[building]) != level:
            give(world, (Upgrade if now < level else Downgrade)(city=place, building=building))
            advance_to(world, city(world, place).build_queue[-1].finish_second)


def recruit(world, place, **troops):
    """Train troops, and wait for them."""
    for unit, count in troops.items():
        give(world, Train(city=place, unit=unit, count=count))
        world.advance(count)


def found(world, place, site):
    give(world, Found(city=place, target=site))
    return site


def send(world, march, place, target, **troops):
    """Send an `Attack` or `Support`, and return the second at which it will arrive."""
    give(world, march(city=place, target=target, troops=troops))
    return entries(world, f"{march.__name__.lower()}_sent")[-1].amount


def attack(world, place, target, **troops):
    """Train an army, send it and wait for the battle. Return the attacker's report."""
    recruit(world, place, **troops)
    advance_to(world, send(world, Attack, place, target, **troops))
    return last_report(world, city(world, place).owner)


def station(world, place, target, **troops):
    """Train troops, send them as support and wait until they are there."""
    recruit(world, place, **troops)
    advance_to(world, send(world, Support, place, target, **troops))


def conquer(world, place, target):
    """Take an undefended city."""
    assert attack(world, place, target, axe=1, lord=1).captured
