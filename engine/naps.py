"""Naps: a bot that waits may say how long it would go on waiting, and is then not asked.

A nap is for the city in hand. It lasts until the second that the bot names, which is all that
covers income and recruits. It ends early on any other change to the city, its marches or the
attacks on it; to which tiles are in its slots, who owns them or the reports on them; and on such
further news as its `Wish` asks for. The player knows all of that, so being woken tells a bot
nothing. Naps are a cache: they are not saved, and a game plays the same without them.
"""

from fiefdom.engine.codes import NONE
from fiefdom.engine.kernels import inlined, kernel
from fiefdom.engine.layout import State
from fiefdom.engine.records import copy_record
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import Player, Surroundings, Wish


@inlined
def rouse(world: State, city: int) -> None:
    """End the nap of a city, of which its owner now knows something new."""
    world.naps[city].wish.until = 0


@inlined
def sound_alarm(world: State, city: int) -> None:
    """The same, for a change in the attacks on it, which its neighbours may be listening for."""
    rouse(world, city)
    world.naps[city].alarms += 1


@kernel
def lie_down(rules: Rules, world: State, player: Player, wish: Wish) -> None:
    """Begin a nap for the player's city in hand, whose view has just been built."""
    nap, near = world.naps[player.hand], world.surroundings[player.hand]
    copy_record(nap.wish, wish)
    nap.city_count, nap.in_band = player.city_count, _is_in_band(player, wish)
    nap.last_raid, nap.own_alarms = near.last_raid, _own_alarms(rules, world, near)
    for slot in range(rules.rival_slots * wish.rival_points):
        nap.rival_points[slot] = _rival_points(world, near, slot)


@kernel
def sleeps_on(rules: Rules, world: State, player: Player, near: Surroundings) -> bool:
    """Whether the player's city in hand, with these current surroundings, is still napping."""
    nap = world.naps[player.hand]
    wish = nap.wish
    if world.second >= wish.until or nap.in_band != _is_in_band(player, wish):
        return False
    if rules.founding_growth and nap.city_count != player.city_count:  # a price has changed
        return False
    if wish.last_raid and nap.last_raid != near.last_raid:
        return False
    if wish.own_threats and nap.own_alarms != _own_alarms(rules, world, near):
        return False
    for slot in range(rules.rival_slots * wish.rival_points):
        if nap.rival_points[slot] != _rival_points(world, near, slot):
            return False
    return True


@inlined
def _is_in_band(player: Player, wish: Wish) -> bool:
    cities = player.city_count
    return wish.least_points * cities <= player.points <= wish.most_points * cities


@kernel
def _own_alarms(rules: Rules, world: State, near: Surroundings) -> int:
    alarms = 0
    for slot in range(rules.friend_slots):
        if near.own_cities[slot] != NONE:
            alarms += world.naps[near.own_cities[slot]].alarms
    return alarms


@kernel
def _rival_points(world: State, near: Surroundings, slot: int) -> int:
    city = world.contacts[near.first_contact + slot].city
    return 0 if city == NONE else world.cities[city].points
