"""The ids of the shipped scenarios, such as "fiefdom/Duel-v0", in Gymnasium and in PettingZoo."""

import gymnasium
import pettingzoo

from fiefdom.configs.catalogue import shipped


def environment_id(scenario: str) -> str:
    """From "drill-raid-v0" to "fiefdom/DrillRaid-v0"."""
    name, _, version = scenario.rpartition("-")
    return f"fiefdom/{name.title().replace('-', '')}-{version}"


def register_environments() -> None:
    scenarios = {environment_id(name): name for name in shipped("scenario")}
    for name, scenario in (scenarios | {"fiefdom/Custom-v0": None}).items():
        keywords: dict[str, str | None] = {"scenario": scenario}
        gymnasium.register(
            name,
            "fiefdom.envs.gym:GymEnv",
            vector_entry_point="fiefdom.envs.gym:GymVectorEnv",
            kwargs=keywords,
        )
        pettingzoo.register("aec", name, "fiefdom.envs.aec:AECEnv", kwargs=keywords)
        pettingzoo.register("parallel", name, "fiefdom.envs.parallel:ParallelEnv", kwargs=keywords)
