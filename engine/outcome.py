"""Elimination, the ways that a game ends, and the ranking.

Players rank by order of elimination, then by whether they reached the milestone that ended the
game, then by points. A player's outcome is (players beaten - players lost to) / (players - 1): it
lies in [-1, 1], sums to zero, and is shared between equals. A game with a goal that ends with both
its players alive goes by the goal instead: the outcome of its seat is the lead over par.
"""

from fiefdom.engine.codes import NONE, Ending, Happening
from fiefdom.engine.goals import lead_over_par
from fiefdom.engine.journal import note
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.rules import NEVER, Rules
from fiefdom.engine.state import Player


@kernel
def judge(rules: Rules, world: State) -> None:
    """Put out the players who have no city, and end the game if a rule says so."""
    world.needs_judging = False
    already_out, ending = rules.players - world.players_alive, Ending.NOT_YET
    for seat in range(rules.players):
        player = world.players[seat]
        if player.city_count == 0 and player.rank == 0:
            world.players_alive -= 1
        elif _milestone(rules, player) != Ending.NOT_YET and player.rank == 0:
            ending = _milestone(rules, player)
    for seat in range(rules.players):
        player = world.players[seat]
        if player.city_count == 0 and player.rank == 0:
            _place(rules, player, world.players_alive, already_out)
            player.out_second = world.second
            note(world, Happening.ELIMINATED, seat, NONE).amount = player.rank
    if world.players_alive == 1 and rules.players > 1:
        ending = Ending.CONQUEST
    elif rules.players - world.players_alive >= rules.end_players_out and ending == Ending.NOT_YET:
        ending = Ending.PLAYERS_OUT
    if ending != Ending.NOT_YET:
        end_game(rules, world, ending)


@kernel
def end_game(rules: Rules, world: State, ending: int) -> None:
    world.ending = note(world, Happening.ENDED, NONE, NONE).subject = ending
    if rules.goal.seat != NONE and world.players_alive == 2:
        _place_by_goal(rules, world)
    else:
        _place_the_living(rules, world)


@kernel
def _place_by_goal(rules: Rules, world: State) -> None:
    lead = lead_over_par(rules, world.players[rules.goal.seat])
    for seat in range(rules.players):
        player = world.players[seat]
        player.outcome = lead if seat == rules.goal.seat else 0.0 - lead
        player.rank = 2 if player.outcome < 0 else 1


@kernel
def _place_the_living(rules: Rules, world: State) -> None:
    for seat in range(rules.players):
        player = world.players[seat]
        if player.city_count:
            standing, better, worse = _standing(rules, player), 0, 0
            for other in range(rules.players):
                better += _standing(rules, world.players[other]) > standing
                worse += _standing(rules, world.players[other]) < standing
            _place(rules, player, better, worse)


@kernel
def _milestone(rules: Rules, player: Player) -> Ending:
    if player.points >= rules.end_points:
        return Ending.POINTS
    if player.counters.cities_captured + player.counters.cities_founded >= rules.end_cities_gained:
        return Ending.CITIES_GAINED
    return Ending.NOT_YET


@kernel
def _standing(rules: Rules, player: Player) -> int:
    if player.city_count == 0:
        return -1
    return player.points + (NEVER if _milestone(rules, player) != Ending.NOT_YET else 0)


@kernel
def _place(rules: Rules, player: Player, better: int, worse: int) -> None:
    player.rank = better + 1
    player.outcome = (worse - better) / max(1, rules.players - 1)
