"""The ids of the shipped scenarios, such as "fiefdom/Duel-v0", in Gymnasium and in PettingZoo."""

import gymnasium
import pettingzoo

from fiefdom.configs.catalogue import shipped

CUSTOM = "fiefdom/Custom-v0"


def environment_id(scenario: str) -> str:
    """From "drill-raid-v0" to "fiefdom/DrillRaid-v0"."""
    name, _, version = scenario.rpartition("-")
    return f"fiefdom/{name.title().replace('-', '')}-{version}"


def register_environments() -> None:
    scenarios = {environment_id(name): name for name in shipped("scenario")} | {CUSTOM: None}
    for name, scenario in scenarios.items():
        gymnasium.register(
            name,
            "fiefdom.envs.adapters.gym:GymEnv",
            vector_entry_point="fiefdom.envs.adapters.gym_vector:GymVectorEnv",
            kwargs={"scenario": scenario},
            disable_env_checker=True,  # it breaks for good if its first reset() raises
        )
        if hasattr(pettingzoo, "register"):  # it came with PettingZoo 1.27
            module, keywords = "fiefdom.envs.adapters.pettingzoo", {"scenario": scenario}
            pettingzoo.register("aec", name, f"{module}_aec:AECEnv", kwargs=keywords)
            pettingzoo.register("parallel", name, f"{module}_parallel:ParallelEnv", kwargs=keywords)
