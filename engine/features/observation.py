"""All that a learner is given about one seat: features, mask and status."""

from ..actions.dispatch import WAIT, write_mask
from ..jit.feature_writer import FeatureWriter
from ..jit.kernels import kernel
from ..jit.records import Array, Record, clear
from ..mechanics.cities import settle
from ..mechanics.seats.goals import lead_over_par
from ..state.codes import NONE
from ..state.layout import State
from ..state.rules import Rules
from ..view.aims import take_aim
from ..view.sightings import read_targets
from ..view.survey import look_around
from .vector import write_clock, write_features


class Status(Record):
    """How a seat stands, as far as its player may know."""

    active: bool  # its next action counts
    finished: bool  # it is out, or the game is over
    outcome: float
    illegal_actions: int
    points: int
    troop_population: int
    rival_points: int  # of the cities in its rival slots
    has_goal: bool
    lead_over_par: float


@kernel
def observe(
    rules: Rules,
    world: State,
    seat: int,
    out: FeatureWriter,
    mask: Array[int],
    status: Status,
) -> None:
    """A player who is out sees only the clock. One who is not to move may only wait."""
    player = world.players[seat]
    clear(status)
    clear(out)
    status.active, status.finished = player.turns_left > 0, player.rank > 0
    status.outcome, status.illegal_actions = player.outcome, world.seats[seat].illegal_actions
    if seat == rules.goal.seat:
        status.has_goal, status.lead_over_par = True, lead_over_par(rules, player)
    clear(mask)
    mask[WAIT] = True
    if not player.city_count:
        write_clock(rules, world, out)
        return
    city, near = world.cities[player.hand], look_around(rules, world, player.hand)
    settle(rules, world, city)
    status.points, status.troop_population = player.points, player.troop_population
    if status.active or rules.hostile_slots:
        take_aim(rules, world, city, near.aims, NONE)
    status.rival_points = read_targets(rules, world, near)
    write_features(rules, world, player, out)
    if status.active:
        write_mask(rules, city, near.aims, mask)
