# The public names. Editors and mypy read this list, and `lazy_loader` imports each at first use.
from . import orders as orders
from .agents.rollouts import roll_out as roll_out
from .agents.specs import make_agent as make_agent
from .agents.task import Task as Task
from .arena.balance.running import balance as balance
from .arena.benchmark import benchmark as benchmark
from .arena.demonstrations import Demonstrations as Demonstrations
from .arena.demonstrations import demonstrations as demonstrations
from .arena.evaluation import Evaluation as Evaluation
from .arena.evaluation import evaluate as evaluate
from .arena.fibich.running import reproduce as reproduce
from .arena.matches import match as match
from .arena.tournament.results import open_results as open_results
from .arena.tournament.running import tournament as tournament
from .arena.watching import watch as watch
from .configs.errors import ConfigError as ConfigError
from .configs.errors import InputError as InputError
from .configs.loader import load_game as load_game
from .configs.loader import load_scenario as load_scenario
from .configs.schema.scenario import Scenario as Scenario
from .configs.variation import vary as vary
from .engine.game.calculator import BattleResult as BattleResult
from .engine.game.calculator import battle as battle
from .engine.game.view_values import View as View
from .engine.game.world import Knowledge as Knowledge
from .engine.game.world import World as World
from .envs.adapters.pettingzoo_aec import aec_env as aec_env
from .envs.adapters.pettingzoo_parallel import parallel_env as parallel_env
from .envs.adapters.rllib import rllib_env as rllib_env
from .envs.adapters.sb3 import sb3_vec_env as sb3_vec_env
from .envs.batch import BatchEnv as BatchEnv
from .envs.batch import IllegalActionError as IllegalActionError
from .envs.batch import Step as Step
from .training.ppo import train as train
from .viewer.replays.replay import Replay as Replay

__version__: str
