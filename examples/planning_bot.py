"""A bot that plans: it tries each legal action in a world that it imagines, and takes the best.

python examples/planning_bot.py
fiefdom evaluate examples/planning_bot.py:steps=20 --scenario drill-economy --games 4
"""

import argparse
import random

import fiefdom


class Dreamer:
    """It knows nothing of the game but what it wants: income."""

    def __init__(self, steps: int = 10) -> None:
        self.steps = steps  # how far it looks ahead

    def reset(self, seed: int) -> None:
        self.random = random.Random(seed)

    def act_knowledge(self, knowledge: fiefdom.Knowledge, view: fiefdom.View) -> str:
        world = knowledge.imagine(self.random.randrange(2**32))  # what the fog hides is a guess
        return max(view.legal_actions, key=lambda action: self.value(world, view.player, action))

    def value(self, world: fiefdom.World, player: int, action: str) -> int:
        future = world.clone()
        future.step({player: action})
        fiefdom.roll_out(future, "idle", self.steps)  # any agent can play on, in every seat
        cities = future.knowledge(player).cities
        return sum(sum(city.income.values()) for city in cities)


if __name__ == "__main__":  # a command that names this file imports it
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--steps", type=int, default=120, help="the length of a game")
    arguments = parser.parse_args()

    length = {"ending.steps": arguments.steps}
    for agent in (Dreamer, "rule", "osla"):
        result = fiefdom.evaluate(agent, "drill-economy", games=arguments.games, overrides=length)
        print(f"{result.label}: mean outcome {result.mean_outcome:+.2f}")
