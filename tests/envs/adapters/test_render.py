"""The text picture of a game."""

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv
from fiefdom.viewer.text import MAX_LINES, MAX_TILES, render_text


def marks(text):
    """What the map shows, by place."""
    rows = [row.split() for row in text.split("\n\n")[1].splitlines()]
    return {(x, y): m for y, row in enumerate(rows) for x, m in enumerate(row) if m != "."}


def test_a_players_picture_shows_no_rivals_stock_troops_or_marches(brawl):
    quiet, busy = fiefdom.World(brawl, 0), fiefdom.World(brawl, 0)
    for world in (quiet, busy):
        world.step()
    busy.order(1, fiefdom.orders.Train(city=busy.view(1).city.place, unit="soldier", count=2))
    for world in (quiet, busy):
        world.step()
    source, target = busy.view(1).city.place, busy.view(2).city.place
    busy.order(1, fiefdom.orders.Attack(city=source, target=target, troops={"soldier": 1}))
    assert render_text(busy, 0) == render_text(quiet, 0)
    assert f"attack from {source} on {target}" in render_text(busy, 2)
    assert "soldier" not in render_text(busy, 2)
    for knows_it in (1, None):
        assert f"attack from {source} to {target}: 1 soldier" in render_text(busy, knows_it)


def test_a_learner_sees_only_the_nearest_rival_beyond_sight_and_a_spectator_sees_all(brawl):
    options = {"overrides": {"players": 9, "game.sight": 1}, "render_mode": "ansi"}
    single, everyone = GymEnv(brawl, **options), fiefdom.parallel_env(brawl, **options)
    vector, sb3 = GymVectorEnv(brawl, 2, **options), fiefdom.sb3_vec_env(brawl, 2, **options)
    for env in (single, everyone, vector):
        env.reset(seed=1)
    sb3.seed(1)
    sb3.reset()
    owners = {city.place: str(city.owner) for city in single.world.cities()}
    assert marks(everyone.render()) == owners
    shown = marks(single.render())
    assert len(shown) == 2
    assert str(single.seat) in shown.values()
    assert shown.items() <= owners.items()
    assert single.render() == vector.render()[0] == sb3.render()


def test_a_player_who_is_out_still_has_a_picture(brawl, conquer):
    world = fiefdom.World(brawl, 0)
    while not world.over:
        world.step([conquer(world.observe(0), world.action_mask(0))])
    assert "ended by conquest, as player_1 knows it" in render_text(world, 1)
    assert marks(render_text(world, 1)) == {}


def test_a_large_world_is_cut_to_a_page(brawl):
    text = render_text(fiefdom.World(brawl, 0, overrides={"players": 100, "map_size": 200}))
    assert len(text.split("\n\n")[1].splitlines()) == MAX_TILES
    assert text.endswith(f"... and {100 - MAX_LINES} more\n")
