"""The libraries' own checks and registries. Every warning is an error."""

import warnings
from functools import partial
from types import SimpleNamespace

import gymnasium as gym
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common.env_checker import check_env as sb3_check_env
from support.shipped import few_variants

import fiefdom
from fiefdom.configs.catalogue import shipped
from fiefdom.envs.adapters.gym_vector import GymVectorEnv
from fiefdom.envs.registry import environment_id

with warnings.catch_warnings():
    warnings.simplefilter("ignore", DeprecationWarning)  # it imports environments of its own
    import pettingzoo.test as checks

scenarios = pytest.mark.parametrize("scenario", ["duel-v0", "skirmish-v0"])
MAKERS = [gym.make, gym.make_vec]
if hasattr(pettingzoo, "make"):
    MAKERS += [partial(pettingzoo.make, kind) for kind in ("aec", "parallel")]


def seeded(env):
    """The checkers draw their actions from these spaces."""
    for seed, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed)
    env.reset(seed=0)
    return env


@pytest.mark.slow
@scenarios
@pytest.mark.parametrize("mask_in_obs", [False, True])
@pytest.mark.parametrize("check", [check_env, sb3_check_env], ids=["gymnasium", "sb3"])
def test_single_agent_checkers_pass(scenario, mask_in_obs, check):
    env = gym.make(environment_id(scenario), mask_in_obs=mask_in_obs, render_mode="ansi")
    env.reset(seed=0)
    env.action_space.seed(0)
    check(env.unwrapped)


@scenarios
def test_pettingzoo_api_test_passes(scenario):
    checks.api_test(seeded(fiefdom.aec_env(scenario)), num_cycles=200)


@scenarios
def test_pettingzoo_parallel_api_test_passes(scenario):
    checks.parallel_api_test(seeded(fiefdom.parallel_env(scenario)), num_cycles=1000)


@pytest.mark.parametrize("cities_per_step", [1, 2, "all"])
def test_pettingzoo_api_tests_pass_through_deaths_and_endings(brawl, cities_per_step):
    options = {"bots": {1: "rule"}, "overrides": {"cities_per_step": cities_per_step}}
    checks.api_test(seeded(fiefdom.aec_env(brawl, **options)), num_cycles=1000)
    checks.parallel_api_test(seeded(fiefdom.parallel_env(brawl, **options)), num_cycles=1000)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", shipped("scenario"))
def test_every_shipped_scenario_passes_the_libraries_checks(scenario):
    """Briefly, and with bots that cost nothing in all but the first seat and the last."""
    env = gym.make(
        environment_id(scenario), opponents="idle", overrides=few_variants(scenario)
    ).unwrapped
    env.spec = None  # or the checker makes several more
    check_env(env, skip_render_check=True)
    sb3_check_env(env)
    bots = dict.fromkeys(range(1, env.task.seats - 1), "idle")
    checks.api_test(seeded(fiefdom.aec_env(env.scenario, bots, max_cycles=4)), num_cycles=6)
    checks.parallel_api_test(seeded(fiefdom.parallel_env(env.scenario, bots)), num_cycles=4)


@pytest.mark.parametrize("keep_finished", [False, True])
@pytest.mark.parametrize("turns", ["simultaneous", "sequential"])
def test_pettingzoo_tests_pass_as_teammates_come_and_go(brawl, turns, keep_finished):
    overrides = {
        "players": 5,
        "teams": [2, 2, 1],
        "turns": turns,
        "cities_per_step": 2,
        "joining": {"at_start": 4, "every_steps": 5},
        "inactivity": {"steps": {"min": 10, "max": 30}, "seats": [0, 3], "caretaker": "rule"},
    }
    options = {"bots": {1: "rule"}, "overrides": overrides, "keep_finished": keep_finished}
    checks.api_test(seeded(fiefdom.aec_env(brawl, **options)), num_cycles=1000)
    checks.parallel_api_test(seeded(fiefdom.parallel_env(brawl, **options)), num_cycles=1000)
    checks.seed_test(partial(fiefdom.aec_env, brawl, **options), num_cycles=20)


@pytest.mark.slow
@scenarios
def test_pettingzoo_seed_tests_pass(scenario):
    checks.seed_test(partial(fiefdom.aec_env, scenario), num_cycles=100)
    checks.parallel_seed_test(partial(fiefdom.parallel_env, scenario), num_cycles=100)


@scenarios
def test_pettingzoo_max_cycles_test_passes(scenario):
    makers = {"env": fiefdom.aec_env, "parallel_env": fiefdom.parallel_env}
    module = SimpleNamespace(**{name: partial(make, scenario) for name, make in makers.items()})
    checks.max_cycles_test(module)


@scenarios
def test_pettingzoo_state_test_passes(scenario):
    checks.state_test(seeded(fiefdom.aec_env(scenario)), fiefdom.parallel_env(scenario))


def test_pettingzoo_render_test_passes():
    checks.render_test(fiefdom.aec_env)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", shipped("scenario"))
def test_every_shipped_scenario_is_in_every_registry(scenario):
    envs = [make(environment_id(scenario)) for make in MAKERS]
    assert {env.unwrapped.scenario.name for env in envs} == {scenario}


def test_ids_are_in_camel_case():
    assert environment_id("duel-v0") == "fiefdom/Duel-v0"
    assert environment_id("drill-raid-v12") == "fiefdom/DrillRaid-v12"


@pytest.mark.parametrize("make", MAKERS)
def test_custom_plays_the_given_file(make, brawl_file):
    env = make("fiefdom/Custom-v0", scenario=str(brawl_file), overrides={"players": 4})
    env.reset(seed=0)
    assert (env.unwrapped.scenario.name, env.unwrapped.scenario.players) == ("brawl", 4)


@pytest.mark.parametrize("make", MAKERS)
def test_custom_needs_a_scenario(make):
    with pytest.raises(fiefdom.ConfigError, match="expected a scenario's name, path or settings"):
        make("fiefdom/Custom-v0")


def test_make_vec_is_native_and_keeps_to_its_spaces():
    env = gym.make_vec("fiefdom/Duel-v0", num_envs=3)
    observations, _ = env.reset(seed=0)
    assert isinstance(env, GymVectorEnv)
    assert env.metadata["autoreset_mode"] == gym.vector.AutoresetMode.NEXT_STEP
    assert observations in env.observation_space
    assert env.step(env.action_space.sample())[0] in env.observation_space
