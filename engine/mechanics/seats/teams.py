"""Allies share their sight, and cannot attack each other. Teammates share their outcome too.

A team is an alliance that is fixed from the start, and its seats are in a row. A player who is
alone is a team and an alliance of one. An alliance goes by its first seat, and from there
`next_ally` leads through the others in order.
"""

from ...jit.kernels import inlined, kernel
from ...state.codes import NONE
from ...state.layout import State
from ...state.rows import Player
from ...state.rules import Rules


@kernel
def form_teams(rules: Rules, world: State) -> None:
    world.players[NONE].team, first = NONE, 0
    for team in range(rules.team_count or rules.players):
        size = int(rules.team_sizes[team]) if rules.team_count else 1
        for seat in range(first, first + size):
            player = world.players[seat]
            player.team, player.team_size, player.alliance = first, size, first
        first += size
    link_allies(rules, world)


@kernel
def link_allies(rules: Rules, world: State) -> None:
    """Work out `next_ally` for all. Unless alliances can change, each is a team."""
    world.players[NONE].alliance = NONE
    for seat in range(rules.players):
        player = world.players[seat]
        player.alliance = player.alliance if rules.politics.alliance_size else player.team
        player.next_ally = NONE
    for seat in range(rules.players - 1, -1, -1):
        player, first = world.players[seat], world.players[world.players[seat].alliance]
        if player.alliance != seat:
            player.next_ally, first.next_ally = first.next_ally, seat


@inlined
def is_friend(world: State, player: Player, seat: int) -> bool:
    """Whether `seat`, which may be NONE, is the player's own or an ally's."""
    return world.players[seat].alliance == player.alliance


@kernel
def move_borders(world: State, player: Player) -> None:
    """What the player and their allies see has changed."""
    seat = player.alliance
    while seat != NONE:
        world.players[seat].borders_revision = world.revision
        seat = world.players[seat].next_ally
