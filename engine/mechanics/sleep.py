"""Sleep: a bot that waits may say how long it would go on waiting, and is then not asked.

It holds for the current city, until the second that the bot names, which is all that covers income
and recruits. It ends early on any other change to the city, its marches or the attacks on it; to
which tiles are in its slots, who owns them or the reports on them; and on such further news as its
`SleepRequest` asks for. The player knows all of that, so being woken tells a bot nothing. Sleep is
a cache: it is not saved, and a game plays the same without it.
"""

from ..jit.kernels import inlined, kernel
from ..jit.records import copy_record
from ..state.codes import NONE
from ..state.layout import State
from ..state.rows import Player, SleepRequest, Surroundings
from ..state.rules import Rules


@inlined
def wake(world: State, city: int) -> None:
    """End the sleep of a city, of which its owner now knows something new."""
    world.sleeps[city].request.until = 0


@inlined
def note_threat_change(world: State, city: int) -> None:
    """The same, for a change in the attacks on it, which its neighbours may be listening for."""
    wake(world, city)
    world.sleeps[city].alarms += 1


@inlined
def note_raid_change(world: State, city: int) -> None:
    """The same, if it listens for the last attack on its owner."""
    if world.sleeps[city].request.last_raid:
        wake(world, city)


@kernel
def fall_asleep(rules: Rules, world: State, player: Player, request: SleepRequest) -> None:
    """Begin the sleep of the player's current city, whose view has just been built."""
    sleep, near = world.sleeps[player.hand], world.surroundings[player.hand]
    copy_record(sleep.request, request)
    sleep.city_count, sleep.in_band = player.city_count, _is_in_band(player, request)
    sleep.own_alarms = _own_alarms(rules, world, near) if request.own_threats else 0
    for slot in range(rules.rival_slots * request.rival_points):
        sleep.rival_points[slot] = _rival_points(world, near, slot)


@kernel
def is_asleep(rules: Rules, world: State, player: Player, near: Surroundings) -> bool:
    """Whether the player's current city, with these current surroundings, is still asleep."""
    sleep = world.sleeps[player.hand]
    request = sleep.request
    if world.second >= request.until or sleep.in_band != _is_in_band(player, request):
        return False
    if rules.founding_growth and sleep.city_count != player.city_count:  # a price has changed
        return False
    if request.own_threats and sleep.own_alarms != _own_alarms(rules, world, near):
        return False
    for slot in range(rules.rival_slots * request.rival_points):
        if sleep.rival_points[slot] != _rival_points(world, near, slot):
            return False
    return True


@inlined
def _is_in_band(player: Player, request: SleepRequest) -> bool:
    cities = player.city_count
    return request.least_points * cities <= player.points <= request.most_points * cities


@kernel
def _own_alarms(rules: Rules, world: State, near: Surroundings) -> int:
    alarms = 0
    for slot in range(rules.friend_slots):
        if near.own_cities[slot] != NONE:
            alarms += world.sleeps[near.own_cities[slot]].alarms
    return alarms


@kernel
def _rival_points(world: State, near: Surroundings, slot: int) -> int:
    city = world.contacts[near.first_contact + slot].city
    return 0 if city == NONE else world.cities[city].points
