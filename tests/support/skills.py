"""A small script for each of the drills' skills, and play at random."""

import random


def first_legal(view, *actions):
    return next((action for action in actions if action in view.legal_actions), "wait")


class Economist:
    """Keeps the mine rising, with room to save for it."""

    def act_view(self, view):
        levels, cheap = view.city.levels, view.city.levels["mine"] < 8
        full = not cheap and levels["vault"] < 2
        return first_legal(view, "upgrade:vault" if full else "upgrade:mine")


class Raider:
    """Scouts each city in turn, and sends its riders to the richest that has no guard."""

    def act_view(self, view):
        slots = list(enumerate(view.rivals))
        unseen = [slot for slot, city in slots if not city.intel and not city.attacks_under_way]
        safe = [(slot, city.intel) for slot, city in slots if city.intel and not city.intel.troops]
        safe.sort(key=lambda pair: -pair[1].stock["gold"])
        scouting = [f"attack:rival{slot}:scouts" for slot in unseen]
        return first_legal(view, *scouting, *(f"attack:rival{slot}:assault" for slot, _ in safe))


class Defender:
    def act_view(self, view):
        walling = view.city.levels["wall"] < 2 and not view.city.build_queue
        return first_legal(view, "upgrade:wall" if walling else "train:spearman:half")


class Conqueror:
    """Trains lords, and sends each with the army against the nearest rival."""

    def act_view(self, view):
        return first_legal(view, "recall:support0", "attack:rival0:conquest", "train:lord:1")


class Chance:
    """Each legal action is as likely as another."""

    def reset(self, seed):
        self.dice = random.Random(seed)

    def act(self, observation, action_mask):
        return self.dice.choice(action_mask.nonzero()[0].tolist())


SKILLS = {
    "drill-economy": Economist,
    "drill-raid": Raider,
    "drill-defend": Defender,
    "drill-conquer": Conqueror,
}
