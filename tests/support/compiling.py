"""Most of the first compile. Entries that share kernels compile faster in one process."""

import fiefdom
from fiefdom.agents.seating import Seating
from fiefdom.agents.shipped import SHIPPED


def compile_for(scenario):
    """The engine and the bots, in the scenario's size class."""
    world = fiefdom.World(scenario, 0)
    world.step()
    city = world.view(0).city
    world.refusal(0, fiefdom.orders.Upgrade(city=city.place, building=min(city.levels)))
    world.advance(1)
    world.knowledge(0).imagine(0)
    Seating(world.location[0], [fiefdom.make_agent(name) for name in SHIPPED])
