"""RLlib's multi-agent `env`, and a module for `masking` its actions. Only those two import Ray."""

from collections.abc import Mapping
from typing import Any, Unpack

import gymnasium

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.loader import Scenarios

from ...options import EnvOptions


def rllib_env(
    scenario: Scenarios = "duel",
    bots: Mapping[Any, AgentLike] | None = None,
    *,
    keep_finished: bool = False,
    render_mode: str | None = None,
    **options: Unpack[EnvOptions],
) -> gymnasium.Env[Any, Any]:
    """An RLlib `MultiAgentEnv` over `parallel_env`, which is its `par_env`.

    It needs the `rllib` extra. An observation is `{"observations": ..., "action_mask": ...}`.
    Given to `register_env`, it takes these arguments from RLlib's `env_config`.
    """
    from ..pettingzoo_parallel import ParallelEnv
    from .env import RLlibEnv

    if isinstance(scenario, Mapping) and hasattr(scenario, "worker_index"):  # an `EnvContext`
        return rllib_env(**scenario)
    return RLlibEnv(
        ParallelEnv(scenario, bots, keep_finished=keep_finished, render_mode=render_mode, **options)
    )
