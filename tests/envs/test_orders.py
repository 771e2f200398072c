"""Exact orders and waits that take a turn, from learners and from agents."""

import random

import gymnasium as gym
import numpy as np
import pytest
from support.play import random_actions
from support.recordings import replay_of, transcribed

import fiefdom
from fiefdom import InputError
from fiefdom.orders import OrderRefusedError, Refusal, Train, Upgrade, Wait, parse_order
from fiefdom.viewer.replays.verification import first_difference


def make(scenario, opponents="idle", **options):
    env = gym.make("fiefdom/Custom-v0", scenario=scenario, opponents=opponents, seat=0, **options)
    env.reset(seed=3)
    return env.unwrapped


def home(world, player=0):
    return world.view(player).city.place


def soldiers(world, count, player=0):
    return Train(city=home(world, player), unit="soldier", count=count)


@pytest.mark.parametrize(
    "overrides", [{}, {"cities_per_step": "all"}, {"cities_per_step": 2, "turns": "sequential"}]
)
def test_decoded_actions_play_the_same_game_and_its_replay_keeps_them(brawl, overrides, tmp_path):
    scenario = fiefdom.load_scenario(brawl, overrides)
    acted, ordered, dice = fiefdom.World(scenario, 5), transcribed(scenario, 5), random.Random(0)
    for _ in range(60):
        actions = random_actions(acted, dice)
        ordered.step({seat: ordered.decode(seat, one) or "wait" for seat, one in actions.items()})
        acted.step(actions)
        if acted.over:
            break
    assert ordered.digest() == acted.digest()
    replay_of(ordered).save(tmp_path / "game.replay")
    replay = fiefdom.Replay.load(tmp_path / "game.replay")
    assert len(replay.header.interventions) > 20
    assert replay.cities(replay.header.steps) == acted.cities()
    assert first_difference(replay) is None


class Actor:
    def reset(self, seed):
        self.dice = random.Random(seed)

    def act_knowledge(self, knowledge, view):
        return self.dice.choice(view.legal_actions)


class Decoder(Actor):
    def act_knowledge(self, knowledge, view):
        action = super().act_knowledge(knowledge, view)
        return knowledge.imagine(0).decode(view.player, action) or "wait"


@pytest.mark.slow
def test_an_agent_that_decodes_its_actions_plays_the_same_game(brawl):
    short = fiefdom.load_scenario(brawl, {"ending.steps": 25})
    games = [
        fiefdom.match([one, "random", "random"], short, seed=2, replay=True).replay
        for one in (Actor, Decoder)
    ]
    assert games[0].journal() == games[1].journal()
    assert games[1].header.interventions
    assert first_difference(games[1]) is None


@pytest.mark.parametrize("form", [lambda order: order, Train.to_json, Train.model_dump])
def test_an_order_takes_the_turn_and_need_match_no_action(brawl, form):
    env = make(brawl)
    *_, info = env.step(form(soldiers(env.world, 7)))
    city = env.world.view(0).city
    assert env.world.second == 10
    assert city.garrison["soldier"] + city.training_queue[0].count == 7
    assert info["illegal_actions"] == 0


def test_an_order_may_be_for_a_city_that_is_not_the_current_one(brawl):
    env = make(brawl)
    env.step("found:site0")
    (other,) = env.world.view(0).own
    env.step(Train(city=other.place, unit="soldier", count=1))
    assert {city.place for city in env.world.cities() if city.garrison} == {other.place}


def test_a_refused_order_is_a_counted_wait_also_in_its_replay(brawl, tmp_path):
    env, waited = make(brawl, record=tmp_path), make(brawl)
    *_, info = env.step(soldiers(env.world, 51))  # 1,020 gold
    waited.step("wait")
    assert info["illegal_actions"] == 1
    assert env.world.digest() == waited.world.digest()
    env.close()
    replay = fiefdom.Replay.load(next(tmp_path.glob("*.replay")))
    assert replay.header.players[0].illegal_actions == 1
    assert first_difference(replay) is None


@pytest.mark.parametrize(
    ("order", "on_illegal", "cause"),
    [
        (lambda world: soldiers(world, 51), "raise", "cannot pay"),
        (lambda world: soldiers(world, 1, player=1), "wait", "the player has no city there"),
        (lambda world: Upgrade(city=home(world), building="moat"), "wait", "building 'moat'"),
        (lambda world: Upgrade(city=(99, 0), building="keep"), "wait", "off the map"),
        (lambda world: '{"verb": "wait"}', "wait", "until"),
    ],
)
def test_a_bad_order_is_refused_by_name_and_changes_nothing(brawl, order, on_illegal, cause):
    env = make(brawl, on_illegal=on_illegal)
    before = env.world.digest()
    with pytest.raises(InputError, match=cause):
        env.step(order(env.world))
    assert env.world.digest() == before
    assert env.step("wait")[-1]["illegal_actions"] == 0


def test_one_players_bad_order_stops_a_worlds_round_before_any_is_counted(brawl):
    world = transcribed(brawl, 0)
    with pytest.raises(OrderRefusedError) as caught:
        world.step({0: soldiers(world, 51), 1: soldiers(world, 1, player=2)})
    assert caught.value.reason == Refusal.NOT_YOUR_CITY
    header = replay_of(world).header
    assert (header.turns, header.interventions, header.players[0].illegal_actions) == (0, [], 0)


def test_the_order_of_a_player_who_is_not_to_move_is_ignored(brawl):
    world = fiefdom.World(brawl, 0, overrides={"turns": "sequential"})
    waited = world.clone()
    world.step({1: soldiers(world, 1, player=1)})
    waited.step()
    assert world.digest() == waited.digest()


def test_a_wait_ends_at_its_second_and_leaves_the_game_of_plain_waits(brawl):
    env, waited = make(brawl, "boomer"), make(brawl, "boomer")
    env.step(Wait(until=45))
    for _ in range(5):
        waited.step("wait")
    assert env.world.second == 50
    assert env.world.digest() == waited.world.digest()
    assert env.step(Wait(until=0))[-1]["action_mask"].sum() > 1
    assert env.world.second == 60


def test_a_wait_ends_when_a_batch_is_finished(brawl):
    env = make(brawl)
    env.step(soldiers(env.world, 9))  # 5 seconds each
    env.step(Wait(until=700))
    assert env.world.second == 50


def test_a_wait_ends_when_an_attack_sets_out_and_again_when_it_lands(brawl):
    class Raider:
        def act_view(self, view):
            if view.second == 100:
                target = next(rival.place for rival in view.rivals if rival.owner == 0)
                troops = {"soldier": 1}
                return {
                    "verb": "attack",
                    "city": view.city.place,
                    "target": target,
                    "troops": troops,
                }
            if view.second == 0:
                return "train:soldier:1"
            return Wait(until=100 if view.second < 100 else 10**6)

    env = make(fiefdom.load_scenario(brawl, {"players": 2}), Raider)
    env.step(Wait(until=700))
    (attack,) = env.world.knowledge(0).incoming
    assert env.world.second == 110
    env.step(Wait(until=700))
    assert env.world.second == -(-attack.arrival_second // 10) * 10
    assert len(env.world.knowledge(0).reports) == 1


def test_a_wait_ends_with_the_game_or_at_max_cycles(brawl):
    env = make(brawl, max_cycles=7)
    assert env.step(Wait(until=10**9))[2:4] == (False, True)
    assert env.world.second == 70
    env = make(brawl, reward="outcome")
    env.step("upgrade:keep")
    assert env.step(Wait(until=10**9))[1:4] == (1, True, False)
    assert env.reset()[1]["action_mask"].sum() > 1


def test_an_agent_that_waits_is_not_asked(brawl):
    seconds = []

    class Sleeper:
        def act_view(self, view):
            seconds.append(view.second)
            return Wait(until=view.second + 300)

    env = make(fiefdom.load_scenario(brawl, {"players": 2}), Sleeper)
    for _ in range(2):
        env.step(Wait(until=10**6))
        env.reset()
    assert seconds == [0, 300, 600] * 2


def test_an_agents_order_for_anothers_city_names_the_agent(brawl):
    class Meddler:
        def act_view(self, view):
            return Upgrade(city=view.rivals[0].place, building="keep")

    with pytest.raises(InputError, match=r"agent Meddler: upgrade at .* no city there"):
        fiefdom.match([Meddler, "idle", "idle"], brawl, seed=0)


def test_exact_orders_cannot_be_demonstrated(brawl):
    with pytest.raises(InputError, match="only actions can be imitated"):
        fiefdom.demonstrations(Decoder, brawl, "idle", games=1)


def test_a_wait_is_no_order_for_a_world_to_carry_out_at_once(brawl):
    world, wait = fiefdom.World(brawl, 0), parse_order(Wait(until=50).to_json())
    assert not world.refusal(0, wait)
    with pytest.raises(InputError, match="use step or advance"):
        world.order(0, wait)


@pytest.mark.parametrize("form", ["act", "act_batch", "act_view"])
def test_an_agent_gets_the_planes_that_it_asks_for(brawl, form):
    seen = []

    def act(self, first, second, *_):
        seen.append(second if form == "act_view" else first["map"])
        return [0] if form == "act_batch" else 0

    mapper = type("Mapper", (), {"observation": "map", "map_radius": 3, form: act})
    env = make(fiefdom.load_scenario(brawl, {"players": 2}), mapper)
    planes = env.world.planes(1, radius=3)
    env.step("wait")
    np.testing.assert_array_equal(seen[0], planes[None] if form == "act_batch" else planes)


def test_planes_are_asked_for_on_the_class_with_a_radius_in_range(brawl):
    class Late:
        def __init__(self):
            self.observation = "map"

        def act(self, observation, mask):
            return 0

    with pytest.raises(InputError, match="on the class"):
        make(brawl, Late)
    with pytest.raises(InputError, match="agent Far: a map's radius"):
        make(brawl, type("Far", (Late,), {"observation": "map", "map_radius": 99}))


@pytest.mark.parametrize("turns", ["simultaneous", "sequential"])
def test_pettingzoos_agents_give_orders_and_one_that_waits_is_masked_until_it_wakes(brawl, turns):
    env = fiefdom.aec_env(brawl, {2: "idle"}, overrides={"turns": turns}, on_illegal="raise")
    env.reset(seed=0)
    with pytest.raises(OrderRefusedError, match="no city there"):
        env.step(soldiers(env.world, 1, player=1))
    env.step(Wait(until=30))
    env.step(soldiers(env.world, 3, player=1))
    choices = []
    while env.world.second <= 30:
        if env.agent_selection == "player_0":
            choices.append(env.last()[4]["action_mask"].sum() > 1)
        env.step("upgrade:keep" if env.agent_selection == "player_0" else 0)
    assert choices == [False, False, True]
    assert env.world.view(1).city.garrison == {"soldier": 3}
    assert env.world.view(0).points == 1
    assert env.infos["player_0"]["illegal_actions"] == 0


def test_in_parallel_an_agent_that_waits_needs_no_action_and_a_lone_one_skips_ahead(brawl):
    env = fiefdom.parallel_env(brawl, {2: "idle"})
    env.reset(seed=0)
    before = env.world.digest()
    with pytest.raises(OrderRefusedError):
        env.step({"player_0": Wait(until=20), "player_1": soldiers(env.world, 1)})
    assert env.world.digest() == before
    env.step({"player_0": Wait(until=20), "player_1": soldiers(env.world, 3, player=1)})
    env.step({"player_1": 0})
    assert env.world.view(1).city.garrison == {"soldier": 3}
    with pytest.raises(InputError, match="no action for player_0"):
        env.step({"player_1": 0})
    lone = fiefdom.parallel_env(brawl, {0: "idle", 2: "idle"})
    lone.reset(seed=0)
    lone.step({"player_1": Wait(until=200)})
    assert lone.world.second == 200


def test_a_wait_ends_at_once_in_a_game_that_ended_before_the_learner_joined(brawl):
    overrides = {"joining": {"at_start": 2, "every_steps": 50}, "ending.cities_gained": 1}
    env = gym.make(
        "fiefdom/Custom-v0", scenario=brawl, opponents="random", seat=2, overrides=overrides
    )
    env.reset(seed=0)
    assert env.unwrapped.world.over
    assert env.step(Wait(until=10**6))[2]


def test_in_sequential_turns_max_cycles_counts_the_clock_from_the_position(brawl):
    overrides = {"turns": "sequential", "cities_per_step": "all"}
    world = fiefdom.World(brawl, 0, overrides=overrides)
    world.step({0: "found:site0"})
    world.advance(100)
    env = fiefdom.aec_env(world.scenario, {1: "idle", 2: "idle"}, max_cycles=6)
    env.reset(options={"world": world})
    env.step(Wait(until=150))
    assert (env.world.second, env.last()[3]) == (150, False)
    env.step(Wait(until=10**6))
    assert (env.world.second, env.last()[3]) == (160, True)
