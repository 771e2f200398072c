"""The two halves of the first compile. Entries that share kernels compile faster in one process."""

import fiefdom
from fiefdom.agents.seating import Seating
from fiefdom.agents.specs import SHIPPED
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.tables.rulebook import rulebook_of


def compile_engine():
    world = fiefdom.World("duel", 0)
    world.step()
    home = world.view(0).city.place
    world.refusal(0, fiefdom.orders.Upgrade(city=home, building="mine"))
    world.advance(1)


def compile_bots():
    worlds = Worlds(rulebook_of(fiefdom.load_scenario("duel")), 1)
    Seating(worlds, [fiefdom.make_agent(name) for name in SHIPPED])
