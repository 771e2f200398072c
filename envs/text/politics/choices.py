"""The choices that are the player's, and no one city's: alliances and words."""

from collections.abc import Callable, Iterator
from itertools import filterfalse, islice

from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.actions.verbs import Accept, Invite, Leave, Order, Say
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.values import KnownCity
from fiefdom.engine.state.codes import Refusal

from ..syntax import write_order
from ..words import REMARK, distance, players
from .position import MAX_LISTED


def diplomatic_choices(
    scenario: Scenario, known: KnownFacts, check: Callable[[Order], Refusal]
) -> Iterator[str]:
    """Each invitation that can be accepted, and an example of each other order that is allowed."""
    if not (politics := known.politics) or not known.cities:
        return
    game, here = scenario.game, known.cities[0].place

    def nearness(city: KnownCity) -> float:
        return min(distance(scenario, own.place, city.place) for own in known.cities)

    def offer(remark: str, *orders: Order) -> Iterator[str]:
        """The first of these that is allowed."""
        for order in islice(filterfalse(check, orders), 1):
            yield write_order(order, with_city=False) + REMARK + remark

    rivals = [city.place for city in sorted(known.rivals, key=nearness)[:MAX_LISTED]]
    if game.alliances:
        for seat in politics.invitations[:MAX_LISTED]:
            members = players([seat, *politics.league[seat].allies])
            yield from offer(f"ally with {members}", Accept(city=here, player=seat))
        invitations = (Invite(city=here, target=place) for place in rivals)
        yield from offer("or another rival's city", *invitations)
        yield from offer(f"after {game.alliances.notice_seconds} s of notice", Leave(city=here))
    if game.words:
        words = (Say(city=here, word=game.words[0], to=place) for place in rivals)
        yield from offer("or another word, or another city", *words)
        yield from offer("or another word, or about a city", Say(city=here, word=game.words[0]))
