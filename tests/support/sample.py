"""The scene that the sample saved world holds. Run this module to write a sample to a new path."""

import sys

from support.tiny import DEN, A, B, C, attack, found, give, recruit, send, station, tiny_world

from fiefdom.orders import Attack, Train, Upgrade


def busy_world():
    """A world with a colony, an event tile, support, a report, both queues and an attack."""
    world = tiny_world(DEN, seed=7)
    found(world, A, (4, 5))
    station(world, C, B, spear=10)
    attack(world, A, B, scout=2)
    recruit(world, A, axe=40)
    send(world, Attack, A, B, axe=40)
    give(world, Upgrade(city=C, building="mill"))
    give(world, Train(city=C, unit="rider", count=5))
    return world


if __name__ == "__main__":
    busy_world().save(sys.argv[1])
