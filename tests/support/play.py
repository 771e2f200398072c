"""Random play that reaches every rule: it draws a verb, and then one of its legal actions."""

import random
from collections import defaultdict

import numpy as np

from fiefdom import World

ROUNDS = 160
_WEIGHTS = defaultdict(lambda: 2.0, wait=0.1, downgrade=0.3, recall=0.5, train=5.0, attack=4.0)
_WEIGHTS.update(leave=0.2, say=0.5, invite=0.5, ship=0.7, trade=0.5)


def random_action(names, mask, dice):
    by_verb = defaultdict(list)
    for action in np.flatnonzero(mask).tolist():
        by_verb[names[action].partition(":")[0]].append(action)
    (verb,) = dice.choices(list(by_verb), [_WEIGHTS[verb] for verb in by_verb])
    return dice.choice(by_verb[verb])


def random_actions(world, dice):
    names = world.action_names
    return {mover: random_action(names, world.action_mask(mover), dice) for mover in world.movers}


def moments(scenario, seed, every):
    """Play a game at random, and yield its world every so many turns and after the last."""
    world, dice = World(scenario, seed, journal=True), random.Random(seed)
    for played in range(1, ROUNDS + 1):
        for _ in range(scenario.players if scenario.turns == "sequential" else 1):
            if not world.over:
                world.step(random_actions(world, dice))
        if played % every == 0 or played == ROUNDS or world.over:
            yield world
        if world.over:
            return


def played_out(scenario, seed):
    """The world after a spell of random play."""
    return next(moments(scenario, seed, ROUNDS))


def team_of(world, player):
    """The player and their allies."""
    return next((side for side in world.alliances() if player in side), (player,))


def living(world):
    return [standing.player for standing in world.standings() if standing.cities]
