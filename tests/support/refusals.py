"""An order for each reason to refuse one, in the tiny game."""

from support.lands import drawn
from support.tiny import A, B, C

from fiefdom.engine.state.codes import Refusal
from fiefdom.orders import (
    Accept,
    Attack,
    Downgrade,
    Exchange,
    Found,
    Invite,
    Leave,
    Recall,
    Research,
    Say,
    Ship,
    Support,
    Trade,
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


ALLIANCES = {"game.alliances": {"max_size": 2}}
MERCHANTS = MARKET | {"game.shipments": {"load": 100, "at_once": 1}}
WORDS = {"game.words": ["peace"]}
ASKED = [Invite(city=B, target=A), Invite(city=C, target=A)]
ALLIED = [*ASKED, Accept(city=A, player=1)]
CARGO = Ship(city=A, target=B, cargo={"wood": 100})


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
    (Refusal.NOT_IN_GAME, {}, [], Leave(city=A)),
    (Refusal.NOT_IN_GAME, ALLIANCES, [], Say(city=A, word="peace")),
    (Refusal.PROTECTED, {"game.protection_seconds": 999}, [], RAID),
    (Refusal.OWN_CITY, ALLIANCES, [], Invite(city=A, target=A)),
    (
        Refusal.NO_KNOWN_TARGET,
        WORDS | {"game.sight": 4},
        [],
        Say(city=A, word="peace", to=C, about=B),
    ),
    (Refusal.FRIENDLY_TARGET, ALLIANCES, ALLIED, Invite(city=A, target=B)),
    (Refusal.ALREADY_INVITED, ALLIANCES, [Invite(city=A, target=B)], Invite(city=A, target=B)),
    (Refusal.ALLIANCE_FULL, ALLIANCES, ALLIED, Invite(city=A, target=C)),
    (Refusal.UNDER_NOTICE, ALLIANCES, [*ALLIED, Leave(city=A)], Invite(city=A, target=C)),
    (Refusal.NOT_INVITED, ALLIANCES, [], Accept(city=A, player=1)),
    (Refusal.NOT_INVITED, ALLIANCES, [], Accept(city=A, player=999)),
    (Refusal.ALREADY_ALLIED, ALLIANCES, ALLIED, Accept(city=A, player=2)),
    (Refusal.NO_ALLIES, ALLIANCES, [], Leave(city=A)),
    (Refusal.NO_ALLIES, WORDS, [], Say(city=A, word="peace")),
    (Refusal.ALREADY_LEAVING, ALLIANCES, [*ALLIED, Leave(city=A)], Leave(city=A)),
    (Refusal.TOO_MANY_SHIPMENTS, MERCHANTS, [CARGO], CARGO),
    (Refusal.TOO_FEW_MERCHANTS, MERCHANTS, [], Ship(city=A, target=B, cargo={"wood": 101})),
    (Refusal.SAME_CITY, MERCHANTS, [], Ship(city=A, target=A, cargo={"wood": 1})),
    (Refusal.NO_MARKET, {"game.shipments": True}, [], CARGO),
    (
        Refusal.NOTHING_GAINED,
        MARKET | {"game.market": True},
        [],
        Trade(city=A, give="wood", receive="iron", amount=1),
    ),
]
# These need time to pass, and are in the tests of alliances.
LATER = {Refusal.NOT_A_PLAYER, Refusal.INVITER_OUT}
