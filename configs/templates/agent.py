"""A bot to start from. It builds at random, and raids once it has troops to spare.

fiefdom check FILE                       does it work?
fiefdom match FILE random --journal      what did it do?
fiefdom evaluate FILE --against random   how strong is it?
fiefdom evaluate FILE:raid_with=40       any argument of __init__ can be set like this
"""

import random

from fiefdom import Task, View


class MyBot:
    """One instance plays one seat for one game, so it may remember whatever it likes."""

    def __init__(self, raid_with: int = 20) -> None:
        self.raid_with = raid_with

    def setup(self, task: Task) -> None:
        """Optional. `task` has the rules and the names of all actions and features."""
        self.attackers = [name for name, unit in task.game.units.items() if unit.role == "attacker"]

    def reset(self, seed: int) -> None:
        """Optional. Draw random numbers from this seed, and games can be played again exactly."""
        self.random = random.Random(seed)

    def act_view(self, view: View) -> str:
        """Return one of `view.legal_actions`, for the current city: `view.city`.

        For arrays in place of names, write `act(self, observation, action_mask)` instead.
        """
        preferences = ["found:"]
        if sum(view.city.garrison.get(unit, 0) for unit in self.attackers) >= self.raid_with:
            preferences.append("attack:rival0:")  # aims at view.rivals[0]
        if not view.city.build_queue:
            preferences.append("upgrade:")
        elif not view.city.training_queue:
            preferences += [f"train:{unit}:" for unit in self.attackers]

        for prefix in preferences:
            choices = [action for action in view.legal_actions if action.startswith(prefix)]
            if choices:
                return self.random.choice(choices)
        return "wait"  # always legal
