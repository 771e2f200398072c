"""Large worlds with one bot in every seat, played and timed a step at a time."""

import time
from typing import Any, NamedTuple

import numpy as np

import fiefdom
from fiefdom.agents.seating import Seating


class Timing(NamedTuple):
    """Of one step, in which every city has a decision."""

    cities: int
    seconds: float


class Crowd:
    def __init__(self, world: fiefdom.World, bot: Any = "rule", restart: bool = False) -> None:
        """In the release it works only with `restart`, which begins the game again."""
        self.world, self.timings = world, list[Timing]()
        self._seating = Seating(world.location[0], [fiefdom.make_agent(bot)])
        if restart:
            self._seating.start([0], [world.seed], [[0] * world.scenario.players])
        else:
            self._seating.fill(0, [0] * world.scenario.players)

    def play(self, steps: int) -> None:
        """The time includes the views, carrying the orders out, and the clock with its battles."""
        world = self.world
        for _ in range(steps):
            if world.over:
                return
            cities = int(world.location[0].table("players")["city_count"][0, :-1].sum())
            until, began = world.second + world.scenario.step_seconds, time.perf_counter()
            self._seating.play_out(until)
            self.timings.append(Timing(cities, time.perf_counter() - began))


def empires(scenario: str, players: int, cities: int, block: int, seed: int = 0) -> fiefdom.World:
    """A world in which each player has this many `cities`, scattered over a block of their own.

    Founding is free, but no action offers it, so bots leave the number as it is.
    """
    free = dict.fromkeys(fiefdom.load_scenario(scenario).game.resources, 1)
    overrides = {
        "players": players,
        "map_size": block * (int(players**0.5) + 2),
        "placement": {"kind": "rings", "block_size": block, "cities_per_block": 1},
        "cities_per_step": "all",
        "slots.sites": 0,
        "game.founding": {
            "cost": free,
            "per_tile": 0,
            "growth": 0,
            "stock": dict.fromkeys(free, 0),
        },
    }
    world, random = fiefdom.World(scenario, seed, overrides=overrides), np.random.default_rng(seed)
    for city in world.cities():
        corner, wanted = np.array(city.place) // block * block, cities - 1
        while wanted and city.owner is not None:
            target = tuple((corner + random.integers(block, size=2)).tolist())
            order = fiefdom.orders.Found(city=city.place, target=target)
            if not world.refusal(city.owner, order):
                world.order(city.owner, order)
                wanted -= 1
    return world
