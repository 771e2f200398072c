"""How many processes a run uses and how many games each plays, from the seats, cores and memory."""

import loky
import psutil

from fiefdom.agents.users.agent import UserAgent
from fiefdom.agents.users.modules import ImportedAgent
from fiefdom.configs.errors import InputError
from fiefdom.engine.features.planes import plane_shape
from fiefdom.engine.game.worlds import Worlds

from .ranks import Ranks
from .run.setup import Setup

SELF_PLAY_SEATS = 1024  # in all, by default. They share several networks, so there are more of them
OPPOSED_SEATS = 512
RANK_SEATS = 128  # with fewer, a rank spends most of its time in Python
MAX_DEFAULT_WORKERS = 8
WORKER_STEPS = 2_000_000  # a shorter run is over before another process would have started
WORKER_MINUTES = 0.25
PROCESS_BYTES = 2**29  # of Python, PyTorch and the engine
NUMBER_BYTES = 4


def default_workers(setup: Setup) -> int:
    """One for each core, as far as the run has work and the machine has memory for them."""
    plan, (opponents, _, allies) = setup.plan, setup.others
    agents = [*opponents, *allies, *setup.teachers]
    # An object may hold what no other process can have.
    objects = any(isinstance(a, UserAgent) and not isinstance(a, ImportedAgent) for a in agents)
    budget = plan.budget.steps or WORKER_STEPS, plan.budget.minutes or WORKER_MINUTES
    brief = budget[0] < WORKER_STEPS or budget[1] < WORKER_MINUTES
    if objects or brief or plan.device != "cpu" or plan.budget.spent(setup.counters) == 1:
        return 1
    seats, cores = _seats(setup), loky.cpu_count() // plan.ppo.threads
    batches = seats // max(RANK_SEATS, setup.width)
    batches = cores if plan.ppo.num_envs == "auto" and seats // 2 < setup.width else batches
    room = psutil.virtual_memory().total // 2 // (PROCESS_BYTES + _bytes_needed(setup, 1))
    return max(1, min(cores, batches, room, MAX_DEFAULT_WORKERS))


def worlds_for(setup: Setup, ranks: Ranks) -> int:
    """How many games this rank plays at once. Raise `InputError` if they would not fit in memory.

    The batch is split among the ranks, so that more of them learn the same, only sooner.
    """
    memory, seats = psutil.virtual_memory(), _seats(setup) // ranks.size
    worlds = max(1, seats // setup.width)
    if setup.plan.ppo.num_envs == "auto":
        worlds = max(worlds, RANK_SEATS // setup.width)
        while worlds > 1 and ranks.neighbours * _bytes_needed(setup, worlds) > memory.total // 2:
            worlds //= 2
    needed = ranks.neighbours * _bytes_needed(setup, worlds)
    if needed > memory.available:
        raise InputError(
            f"the batch needs about {needed / 2**30:,.1f} GiB of memory, and "
            f"{memory.available / 2**30:,.1f} GiB are free; "
            "lower ppo.num_envs, ppo.n_steps, ppo.batch_size, the network's size or the workers"
        )
    return worlds


def _seats(setup: Setup) -> int:
    if isinstance(wanted := setup.plan.ppo.num_envs, int):
        return wanted
    return SELF_PLAY_SEATS if setup.plan.self_play else OPPOSED_SEATS


def _bytes_needed(setup: Setup, worlds: int) -> int:
    """By one rank, roughly."""
    plan, network, ppo = setup.plan, setup.network, setup.plan.ppo
    planes, side, _ = plane_shape(plan.scenario, network.map_radius or 1)
    inputs = network.features + planes * side**2 * bool(network.map_radius) + network.memory_size
    steps = worlds * setup.width * ppo.n_steps
    rollout = steps * (NUMBER_BYTES * inputs + network.actions + 96)
    units = inputs + 4 * sum(ppo.network.hidden) + 8 * network.actions  # kept for the gradient
    minibatch = min(ppo.batch_size, steps) * NUMBER_BYTES * units
    copies = 16 + 3 * ppo.pool.size * plan.self_play  # a checkpoint copies them as it is written
    weights = copies * NUMBER_BYTES * sum(one.numel() for one in network.parameters())
    games = (
        3 * worlds * Worlds(setup.task.book.variant(0), 1).buffers.nbytes
    )  # tables grow, and checks play
    return int(rollout + minibatch + weights + games)
