"""All that a player is told before an order: the news, their position and their choices."""

from functools import partial

from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.world import World
from fiefdom.viewer.goals import progress_in_world

from .choices import describe_choices
from .news import describe_news
from .position import describe_position
from .rules import SCORES
from .words import joined


def describe_turn(
    world: World, player: int, before: KnownFacts | None = None, *, queued: bool = False
) -> tuple[str, KnownFacts]:
    """The text, and the knowledge behind it, which is the next call's `before`.

    With `queued`, orders wait for a turn, so the choices are listed between turns too.

    This is the only place where the text touches a world. It asks for the player's knowledge and
    view, for their own score in a drill, and whether their orders would be refused.
    """
    scenario, known, goal = world.scenario, world.knowledge(player), world.scenario.goal
    view = world.view(player) if known.cities and scenario.game.terrain else None
    progress = progress_in_world(world) if goal and goal.seat == player else None
    choices = "You have no turn, and can only wait."
    if player in world.movers or (queued and known.cities):
        choices = describe_choices(scenario, known, partial(world.refusal, player))
    text = joined(
        before and describe_news(before, known),
        describe_position(scenario, known, view),
        progress and f"Your score: {progress.score} {SCORES[progress.goal.score]}.",
        not world.over and choices,
        by="\n\n",
    )
    return text, known
