"""Politics in the tiny game, and the moves that set a scene in it."""

from support.tiny import GAME, A, B, C, build, city, give, tiny_world

from fiefdom.orders import Accept, Invite, Leave, Say, Ship, Trade

D = 9, 5  # a fourth player, 4 tiles east of A
FOUR = A, B, C, D
ALLIANCES = {"game.alliances": {"max_size": 3, "invitation_seconds": 100, "notice_seconds": 50}}
WONDER = {
    "game.buildings.wonder": {"max_level": 3, "cost": {"wood": 10}, "seconds": 20},
    "game.wonder": {"tenure_seconds": 200, "rams_per_level": 2},
}
MARKETPLACE = {"game.buildings.market.start_level": 1}
# Two merchants, who carry 100 each and take 10 seconds a tile.
SHIPMENTS = MARKETPLACE | {"game.shipments": {"merchants": 2, "load": 100, "speed": 360}}
MARKET = MARKETPLACE | {"game.market": {"depth": 1000, "fee": 0.1, "recovery_seconds": 100}}
WORDS = {"game.words": ["peace", "help", "strike"]}
NO_INCOME = {"game.buildings.mill.production": dict.fromkeys(GAME["resources"], 1)}


def ally(world, inviter, *others):
    """Between the owners of these cities."""
    for other in others:
        give(world, Invite(city=inviter, target=other))
        give(world, Accept(city=other, player=city(world, inviter).owner))


def desert(world, place):
    """Give notice, and wait until it has run out."""
    give(world, Leave(city=place))
    world.advance(world.scenario.game.alliances.notice_seconds)


def politics(world, player):
    return world.knowledge(player).politics


def political_world():
    """One with something in each table of politics."""
    overrides = ALLIANCES | WONDER | SHIPMENTS | MARKET | WORDS | {"game.protection_seconds": 999}
    world = tiny_world(overrides, homes=FOUR)
    build(world, D, wonder=1)
    ally(world, A, B, D)
    give(world, Leave(city=B))
    give(world, Invite(city=C, target=A))
    give(world, Say(city=A, word="help", about=C))
    give(world, Ship(city=A, target=C, cargo={"wood": 150}))
    give(world, Trade(city=A, give="wood", receive="iron", amount=100))
    return world
