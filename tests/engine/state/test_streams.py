"""A setting leaves alone what the seed draws for the rest of a game."""

import pytest

from fiefdom import World, make_agent

STOPPING = {"steps": {"min": 5, "max": 50}}


def start_of(scenario, seed, overrides=None):
    world = World(scenario, seed, overrides=overrides)
    terrain = world.knowledge(0).terrain
    return {(city.owner, city.nation, city.place) for city in world.cities()}, terrain


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "overrides"),
    [
        ("skirmish", {"inactivity": STOPPING | {"chance": 0}}),
        ("skirmish", {"inactivity": STOPPING | {"chance": 0.5}}),
        ("highlands", {"inactivity": STOPPING}),
        ("frontier", {"inactivity": STOPPING}),
        ("frontier", {"frontier.expiry_steps": None}),
        ("skirmish", {"game.spawning.per_block": 0}),
        ("skirmish", {"starting_cities.home": {"seat": 3, "stock": {"wood": 5}}}),
        ("highlands", {"starting_cities.home": {"seat": 1, "troops": {"spearman": 5}}}),
    ],
)
def test_a_setting_changes_no_start(scenario, overrides):
    for seed in range(5):
        assert start_of(scenario, seed, overrides) == start_of(scenario, seed)


def test_inactivity_that_never_strikes_changes_nothing_in_a_game():
    def journal(overrides):
        world, bot = World("skirmish", 3, overrides=overrides, journal=True), make_agent("random")
        for _ in range(70):
            world.step({player: bot.choose(world, player) for player in world.movers})
        return world.journal

    assert journal({"inactivity": STOPPING | {"chance": 0}}) == journal(None)


def test_those_who_stop_at_one_chance_also_stop_at_a_higher():
    def stopping(chance):
        world = World("realm", 0, overrides={"inactivity": STOPPING | {"chance": chance}})
        world.advance(51 * 60)
        return {one.player for one in world.standings()[:64] if one.inactive}

    few, many = stopping(0.25), stopping(0.75)
    assert few < many
    assert (len(few), len(many)) == pytest.approx((16, 48), abs=10)
