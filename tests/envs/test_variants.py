"""Scenarios whose games each draw their own numbers, wherever a game can be played."""

import pickle

import numpy as np
import pytest

import fiefdom
from fiefdom import InputError
from fiefdom.agents.hosted.bundles import bundle_spec
from fiefdom.arena.games import LineUp
from fiefdom.arena.tournament.matchups import play_matchups

VARIED = fiefdom.load_scenario(
    "duel", {"variants": {"count": 5, "spread": 0.3}, "ending.steps": 30}
)
RESERVED = fiefdom.load_scenario(VARIED, {"variants.reserved": True})


def price(scenario):
    return scenario.game.founding.cost["gold"]


class Reader:
    """Builds only if the price of founding that it was told of is odd."""

    def setup(self, task):
        self.action = task.action_names.index("upgrade:mine") * (price(task.scenario) % 2)

    def act(self, observation, action_mask):
        return self.action * action_mask[self.action]


def test_the_key_stands_for_the_list_that_vary_makes():
    env = fiefdom.BatchEnv(VARIED, overrides={"variants.first": 7})
    assert [one.digest for one in env.scenarios] == [
        fiefdom.vary(VARIED, seed, 0.3).digest for seed in range(7, 12)
    ]
    assert env.scenario.variants.count == 5
    assert len({price(one) for one in env.scenarios}) == 5


def test_a_seed_draws_the_same_variant_in_a_world_an_environment_and_a_match():
    env = fiefdom.BatchEnv(VARIED, 12)
    drawn = env.reset(list(range(12))).scenario_index
    assert len(set(drawn)) > 2
    for seed, index in enumerate(drawn):
        assert fiefdom.World(VARIED, seed).digest() == env.world(seed).digest()
        assert fiefdom.match("idle", VARIED, seed).world.scenario == env.scenarios[index]


@pytest.mark.parametrize("agent", ["veteran", "osla:budget=60,horizon=6", Reader])
def test_games_side_by_side_come_out_as_each_does_alone(agent):
    rows = fiefdom.evaluate(agent, VARIED, "idle", games=8).rows
    for row in rows:
        alone = fiefdom.match([agent, "idle"][:: 1 - 2 * row.seat], VARIED, row.seed)
        assert alone.world.standings()[row.seat].points == row.points
    assert len({row.points for row in rows}) > 1


@pytest.mark.slow
def test_an_agent_in_its_own_process_is_told_each_games_numbers():
    line_ups = [LineUp(seed, [0, 1]) for seed in range(10)]
    entrants = [bundle_spec(Reader), bundle_spec("idle")]
    [played] = play_matchups([(VARIED, line_ups)], entrants, 1, None, None)
    odd = [price(fiefdom.World(VARIED, seed).scenario) % 2 == 1 for seed in range(10)]
    assert [game.seats[0].points > 0 for game in played.games] == odd
    assert len(set(odd)) == 2


def test_one_instance_of_a_batched_agent_serves_all_the_variants():
    class Counting:
        told, rows = [], set()

        def setup(self, task):
            self.told.append(task.scenario)

        def act_batch(self, observations, masks, ids, first):
            self.rows.add(len(ids))
            return np.zeros(len(ids), int)

    fiefdom.evaluate(Counting, VARIED, "idle", games=16)
    assert (Counting.told, Counting.rows) == ([VARIED], {16})


def test_a_teacher_advises_by_each_games_numbers():
    data = fiefdom.demonstrations("veteran", VARIED, "idle", games=4)
    for game, seed in enumerate(data.seeds.tolist()):
        env = fiefdom.BatchEnv(VARIED, bots={1 - seed % 2: "idle"})
        env.reset(seed)
        for action in data.actions[data.starts[game] : data.starts[game + 1]]:
            assert action == fiefdom.make_agent("veteran").choose(env.world(), seed % 2)
            env.step([[action]])


def test_a_game_is_saved_replayed_and_played_on_with_its_own_variant(tmp_path):
    world = fiefdom.World(VARIED, 3)
    fiefdom.roll_out(world, "rule", steps=10)
    world.save(tmp_path / "world")
    env = pickle.loads(pickle.dumps(fiefdom.BatchEnv(VARIED)))
    env.reset(0, start=tmp_path / "world")
    assert env.world().digest() == world.digest()
    cup = fiefdom.tournament(["rule", "random"], VARIED, 4, out=tmp_path / "cup", workers=1)
    with fiefdom.open_results(tmp_path / "cup") as results:
        assert results.play_as_stored
        for row in cup.rows:
            replay = results.replay(row.id)
            assert replay.header.scenario["name"] == fiefdom.World(VARIED, row.seed).scenario.name


def test_a_list_is_limited_with_its_variants_counted():
    with pytest.raises(InputError, match="260 scenarios, counting each variant"):
        fiefdom.BatchEnv([VARIED] * 52)


@pytest.mark.parametrize(
    "make",
    [
        fiefdom.BatchEnv,
        fiefdom.parallel_env,
        fiefdom.text_env,
        lambda scenario: fiefdom.sb3_vec_env(["duel", scenario], 2),
        lambda scenario: fiefdom.demonstrations("rule", scenario, games=1),
        lambda scenario: fiefdom.train(scenario, steps=1, workers=1),
    ],
)
def test_nothing_that_trains_plays_reserved_variants(make, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for scenario in (RESERVED, fiefdom.World(RESERVED, 0).scenario):
        with pytest.raises(InputError, match="reserved variants, which nothing may train on"):
            make(scenario)


def test_no_seed_of_vary_stands_for_a_reserved_variant():
    reserved = {fiefdom.World(RESERVED, seed).scenario.digest for seed in range(30)}
    assert len(reserved) == 5
    assert not reserved & {one.digest for one in fiefdom.BatchEnv(VARIED).scenarios}
    with pytest.raises(InputError, match="seed"):
        fiefdom.vary(VARIED, "reserved 0")


TELESCOPING = {"learner.shaping": "telescoping", "ending.steps": 150}
CROWD = {"players": 6, "joining": {"at_start": 2, "every_steps": 20, "at_once": 1}, "map_size": 15}


@pytest.mark.parametrize(("scenario", "more"), [("duel", {}), ("realm", CROWD)])
def test_telescoping_rewards_sum_to_the_outcome_even_for_a_late_joiner(scenario, more):
    data = fiefdom.demonstrations("rule", scenario, "veteran", 12, overrides=TELESCOPING | more)
    assert np.add.reduceat(data.rewards, data.starts[:-1]) == pytest.approx(data.outcomes, abs=1e-4)
    assert np.count_nonzero(data.rewards) > 100


def test_they_do_so_for_each_agent_of_a_parallel_environment():
    env = fiefdom.parallel_env("realm", overrides=TELESCOPING | CROWD)
    _, infos = env.reset(seed=0)
    sums, outcomes = dict.fromkeys(env.possible_agents, 0.0), {}
    while env.agents:
        actions = {one: np.flatnonzero(infos[one]["action_mask"])[:2][-1] for one in env.agents}
        _, rewards, _, _, infos = env.step(actions)
        for agent, reward in rewards.items():
            sums[agent] += reward
            outcomes[agent] = infos[agent]["outcome"]
    assert sums == pytest.approx(outcomes, abs=1e-4)
    assert any(outcomes.values())


@pytest.mark.parametrize("task", ["duel-v1", "skirmish-v1", "realm-v1"])
def test_each_task_draws_its_rules_shows_them_and_telescopes(task):
    scenario = fiefdom.load_scenario(task)
    assert (scenario.rule_features, scenario.learner.shaping) == (True, "telescoping")
    assert scenario.variants.count >= 64
