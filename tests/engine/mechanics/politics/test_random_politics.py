"""Over random games with politics: the books balance, and nothing hidden gets out."""

import random

import pytest
from support import invariants
from support.games import over_random_games
from support.lands import all_places
from support.play import living, moments
from support.scramble import scramble

from fiefdom import World
from fiefdom.orders import Accept, Attack, Invite, Say, Ship

pytestmark = pytest.mark.slow


def political_games(count, **choices):
    return over_random_games(count, always=["politics"], **choices)


@political_games(14)
def test_every_invariant_holds_all_through_random_play(scenario, seed):
    for world in moments(scenario, seed, every=20):
        for invariant in invariants.OF_ANY_WORLD:
            invariant(world)
    for invariant in invariants.WITH_A_JOURNAL:
        invariant(world)
    invariants.cargo_is_on_its_way_or_was_unloaded_or_lost(world)
    if world.over:
        invariants.outcomes_sum_to_zero_and_are_shared_within_a_team(world)


def answers(world, player):
    """What the player is shown, and the refusal of each order that names a tile or a player."""
    view, game = world.view(player), world.scenario.game
    home, cargo = view.city.place, {game.resources[0]: 1}
    orders = [Accept(city=home, player=other) for other in range(world.scenario.players)]
    for place in [city.place for city in world.cities()][:12] + all_places(2):
        orders += [Invite(city=home, target=place), Ship(city=home, target=place, cargo=cargo)]
        orders += [Attack(city=home, target=place, troops={"axe": 1})]
        orders += [Say(city=home, word=word, about=place) for word in game.words[:1]]
        orders += [Say(city=home, word=word, to=place) for word in game.words[:1]]
    return orders, [view, world.knowledge(player), world.observe(player).tolist()]


@political_games(12, switches=["hostile", "teams", "joining"])
def test_nothing_is_seen_through_a_former_ally_and_no_order_reveals_a_hidden_city(scenario, seed):
    for world in moments(scenario, seed, every=32):
        parted = [one.player for one in world.journal if one.kind == "parted"]
        player = next((one for one in parted[::-1] if one in living(world)), living(world)[0])
        twin = world.clone()
        scramble(twin, player, seed)
        (orders, shown), known = answers(world, player), world.knowledge(player)
        assert answers(twin, player)[1] == shown
        # It has the cities that the player knows of, and others in other places.
        others = [twin] if world.over else [twin, known.imagine(seed)]
        for other in others:
            for order in orders:
                assert other.refusal(player, order) == world.refusal(player, order), order


@political_games(10, starts=True)
def test_an_imagined_world_agrees_with_all_that_is_known_of_politics(scenario, seed):
    for world in moments(scenario, seed, every=40):
        if not world.over:
            player = random.Random(world.second).choice(living(world))
            sample = world.knowledge(player).imagine(seed)
            assert sample.knowledge(player).politics == world.knowledge(player).politics
            assert sample.action_mask(player).tolist() == world.action_mask(player).tolist()
            invariants.it_is_fit_to_be_loaded(sample)


@political_games(6)
def test_a_saved_world_keeps_its_politics(tmp_path_factory, scenario, seed):
    world, path = next(moments(scenario, seed, every=70)), tmp_path_factory.mktemp("w") / "w.npz"
    world.save(path)
    loaded = World.load(path)
    for one in (world, loaded):
        one.advance(25)
    assert (loaded.digest(), loaded.alliances()) == (world.digest(), world.alliances())
    assert all(loaded.view(player) == world.view(player) for player in living(world))
