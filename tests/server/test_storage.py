"""A data folder: restarts, kills, a full disk, backups, and what it refuses."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from support.servers import PASSWORD, POLITICS, Person, options, served, until

from fiefdom import InputError
from fiefdom.server import serving
from fiefdom.server.founding import WorldTerms
from fiefdom.server.serving import ServerOptions, open_site

SAMPLE = Path(__file__).parents[1] / "samples" / "server-v1.sqlite"


def as_if_killed(server, folder):
    """A copy of the files as they are, with no snapshot at the end."""
    source = server.site.database.path.parent
    server.do(shutil.copytree, source, folder, False, shutil.ignore_patterns("*.lock", "*-shm"))
    return folder


def position(person):
    state = person.state()
    del state["clock"]["next_round_in"]
    return state, person.ask("GET", "messages")


def test_a_snapshot_replaces_the_rounds_once_there_are_enough(tmp_path, monkeypatch):
    monkeypatch.setattr(serving, "SNAPSHOT_SECONDS", 0)
    monkeypatch.setattr(serving, "SNAPSHOT_ROUNDS", 5)
    with served(tmp_path) as server:
        server.play(4)
        assert {server.do(len, server.game.history) for _ in range(50)} == {4}
        server.play(1)
        until(lambda: server.do(len, server.game.history) == 0)


@pytest.mark.parametrize("turns", [{}, {"turns": "sequential"}, {"cities_per_step": "all"}])
def test_a_world_comes_back_as_it_was_after_a_stop_and_after_a_kill(tmp_path, turns):
    given = options("council", POLITICS | turns, 8, 3, bots=["random"], bot_hours=0.1)
    with served(tmp_path / "world", given) as server:
        ann = server.join("Ann", direction="north", nation="horde", city="Keep")
        server.play(25)
        bob = server.join("Bob")
        ann.order("upgrade", building="quarry")
        server.play(130)
        ann.order("upgrade", "later", building="warehouse")
        bob.ask("POST", "messages", recipient=ann.seat, text="Kept")
        digest, before = server.game.world.digest(), position(ann)
        as_if_killed(server, tmp_path / "killed")
    for folder in ("world", "killed"):
        with closing(sqlite3.connect(tmp_path / folder / "world.sqlite")) as database:
            assert bool(database.execute("SELECT * FROM rounds").fetchall()) == (folder == "killed")
        with served(tmp_path / folder, ServerOptions()) as server:
            again = server.client(ann.token)
            assert (server.game.world.digest(), position(again)) == (digest, before)
            server.play(16)
            assert again.ask("GET", "orders/later")["state"] == "done"


@contextmanager
def process(*words):
    command = [sys.executable, "-m", "fiefdom", "serve", *map(str, words), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", child.stdout.readline())[0]
        finally:
            child.kill()


@pytest.mark.slow
def test_what_the_command_has_acknowledged_outlasts_its_being_killed(tmp_path):
    with process("duel", "--data", tmp_path, "--bot", "idle", "--speed", 600) as url:
        with Person(url, None) as nobody:
            token = nobody.ask("POST", "accounts", name="Ann", password=PASSWORD)["token"]
        with Person(url, token) as ann:
            ann.home = ann.ask("POST", "seat")["cities"][0]["place"]
            with pytest.raises(InputError, match="another process"), open_site(tmp_path, options()):
                pass
            ann.order("upgrade", "first", building="mine")
            until(lambda: ann.ask("GET", "orders/first")["state"] == "done")
            ann.order("upgrade", "last", building="wall")
            second = ann.state()["clock"]["second"]
    with served(tmp_path, ServerOptions()) as server:
        assert second <= server.game.world.second < second + 600
        server.play(10)
        levels = server.client(token).state()["cities"][0]["levels"]
        assert (levels["mine"], levels["wall"]) == (2, 1)


@pytest.mark.parametrize("cause", ["a message", "a round"])
def test_a_full_disk_stops_the_world_and_loses_nothing(tmp_path, cause):
    with served(tmp_path, options(overrides={"game.sight": None})) as server:
        ann, bob, database, sent = server.join("Ann"), server.join("Bob"), server.site.database, 0
        server.do(database.rows, "PRAGMA max_page_count = 1")  # no more than it has
        while cause == "a message":
            if ann.call("POST", "messages", recipient=bob.seat, text="x" * 2000).is_error:
                break
            sent += 1
        second = 0
        while not database.fault:
            second = server.game.world.second
            server.play()
        for answer in (ann.get("/healthz"), ann.call("GET", "state")):
            assert answer.status_code == 503
            assert "disk is full" in answer.json()["error"]
    with served(tmp_path, ServerOptions()) as server:
        state = server.client(bob.token).state()
        assert (state["unread"], state["clock"]["second"]) == (sent, second)


def test_a_backup_of_a_running_world_is_a_data_folder(tmp_path):
    with served(tmp_path) as server:
        root, ann = server.admin(), server.join("Ann")
        ann.order("upgrade", building="mine")
        server.play(5)
        before, folder = position(ann), root.ask("POST", "admin/backups")["folder"]
        server.play(5)
        with served(tmp_path / folder, ServerOptions()) as copy:
            assert position(copy.client(ann.token)) == before
    if os.name == "posix":
        assert {file.stat().st_mode & 0o777 for file in tmp_path.rglob("*.sqlite")} == {0o600}


def test_version_1_opens_whole(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "world.sqlite")
    with served(tmp_path, ServerOptions()) as server:
        token = server.client().ask("POST", "sessions", name="Ann", password=PASSWORD)["token"]
        state, mail = position(server.client(token))
        assert (state["clock"]["second"], state["politics"]["allies"]) == (300, [3])
        assert [*state["city_names"].values()] == ["Keep"]
        assert [one["state"] for one in state["orders"]] == ["done", "done", "waiting"]
        assert state["cities"][0]["levels"]["quarry"] == 2
        assert [one["text"] for one in mail["messages"]] == ["Gr\u00fc\u00dfe"]


def opening(folder, given):
    with pytest.raises(InputError) as caught, open_site(folder, given):
        pass
    return str(caught.value)


def test_a_folder_is_left_as_it_is_when_it_does_not_fit(tmp_path):
    bot, folder = tmp_path / "mine.py", tmp_path / "world"
    bot.write_text("class Mine:\n    def act(self, observation, mask):\n        return 0\n")
    assert "name a scenario" in opening(folder, ServerOptions())
    assert not folder.exists()
    assert "unknown agent" in opening(folder, options(bots=["nobody"]))
    assert "1 to 6 bots" in opening(folder, options(first_bots=7))
    assert "is a drill" in opening(folder, options("drill-raid"))
    with open_site(folder, options(bots=[str(bot)])):
        pass
    file = folder / "world.sqlite"
    assert "uses the agent 'mine.py'" in opening(folder, ServerOptions())
    assert "other rules" in opening(folder, options("realm"))
    assert "--seats was fixed" in opening(folder, ServerOptions(terms=WorldTerms(seats=9)))
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE server SET value = '2' WHERE key = 'version'")
    newer = file.read_bytes()
    assert "a newer Fiefdom wrote it" in opening(folder, options())
    assert file.read_bytes() == newer
    file.write_text("somebody's notes, which are long enough to hold a header")
    assert "not a database" in opening(folder, options())
    assert file.read_text().startswith("somebody's")
