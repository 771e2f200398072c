"""Fast reinforcement-learning environments for Travian-like multiplayer strategy games.

Importing the package registers its environments. The engine loads when a name is first used.
"""

import importlib
import importlib.util
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from fiefdom.configs.errors import ConfigError as ConfigError
from fiefdom.configs.errors import InputError as InputError
from fiefdom.configs.errors import needs_extra
from fiefdom.configs.version import VERSION
from fiefdom.envs.registry import register_environments

if TYPE_CHECKING:
    from fiefdom import orders as orders
    from fiefdom.agents.rollouts import roll_out as roll_out
    from fiefdom.agents.specs import make_agent as make_agent
    from fiefdom.agents.task import Task as Task
    from fiefdom.arena.balance.running import balance as balance
    from fiefdom.arena.benchmark import benchmark as benchmark
    from fiefdom.arena.demonstrations import Demonstrations as Demonstrations
    from fiefdom.arena.demonstrations import demonstrations as demonstrations
    from fiefdom.arena.evaluation import Evaluation as Evaluation
    from fiefdom.arena.evaluation import evaluate as evaluate
    from fiefdom.arena.fibich.running import reproduce as reproduce
    from fiefdom.arena.matches import match as match
    from fiefdom.arena.tournament.results import open_results as open_results
    from fiefdom.arena.tournament.running import tournament as tournament
    from fiefdom.arena.watching import watch as watch
    from fiefdom.configs.loader import load_game as load_game
    from fiefdom.configs.loader import load_scenario as load_scenario
    from fiefdom.configs.schema.scenario import Scenario as Scenario
    from fiefdom.configs.variation import vary as vary
    from fiefdom.engine.game.calculator import BattleResult as BattleResult
    from fiefdom.engine.game.calculator import battle as battle
    from fiefdom.engine.game.view_values import View as View
    from fiefdom.engine.game.world import Knowledge as Knowledge
    from fiefdom.engine.game.world import World as World
    from fiefdom.envs.adapters.pettingzoo import aec_env as aec_env
    from fiefdom.envs.adapters.pettingzoo import parallel_env as parallel_env
    from fiefdom.envs.adapters.sb3 import sb3_vec_env as sb3_vec_env
    from fiefdom.envs.batch import BatchEnv as BatchEnv
    from fiefdom.envs.batch import IllegalActionError as IllegalActionError
    from fiefdom.envs.batch import Step as Step
    from fiefdom.training.ppo import train as train
    from fiefdom.viewer.replays.replay import Replay as Replay

__version__ = VERSION

# The module that each of the names above comes from. A test holds the two lists together.
_HOMES = {
    "BatchEnv": "envs.batch",
    "BattleResult": "engine.game.calculator",
    "Demonstrations": "arena.demonstrations",
    "Evaluation": "arena.evaluation",
    "IllegalActionError": "envs.batch",
    "Knowledge": "engine.game.world",
    "Replay": "viewer.replays.replay",
    "Scenario": "configs.schema.scenario",
    "Step": "envs.batch",
    "Task": "agents.task",
    "View": "engine.game.view_values",
    "World": "engine.game.world",
    "aec_env": "envs.adapters.pettingzoo",
    "balance": "arena.balance.running",
    "battle": "engine.game.calculator",
    "benchmark": "arena.benchmark",
    "demonstrations": "arena.demonstrations",
    "evaluate": "arena.evaluation",
    "load_game": "configs.loader",
    "load_scenario": "configs.loader",
    "make_agent": "agents.specs",
    "match": "arena.matches",
    "open_results": "arena.tournament.results",
    "orders": "orders",
    "parallel_env": "envs.adapters.pettingzoo",
    "reproduce": "arena.fibich.running",
    "roll_out": "agents.rollouts",
    "sb3_vec_env": "envs.adapters.sb3",
    "tournament": "arena.tournament.running",
    "train": "training.ppo",
    "vary": "configs.variation",
    "watch": "arena.watching",
}
_NEED_TRAIN_EXTRA = {"sb3_vec_env", "train"}


def __dir__() -> list[str]:
    # help() fetches every name that is listed, so leave out those that would raise.
    missing = set() if importlib.util.find_spec("sb3_contrib") else _NEED_TRAIN_EXTRA
    return sorted(["ConfigError", "InputError", "__version__", *_HOMES.keys() - missing])


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'fiefdom' has no attribute {name!r}")
        optional = name in _NEED_TRAIN_EXTRA
        with needs_extra("train", f"fiefdom.{name}") if optional else nullcontext():
            module = importlib.import_module(f"fiefdom.{_HOMES[name]}")
        return module if name == "orders" else getattr(module, name)


register_environments()
