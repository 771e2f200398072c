"""Who has joined a sampled game, who is still in it, and who is to move.

The player knows how many are alive, but not who. So every team begins as out, and is revived
when one of its cities is raised. Nobody is taken to have stopped playing.
"""

from ...jit.kernels import kernel
from ...jit.records import Array
from ...mechanics.seats.teams import form_teams, is_friend
from ...mechanics.seats.turns import deal_turns
from ...state.chance import draw
from ...state.codes import NONE, Alarm
from ...state.layout import State
from ...state.rules import NEVER, Rules
from ...state.timers import set_timer
from ..political_values import LeagueRow
from .information_set import Facts


@kernel
def sample_seats(rules: Rules, world: State, facts: Facts, nations: Array[int]) -> None:
    """`nations` holds those that the scenario fixes, or NONE."""
    form_teams(rules, world)
    for seat in range(rules.players):
        player = world.players[seat]
        player.hand = player.first_threat = player.joined_second = player.out_second = NONE
        player.inactive_second, player.rank = NEVER, facts.players_alive + 1
        player.nation = draw(world, rules.nation_count) if nations[seat] == NONE else nations[seat]
    revive(world, facts.seat)
    _await_joiners(rules, world, facts)


@kernel
def _await_joiners(rules: Rules, world: State, facts: Facts) -> None:
    """Those have joined whom the schedule has let in, and all before a seat that is known of."""
    period = rules.attendance.period_seconds
    waves = world.second // period if period else 0
    scheduled = rules.attendance.at_start + waves * rules.attendance.at_once
    world.joined = min(rules.players, max(scheduled, facts.last_seat_known + 1))
    if rules.players - world.joined >= facts.players_alive:  # the map has had no free tile for them
        world.joined = rules.players
    if rules.frontier.zone_radius:  # where it would grow is unknown, so it has grown and closed
        world.joined, world.spiral.begun = rules.players, True
    for seat in range(world.joined, rules.players):
        revive(world, seat)
    if period and world.joined < rules.players:
        set_timer(world, (waves + 1) * period, Alarm.JOINING, NONE)


@kernel
def revive(world: State, seat: int) -> None:
    player = world.players[seat]
    if player.rank:
        world.players_alive += player.team_size
        for member in range(player.team, player.team + player.team_size):
            world.players[member].rank = 0


@kernel
def seat_owner(world: State, owner: int, nation: int) -> None:
    """Let a seat be in the game, before it is given a city of `nation`."""
    if world.players[owner].city_count == 0:
        world.players[owner].nation, world.players[owner].joined_second = nation, 0
        revive(world, owner)


@kernel
def may_revive(world: State, facts: Facts, seat: int) -> bool:
    """Whether `seat` is out, though there are more players alive than have been accounted for."""
    player = world.players[seat]
    return player.rank > 0 and world.players_alive + player.team_size <= facts.players_alive


@kernel
def has_table(facts: Facts, league: Array[LeagueRow]) -> bool:
    """Whether the league table says how many cities and points each player has."""
    return len(league) > 0 and league[facts.seat].cities > 0


@kernel
def draw_rival(world: State, facts: Facts, league: Array[LeagueRow], likely: int) -> int:
    """`likely` if that is a rival who may be alive. Or else one not met yet, or else any."""
    chosen, best, first = NONE, 0, draw(world, world.joined)
    for offset in range(world.joined):
        seat = (first + offset) % world.joined
        fit = 2 if may_revive(world, facts, seat) else int(world.players[seat].rank == 0)
        if has_table(facts, league):
            fit = int(world.players[seat].city_count < league[seat].cities)
        if seat == likely:
            fit *= 3
        elif len(league) and league[seat].public.protected_second > world.second:
            fit = 0  # they have no part in any war
        if fit > best and not is_friend(world, facts.player, seat):
            chosen, best = seat, fit
    return chosen


@kernel
def retire_the_rest(rules: Rules, world: State) -> None:
    """Those who were not revived share the last place."""
    for seat in range(rules.players):
        player = world.players[seat]
        if player.rank:
            player.out_second = world.second
            player.outcome = -world.players_alive / (rules.players - rules.smallest_team)
    world.needs_judging = False


@kernel
def resume_turns(rules: Rules, world: State, facts: Facts) -> None:
    """The player has the turns that they really have. If that is none, someone else is to move."""
    left = facts.player.turns_left
    world.rounds_played, world.step_rounds = facts.rounds_played, facts.step_rounds
    deal_turns(rules, world, facts.seat + (left == 0) if rules.sequential else 0)
    if world.mover_count == 0:
        deal_turns(rules, world, 0)
    played = 0 if rules.sequential else world.players[facts.seat].turns_left - left
    movers, world.mover_count = world.mover_count, 0
    for index in range(movers):
        seat = world.movers[index]
        player = world.players[seat]
        rest = max(int(left == 0), player.turns_left - played)  # after as many rounds as the player
        player.turns_left = left if seat == facts.seat else rest
        if player.turns_left:
            world.movers[world.mover_count] = seat
            world.mover_count += 1
