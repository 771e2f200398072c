"""Real processes, and a real Dask cluster on 127.0.0.1: who plays a game never changes it."""

import logging
import multiprocessing
import os
import runpy
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

from fiefdom import InputError, Replay, balance, evaluate, reproduce, tournament
from fiefdom.arena import clusters, games
from fiefdom.engine.state.seeds import seat_streams

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parents[1]
BOTS, GAMES = ["rule", "random", "idle"], 48
JOB_GAMES = 4  # so that the 72 games make more jobs than two workers are given at once
LENGTH = {"ending.steps": 200}
TINY = TESTS / "training" / "tiny.yaml"
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
IN_PROCESS = {
    "processes": False,
    "host": "127.0.0.1",
    "protocol": "tcp",
    "dashboard_address": "127.0.0.1:0",
}


def play(out, **changes):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(games, "CHUNK_GAMES", JOB_GAMES)
        result = tournament(BOTS, "duel", GAMES, out=out, overrides=LENGTH, **changes)
    return result, stored(out), (out / "games.csv").read_bytes()


def stored(out):
    with closing(sqlite3.connect(out / "results.sqlite")) as database:
        query = "SELECT * FROM games JOIN seats ON game = id ORDER BY id, seat"
        return database.execute(query).fetchall()


def wait_for(condition):
    for _ in range(6000):
        with suppress(OSError, ValueError, sqlite3.OperationalError):
            if found := condition():
                return found
        time.sleep(0.02)
    pytest.fail("it never happened")


@contextmanager
def running(*words, cwd=None):
    with subprocess.Popen([sys.executable, *map(str, words)], cwd=cwd) as process:
        try:
            yield process
        finally:
            process.kill()


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def agents_of(cluster):
    """The processes that its workers have started."""
    alive = [psutil.Process(one.pid) for one in cluster[1] if one.poll() is None]
    assert alive
    return [child for one in alive for child in one.children()]


@pytest.fixture(params=["workers", "cluster"])
def elsewhere(request):
    """The keywords that have a call played in other processes."""
    if request.param == "workers":
        return {"workers": 2}
    return {"cluster": request.getfixturevalue("cluster")[0]}


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return play(tmp_path_factory.mktemp("alone"), workers=1)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler's address, and the processes of its two workers."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        address = stack.enter_context(LocalCluster(n_workers=0, **IN_PROCESS)).scheduler_address
        words = address, *LOOPBACK, "--no-nanny", "--nthreads", 1, "--local-directory", folder
        workers = [
            stack.enter_context(running("-m", "distributed.cli.dask_worker", *words, cwd=folder))
            for _ in range(2)
        ]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_a_script_needs_no_main_guard_and_if_killed_takes_its_workers_along(tmp_path, alone):
    (tmp_path / "cup.py").write_text(
        "import time, fiefdom.arena.games\n"
        f"fiefdom.arena.games.CHUNK_GAMES = {JOB_GAMES}\n"
        f"fiefdom.tournament({BOTS}, 'duel', {GAMES}, out='.', workers=2, overrides={LENGTH},\n"
        "    progress=lambda done, total: done > total / 2 and time.sleep(3600))"
    )
    with running("cup.py", cwd=tmp_path) as command:
        wait_for(lambda: (tmp_path / "results.sqlite").exists() and len(stored(tmp_path)) > 72)
        children = psutil.Process(command.pid).children(recursive=True)
    assert len(children) >= 2
    wait_for(lambda: all(map(is_gone, children)))
    kept, done = len(stored(tmp_path)) // 2, []
    assert 0 < kept < alone[0].games
    assert play(tmp_path, workers=1, progress=lambda count, _: done.append(count)) == alone
    assert done[0] == kept


def test_a_dead_local_worker_is_reported_and_loses_nothing(tmp_path, alone):
    def kill_a_worker(done, _):
        for child in multiprocessing.active_children()[:1]:
            with suppress(psutil.NoSuchProcess):
                psutil.Process(child.pid).kill()

    with pytest.raises(InputError, match="a worker's process died"):
        play(tmp_path, workers=2, progress=kill_a_worker)
    assert play(tmp_path, workers=1) == alone


def test_a_class_with_clashing_files_faults_and_chatter_gets_its_json(tmp_path, monkeypatch):
    def without_restarts(command, check_output=subprocess.check_output, **options):
        """Or the students who hang and die would each get three processes."""
        program = "import fiefdom.agents.hosted.isolation as rules; rules.LOSSES_IN_A_ROW = 1; "
        program += "from fiefdom.cli.main import main; main()"
        return check_output([sys.executable, "-c", program, *command[3:]], **options)

    monkeypatch.setattr(subprocess, "check_output", without_restarts)
    compete = runpy.run_path(str(TESTS.parent / "benchmarks" / "competition.py"))["compete"]
    options = "--workers", "1", "--move-seconds", "1", "--set", "ending.steps=4"
    assert compete(tmp_path, 7, *options) == []


def test_a_cluster_that_loses_a_worker_gives_the_same_results(tmp_path, alone, cluster):
    address, workers = cluster

    def kill_a_worker(done, _):
        if done:
            workers[0].kill()

    assert play(tmp_path, cluster=address, progress=kill_a_worker) == alone
    assert workers[0].wait()


def test_a_cluster_is_sent_policies_and_users_bots_and_sends_back_their_output(tmp_path, cluster):
    folder = tmp_path / "bot"
    folder.mkdir()
    (folder / "utils.py").write_text("def last(mask):\n    return int(mask.nonzero()[0][-1])\n")
    (folder / "agent.py").write_text(
        "import utils\nclass Bot:\n"
        "    def act(self, seen, mask):\n        return print('hi') or utils.last(mask)\n"
    )
    policy = tmp_path / "policy.safetensors"
    policy.write_bytes((TESTS / "samples" / "policy-v1.safetensors").read_bytes())
    arguments = [folder, policy, "random"], TINY, 8
    here = tournament(*arguments, workers=1)

    def take_the_files_away(done, _):
        if not done:
            folder.rename(tmp_path / "gone")
            policy.unlink()

    out = tmp_path / "out"
    assert tournament(*arguments, cluster=cluster[0], out=out, progress=take_the_files_away) == here
    assert not here.forfeit_causes
    [log] = (out / "logs").iterdir()
    assert log.read_text().split().count("hi") == 8 * 12
    assert not agents_of(cluster)


def test_an_evaluation_elsewhere_has_the_same_games_and_replays(tmp_path, elsewhere):
    (tmp_path / "gambler.py").write_text(
        "import random\nfrom fiefdom.orders import Upgrade, Wait\nclass Bot:\n"
        "    def reset(self, seed):\n        self.random = random.Random(seed)\n"
        "    def act_view(self, view):\n"
        "        orders = Upgrade(city=view.city.place, building='shrine'), Wait(until=300)\n"
        "        return self.random.choice([*view.legal_actions, *orders])\n"
    )

    def played(folder, **where):
        result = evaluate(tmp_path / "gambler.py", TINY, "random", 7, replays=folder, **where)
        replays = [Replay.load(row.replay) for row in result.rows]
        assert any(replay.header.interventions for replay in replays)
        rows = [replace(row, replay=Path(row.replay).name) for row in result.rows]
        tables = [{name: one.tobytes() for name, one in own.tables.items()} for own in replays]
        return result.to_json(), rows, [replay.header for replay in replays], tables

    assert played(tmp_path / "there", **elsewhere) == played(tmp_path / "here")
    assert not multiprocessing.active_children()


def test_a_balance_report_and_an_experiment_are_the_same_on_a_cluster(cluster):
    def results(**where):
        report = balance(TINY, 8, agents=["random", "idle"], vary={"ending.steps": [9]}, **where)
        brief = {"variants": ["50:20:30"], "overrides": {"ending.steps": 40}}
        experiment = reproduce("fibich", 4, **brief, **where)
        return report, experiment, [game.players.tobytes() for game in experiment.rows]

    assert results(cluster=cluster[0]) == results(workers=1)


def test_ctrl_c_ends_an_evaluations_agents_in_mid_move(tmp_path, elsewhere, request):
    note, first_map = str(tmp_path / "pid"), evaluate("idle", TINY, games=1).rows[0].seed

    class Stuck:
        """It hangs in other games once the first has begun, which may be queued behind them."""

        def reset(self, seed):
            self.seed = seed

        def act(self, observation, action_mask):
            if self.seed == first_stream:
                Path(f"{note}.begun").touch()
            elif Path(f"{note}.begun").exists():
                Path(note).write_text(str(os.getpid()))
                time.sleep(100)
                os._exit(1)
            return 0

    def interrupt(*_):
        thinking.append(wait_for(lambda: psutil.Process(int(Path(note).read_text()))))
        raise KeyboardInterrupt

    first_stream, thinking = int(seat_streams(first_map, 1)[0]), []
    with pytest.raises(KeyboardInterrupt):
        evaluate(Stuck, TINY, "idle", 16, progress=interrupt, **elsewhere)
    wait_for(lambda: is_gone(thinking[0]))
    assert not multiprocessing.active_children()
    if "cluster" in elsewhere:  # its threads are free again, and none has started the agent anew
        assert evaluate("idle", TINY, games=8, **elsewhere).games == 8
        assert not agents_of(request.getfixturevalue("cluster"))


def test_an_unreachable_cluster_is_refused_before_the_folder_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            play(tmp_path / "out", cluster=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("status", ["connecting", "closed"])
def test_a_lost_scheduler_is_reported_without_a_traceback(status, monkeypatch, caplog):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 2)
    monkeypatch.setattr(logging.getLogger("distributed.client"), "handlers", [caplog.handler])
    with LocalCluster(n_workers=1, **IN_PROCESS) as local:
        pool = clusters.Cluster(local.scheduler_address)
        results = pool.run(3, abs, range(50))
        if status == "connecting":
            next(results)
    wait_for(lambda: pool._client.status == status)
    with closing(pool), pytest.raises(InputError, match="lost the Dask scheduler"):
        list(results)
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize("address", ["", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:65536", 1])
def test_a_malformed_address_is_refused_before_any_client_is_made(address, monkeypatch):
    monkeypatch.delattr(clusters, "Client")
    with pytest.raises(InputError, match="address is like tcp://HOST:8786"):
        clusters.Cluster(address)


def test_a_policy_that_does_not_fit_is_refused_before_the_folder_is_made(tmp_path):
    with pytest.raises(InputError, match="does not fit"):
        tournament([TESTS / "samples" / "policy-v1.safetensors", "idle"], out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
