"""Elimination, the ways that a game ends, and the ranking.

A team is out when none of its players has a city or has yet to join. Teams rank by order of
elimination, then by whether a player reached the milestone that ended the game, then by their total
points. A player's outcome is (players beaten - players lost to) / (players outside the smallest
team): it lies in [-1, 1], sums to zero, and is shared between equals. A game with a goal that ends
with both its players alive goes by the goal instead: the outcome of its seat is the lead over par.
"""

from ...jit.calls import call_at
from ...jit.kernels import kernel
from ...state.codes import NONE, Ending, Happening
from ...state.journal import note
from ...state.layout import State
from ...state.rows import Player
from ...state.rules import NEVER, Rules
from .goals import lead_over_par

OUT = -1  # the standing of a team that is out


@kernel
def judge(rules: Rules, world: State) -> None:
    """Put out the teams that have no city, and end the game if a rule says so."""
    world.needs_judging = False
    already_out, ending, teams = rules.players - world.players_alive, Ending.NOT_YET, 0
    wonders = _take_standings(rules, world)
    world.players_alive = 0
    for seat in range(rules.players):
        player = world.players[seat]
        if world.seats[seat].standing != OUT:
            world.players_alive += 1
            teams += player.team == seat
            if _milestone(rules, player) != Ending.NOT_YET:
                ending = _milestone(rules, player)
    for seat in range(rules.players):
        player = world.players[seat]
        if world.seats[seat].standing == OUT and player.rank == 0:
            _place(rules, player, world.players_alive, already_out)
            player.out_second = world.second
            note(world, Happening.ELIMINATED, seat, NONE).amount = player.rank
            if rules.politics.alliance_size:
                call_at(rules.politics.hooks.part_ways, (rules, world, seat))
    if teams == 1 and rules.players > 1 and rules.end_by_conquest:
        ending = Ending.CONQUEST
    elif wonders:
        ending = Ending.WONDER
    elif rules.players - world.players_alive >= rules.end_players_out and ending == Ending.NOT_YET:
        ending = Ending.PLAYERS_OUT
    if ending != Ending.NOT_YET:
        end_game(rules, world, ending)


@kernel
def end_game(rules: Rules, world: State, ending: int) -> None:
    world.ending = note(world, Happening.ENDED, NONE, NONE).subject = ending
    if rules.goal.seat != NONE and world.players_alive == 2 and ending != Ending.WONDER:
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
    _take_standings(rules, world)
    for seat in range(rules.players):
        standing, better, worse = world.seats[seat].standing, 0, 0
        if standing != OUT:
            for other in range(rules.players):
                better += world.seats[other].standing > standing
                worse += world.seats[other].standing < standing
            _place(rules, world.players[seat], better, worse)


@kernel
def _take_standings(rules: Rules, world: State) -> int:
    """Give each seat its team's standing, in which more is better. Count the finished wonders."""
    first = 0
    while first < rules.players:
        end, points, alive, reached = first + world.players[first].team_size, 0, False, False
        for seat in range(first, end):
            player = world.players[seat]
            points += player.points
            alive |= player.city_count > 0 or seat >= world.joined
            reached |= _milestone(rules, player) != Ending.NOT_YET
        for seat in range(first, end):
            world.seats[seat].standing = points + NEVER * reached if alive else OUT
        first = end
    if rules.politics.wonder == NONE:
        return 0
    return call_at(rules.politics.hooks.rank_by_wonders, (rules, world))


@kernel
def _milestone(rules: Rules, player: Player) -> Ending:
    if player.points >= rules.end_points:
        return Ending.POINTS
    if player.counters.cities_captured + player.counters.cities_founded >= rules.end_cities_gained:
        return Ending.CITIES_GAINED
    return Ending.NOT_YET


@kernel
def _place(rules: Rules, player: Player, better: int, worse: int) -> None:
    player.rank = better + 1
    player.outcome = (worse - better) / max(1, rules.players - rules.smallest_team)
