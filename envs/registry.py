"""The ids of the shipped scenarios, such as "fiefdom/Duel-v0", in Gymnasium and in PettingZoo."""

from types import ModuleType

from fiefdom.configs.catalogue import shipped

from .import_hook import when_imported

CUSTOM = "fiefdom/Custom-v0"


def environment_id(scenario: str) -> str:
    """From "drill-raid-v0" to "fiefdom/DrillRaid-v0"."""
    name, _, version = scenario.rpartition("-")
    return f"fiefdom/{name.title().replace('-', '')}-{version}"


def register_environments() -> None:
    when_imported("gymnasium", _register_with_gymnasium)
    when_imported("pettingzoo", _register_with_pettingzoo)


def _register_with_gymnasium(gymnasium: ModuleType) -> None:
    for name, scenario in _scenarios().items():
        gymnasium.register(
            name,
            "fiefdom.envs.adapters.gym:GymEnv",
            vector_entry_point="fiefdom.envs.adapters.gym:GymVectorEnv",
            kwargs={"scenario": scenario},
            disable_env_checker=True,  # it breaks for good if its first reset() raises
        )


def _register_with_pettingzoo(pettingzoo: ModuleType) -> None:
    if not hasattr(pettingzoo, "register"):  # it came with PettingZoo 1.27
        return
    for name, scenario in _scenarios().items():
        keywords = {"scenario": scenario}
        pettingzoo.register("aec", name, "fiefdom.envs.adapters.pettingzoo:AECEnv", kwargs=keywords)
        pettingzoo.register(
            "parallel", name, "fiefdom.envs.adapters.pettingzoo:ParallelEnv", kwargs=keywords
        )


def _scenarios() -> dict[str, str | None]:
    """By id."""
    return {environment_id(name): name for name in shipped("scenario")} | {CUSTOM: None}
