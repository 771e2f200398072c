"""Nothing that a player cannot know reaches them through the text, or through a refusal."""

import random

import pytest
from support.games import over_random_games
from support.play import living, moments
from support.refusals import LATER, REFUSED
from support.scramble import scramble
from support.tiny import A, B, C, give, recruit, send, tiny_world

from fiefdom.engine.game.values import place
from fiefdom.engine.state.codes import NONE
from fiefdom.envs.text import describe_refusal, describe_turn
from fiefdom.orders import Attack, Found, Refusal, Support, Upgrade

# A case for every reason, as a test there checks.


def aimed_at(world, player, tiles):
    """Each kind of order that names a tile, for each of these."""
    city = world.knowledge(player).cities[0]
    troops = city.garrison or {next(iter(world.scenario.game.units)): 1}
    for tile in tiles:
        yield Attack(city=city.place, target=tile, troops=troops)
        yield Support(city=city.place, target=tile, troops=troops)
        yield Found(city=city.place, target=tile)
        yield Upgrade(city=tile, building="hall")


def told(world, player, orders, before=None):
    text, known = describe_turn(world, player, before)
    refusals = [(order, world.refusal(player, order)) for order in orders]
    words = [describe_refusal(world.scenario, known, *pair) for pair in refusals if pair[1]]
    return text, refusals, words


def told_before_and_after_a_scramble(world, player, orders=(), before=None):
    """Orders are also aimed at every city, with the one that the scramble adds, and a corner."""
    twin = world.clone()
    scramble(twin, player, seed=0)
    assert twin.digest() != world.digest()
    rows = twin.location[0].table("cities")[0, : twin.location[0].open(0).city_rows]
    tiles = [(0, 0), *(place(tile) for tile in rows["tile"] if tile != NONE)]
    orders = [*orders, *aimed_at(world, player, tiles)]
    return told(world, player, orders, before), told(twin, player, orders, before)


@pytest.mark.slow
@over_random_games(2)
def test_scrambling_the_unseen_changes_no_text_and_no_refusal(scenario, seed):
    earlier = None
    for world in moments(scenario, seed, every=80):
        player = random.Random(world.second).choice(living(world))
        before = earlier and earlier.knowledge(player)
        plain, scrambled = told_before_and_after_a_scramble(world, player, before=before)
        assert plain == scrambled
        earlier = world.clone()


@pytest.mark.slow
def test_scrambling_the_unseen_changes_none_of_the_reasons_for_refusing():
    reasons = set()
    for _, overrides, accepted, refused in {case[0]: case for case in REFUSED}.values():
        sight = 5 if overrides.keys() & {"game.alliances", "game.shipments"} else 4  # A to B
        world = tiny_world({"game.sight": sight} | overrides)
        recruit(world, A, axe=2)
        for order in accepted:
            give(world, order)
        plain, scrambled = told_before_and_after_a_scramble(world, 0, [refused])
        assert plain == scrambled
        reasons |= {reason for _, reason in plain[1]}
    assert reasons == set(Refusal) - LATER


def test_an_unseen_city_is_refused_in_the_words_of_an_empty_tile():
    world = tiny_world({"game.sight": 4})
    recruit(world, A, axe=2)
    unseen, empty, seen = (told(world, 0, aimed_at(world, 0, [at]))[2] for at in (B, (9, 8), C))
    assert unseen == empty != seen


def test_the_comparison_notices_a_scramble_of_what_the_player_does_see():
    world = tiny_world({"game.sight": 4})
    recruit(world, C, axe=5)
    send(world, Attack, C, A, axe=5)
    twin, orders = world.clone(), list(aimed_at(world, 0, [C]))
    scramble(twin, 2, seed=0)
    assert all(a != b for a, b in zip(told(world, 0, orders), told(twin, 0, orders), strict=True))
