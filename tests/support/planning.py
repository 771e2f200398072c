"""`planner` in seat 0 of a world that a test sets up, with its workings laid open."""

import fiefdom
from fiefdom.agents.bots.planner.bot import PlannerBot
from fiefdom.agents.bots.planner.influence import InfluenceMap, remember_view
from fiefdom.agents.bots.planner.settings import PlannerParameters
from fiefdom.agents.bots.planner.strategy import new_goals, set_goals
from fiefdom.agents.bots.veteran.estimates import assess_city, new_outlook
from fiefdom.engine.game.view_values import look
from fiefdom.engine.jit.records import table
from fiefdom.engine.round.controllers import Controller

GROWN = {"hall": 4, "mine": 12, "vault": 8, "farm": 10, "barracks": 5}


def staged(*cities, scenario="duel", seed=0, overrides=None):
    """A world with these starting cities. Each is a seat, and then a starting city's other keys."""
    starts = {f"city{index}": {"seat": seat} | keys for index, (seat, keys) in enumerate(cities)}
    return fiefdom.World(scenario, seed, overrides={"starting_cities": starts} | (overrides or {}))


class Seated:
    """It keeps its memory from one question to the next."""

    def __init__(self, world, seat=0, **parameters):
        self.world, self.seat = world, seat
        self.book = world.location[0].book
        self.routine, settings = PlannerBot(PlannerParameters(**parameters)).routine(self.book)
        self.rules, self.settings = self.book.rules, settings[0]
        self.memory, self.controller = (
            table(InfluenceMap, 1, sizes=self.book.sizes),
            table(Controller, 1),
        )
        self.controller["memory"] = self.memory.ctypes.data

    def view(self, world=None):
        return look(*(world or self.world).location, self.seat)[0][0]

    def choice(self, world=None):
        action = self.routine(self.rules, self.view(world), self.controller[0], self.settings)
        return self.book.action_names[action]

    def play(self, steps):
        """Its choices in the next steps, in which the others wait."""
        choices = []
        while len(choices) < steps and not self.world.over:
            choices.append(self.choice())
            self.world.step(dict.fromkeys(self.world.movers, "wait") | {self.seat: choices[-1]})
        return choices

    def goals(self):
        view, outlook, goals = self.view(), new_outlook(self.rules), new_goals(self.rules)
        assess_city(self.rules, view, self.settings.veteran, 0, outlook)
        remember_view(self.rules, view, self.settings, self.memory[0], 0.0)
        set_goals(self.rules, view, self.settings, self.memory[0], outlook, goals)
        return goals
