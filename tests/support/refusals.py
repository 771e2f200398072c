"""An order for each reason to refuse one, in the tiny game."""

from support.lands import drawn
from support.tiny import A, B, C

from fiefdom.engine.state.codes import Refusal
from fiefdom.orders import (
    Attack,
    Downgrade,
    Exchange,
    Found,
    Recall,
    Research,
    Support,
    Train,
    Upgrade,
)

MARKET = {"game.buildings.market.start_level": 1}
SOUTH = {"nations": ["south"] * 3}
RAID = Attack(city=A, target=C, troops={"axe": 1})
TREE = {"game.technologies": {"iron": {"seconds": 99}, "steel": {"seconds": 1, "after": ["iron"]}}}
IRON = Research(city=A, technology="iron")
ROAD = " ".join(["." * 10] * 5 + [".....0=..."] + ["." * 10] * 3 + [".....2..1."])
MILL = Upgrade(city=A, building="mill")


def trade(amount, receive="iron"):
    return Exchange(city=A, give="wood", receive=receive, amount=amount)


# The reason, the overrides, the orders given first, and the order that is refused. A has 2 axes.
REFUSED = [
    (Refusal.GAME_OVER, {"ending.cities_gained": 1}, [Found(city=A, target=(5, 4))], MILL),
    (Refusal.NOT_YOUR_CITY, {}, [], Upgrade(city=B, building="mill")),
    (Refusal.NOT_YOUR_CITY, {}, [], Upgrade(city=(0, 0), building="mill")),
    (Refusal.NOT_IN_NATION, SOUTH, [], Upgrade(city=A, building="wall")),
    (Refusal.NOT_IN_NATION, SOUTH, [], Train(city=A, unit="ram", count=1)),
    (Refusal.MAX_LEVEL, {"game.buildings.mill.max_level": 2}, [MILL], MILL),
    (Refusal.MIN_LEVEL, {}, [], Downgrade(city=A, building="wall")),
    (Refusal.OPPOSITE_JOB_QUEUED, {}, [MILL], Downgrade(city=A, building="mill")),
    (Refusal.QUEUE_FULL, {}, [MILL, MILL], MILL),
    (Refusal.TOO_POOR, {"game.starting_stock.iron": 58}, [], MILL),
    (Refusal.TOO_POOR, {"game.starting_stock.wood": 9}, [], Train(city=A, unit="axe", count=10)),
    (Refusal.TOO_POOR, {"game.starting_stock.wood": 149}, [], Found(city=A, target=(5, 4))),
    (Refusal.TOO_POOR, MARKET, [], trade(1001)),
    (Refusal.NO_HOUSING, {}, [], Train(city=A, unit="axe", count=497)),
    (
        Refusal.BUILDINGS_TOO_LOW,
        {"game.buildings.stable.start_level": 0},
        [],
        Train(city=A, unit="rider", count=1),
    ),
    (Refusal.NO_MARKET, {}, [], trade(10)),
    (Refusal.NOTHING_GAINED, MARKET, [], trade(1)),
    (Refusal.NOTHING_GAINED, MARKET, [], trade(10, "wood")),
    (Refusal.NO_COMMAND, {"game.buildings.camp.start_level": 0}, [], RAID),
    (Refusal.TOO_MANY_ARMIES, {"game.caps.marches": 1}, [RAID], RAID),
    (Refusal.TOO_FEW_TROOPS, {}, [RAID, RAID], RAID),
    (Refusal.NO_KNOWN_TARGET, {}, [], Attack(city=A, target=(0, 0), troops={"axe": 1})),
    (Refusal.NO_KNOWN_TARGET, {"game.sight": 4}, [], Attack(city=A, target=B, troops={"axe": 1})),
    (Refusal.SAME_CITY, {}, [], Support(city=A, target=A, troops={"axe": 1})),
    (
        Refusal.FRIENDLY_TARGET,
        {},
        [Found(city=A, target=(5, 4))],
        Attack(city=A, target=(5, 4), troops={"axe": 1}),
    ),
    (Refusal.NOT_STATIONED, {}, [], Recall(city=A, support=0)),
    (Refusal.OUT_OF_SIGHT, {"game.sight": 4}, [], Found(city=A, target=B)),
    (Refusal.TILE_TAKEN, {}, [], Found(city=A, target=B)),
    (Refusal.NOT_RESEARCHED, TREE, [], Research(city=A, technology="steel")),
    (Refusal.ALREADY_RESEARCHED, TREE, [IRON], IRON),
    (
        Refusal.NO_UPKEEP,
        {"game.units.axe.upkeep.iron": 900},
        [],
        Train(city=A, unit="axe", count=1),
    ),
    (Refusal.NO_RAIDS, {}, [], Attack(city=A, target=C, troops={"axe": 1}, raid=True)),
    (Refusal.UNINHABITABLE, drawn(ROAD), [], Found(city=A, target=(6, 5))),
]
