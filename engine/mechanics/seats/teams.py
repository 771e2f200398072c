"""Teams: fixed alliances that share their sight and their outcome, and cannot attack each other.

A team's seats are in a row. In a game without teams, each player is a team of one.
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
            world.players[seat].team, world.players[seat].team_size = first, size
        first += size


@inlined
def is_friend(player: Player, seat: int) -> bool:
    """Whether `seat`, which may be NONE, is the player's own or an ally's."""
    return player.team <= seat < player.team + player.team_size


@kernel
def move_borders(world: State, player: Player) -> None:
    """The player has gained or lost a city, so what their team sees has changed."""
    for seat in range(player.team, player.team + player.team_size):
        world.players[seat].borders_revision = world.revision
