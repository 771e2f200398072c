"""One run in several processes, with gloo on loopback."""

import json
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import torch
import torch.distributed as dist
from support.runs import same_tensors

import fiefdom
from fiefdom import InputError
from fiefdom.training import ppo, sizing
from fiefdom.training.learner import PPOLearner
from fiefdom.training.ranks import Ranks, _on_loopback
from fiefdom.training.run.folder import RunFolder
from fiefdom.training.trainee import Lesson

GIB = 2**30


def on_ranks(*jobs):
    """Each job is given its rank, in a thread of its own. Return their futures."""
    store = dist.HashStore()
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [
            pool.submit(lambda rank, job: job(_on_loopback(store, rank, len(jobs))), *given)
            for given in enumerate(jobs)
        ]


def test_two_ranks_take_the_step_that_one_would_with_both_their_choices(learner_of):
    played = learner_of(overrides={"ppo.optimizer": "adam"}).learn(1)
    table = played.buffer.sequences(-1, 1, 1)

    def gradient(own):
        def job(ranks):
            trainee = PPOLearner(played.setup, ranks).trainees[-1]
            [batch] = played.buffer.minibatches(own, 1, played._random, "cpu")
            trainee.step(batch, Lesson(0.01, 0.1), len(table))
            return torch.cat([weight.grad.flatten() for weight in trainee.weights.values()])

        return job

    whole = gradient(table)(Ranks())
    for part in on_ranks(gradient(table[:5]), gradient(table[5:]), gradient(table[:0])):
        assert torch.allclose(part.result(), whole, atol=1e-6)


def test_ranks_share_the_batch_play_their_own_games_and_stay_alike(learner_of):
    keys = {"ppo.num_envs": 8, "ppo.pool.snapshot_steps": 100, "ppo.pool.exploiter_steps": 150}
    setup = learner_of(self_play=True, steps=500, overrides=keys | {"ppo.pool.size": 2}).setup
    one, other = (run.result() for run in on_ranks(*[lambda r: PPOLearner(setup, r).learn()] * 2))
    assert (one.games.batch.num_worlds, one.n_envs) == (2, 8)
    assert one.games.batch.world(0).seed != other.games.batch.world(0).seed
    first, second = one.checkpoint(), other.checkpoint()
    assert same_tensors(first.state | first.pool, second.state | second.pool)
    assert (first.counters, first.standings) == (second.counters, second.standings)


def test_ranks_whose_batches_differ_check_at_the_same_time(learner_of, monkeypatch):
    setup = learner_of().setup
    monkeypatch.setattr("fiefdom.training.learner.worlds_for", lambda _, ranks: 1 + 7 * ranks.rank)
    gaps = on_ranks(*[lambda ranks: PPOLearner(setup, ranks).checks.least_gap] * 2)
    assert [gap.result() for gap in gaps] == [10 * (1 + 8) * 12] * 2


def test_each_rank_seeds_the_global_generators_in_its_own_way(learner_of):
    setup = learner_of().setup

    def draw(rank):
        ranks = Ranks()
        ranks.rank = rank
        PPOLearner(setup, ranks)
        return np.random.random()

    assert draw(1) == draw(1) != draw(0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "rank 1 has seed: 1, and rank 0 has 0"),
        ({"overrides": {"ppo.gamma": 0.5}}, r"ppo\.gamma: 0\.5"),
        ({"overrides": {"ending.steps": 5}}, "scenarios"),
        ({"resume": True}, "only some of them have --resume"),
    ],
)
def test_ranks_that_disagree_are_all_refused(quick, tmp_path, monkeypatch, change, cause):
    own = threading.local()
    monkeypatch.setattr(ppo, "launched_ranks", lambda: own.ranks)

    def job(ranks):
        own.ranks = ranks
        quick(tmp_path / "run", **change if ranks.rank else {})

    for rank in on_ranks(job, job):
        with pytest.raises(InputError, match=f"the ranks disagree on the plan.*{cause}"):
            rank.result()
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_killed_worker_ends_the_run_with_a_checkpoint_that_torchrun_resumes(quick, tmp_path):
    addresses = []

    def kill(variables, _):
        if variables["self"].counters.updates == 3 and not addresses:
            addresses.extend(one.laddr.ip for one in psutil.Process().net_connections("tcp"))
            for child in psutil.Process().children():
                if child.net_connections("tcp"):
                    child.kill()
        return True

    with pytest.raises(InputError, match=r"a worker's process died|another rank has stopped"):
        quick(tmp_path, self_play=True, steps=10**6, workers=2, callback=kill)
    assert set(addresses) == {"127.0.0.1"}
    killed = RunFolder(tmp_path).load().counters
    assert killed.updates == 3

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    command += ["--master-addr", "127.0.0.1", "--master-port", str(port), "-m", "fiefdom", "train"]
    command += ["--resume", "--out", tmp_path, "--steps", str(killed.steps + 1), "--json"]
    loopback = {"GLOO_SOCKET_IFNAME": {"linux": "lo", "darwin": "lo0"}.get(sys.platform, "")}
    done = subprocess.run(command, capture_output=True, env=os.environ | loopback, timeout=200)
    assert done.returncode == 0, done.stderr
    printed = json.loads(done.stdout)
    assert (printed["updates"], printed["workers"]) == (4, 2)
    assert fiefdom.train(out=tmp_path, resume=True, steps=printed["steps"] + 1).updates == 5


@pytest.fixture
def machine(monkeypatch):
    def has(cores, gib):
        memory = SimpleNamespace(total=gib * GIB, available=gib * GIB)
        monkeypatch.setattr(sizing.psutil, "virtual_memory", lambda: memory)
        monkeypatch.setattr(sizing.loky, "cpu_count", lambda: cores)

    return has


class Waiter:
    def act(self, observation, action_mask):
        return "wait"


@pytest.mark.parametrize(
    ("cores", "gib", "changes", "workers"),
    [
        (2, 16, {}, 2),
        (64, 64, {}, 8),
        (64, 64, {"self_play": False}, 4),
        (8, 4, {}, 3),
        (8, 64, {"overrides": {"ppo.threads": 4}}, 2),
        (8, 64, {"overrides": {"ppo.num_envs": 200}}, 1),
        (8, 64, {"steps": 1000}, 1),
        (8, 64, {"opponent": Waiter}, 1),
    ],
)
def test_a_run_uses_the_cores_that_it_has_work_and_memory_for(
    learner_of, machine, cores, gib, changes, workers
):
    given = {"preset": None, "steps": 10**7, "self_play": True, "workers": 1} | changes
    setup = learner_of(**given).setup
    machine(cores, gib)
    assert sizing.default_workers(setup) == workers


@pytest.mark.parametrize(
    ("scenario", "self_play", "worlds"),
    [("duel", False, 512), ("duel", True, 512), ("realm", False, 16), ("realm", True, 8)],
)
def test_the_batch_follows_from_the_seats_and_the_memory(
    learner_of, machine, scenario, self_play, worlds
):
    setup = learner_of(scenario=scenario, preset=None, self_play=self_play).setup
    machine(1, 64)
    assert sizing.worlds_for(setup, Ranks()) == worlds
    machine(1, 1 / 8)
    assert sizing.worlds_for(setup, Ranks()) < worlds
    machine(1, 1 / 1024)
    with pytest.raises(InputError, match="GiB of memory"):
        sizing.worlds_for(setup, Ranks())
