"""No output replaces a file of another kind, and no two runs share a folder."""

import errno
import os
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image

import fiefdom
from fiefdom import InputError
from fiefdom.arena import stores

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
SHORT = {"ending.steps": 3}


def no_game(*_):
    pytest.fail("a game was played before the refusal")


@pytest.fixture(scope="module")
def game():
    return fiefdom.match("idle", overrides=SHORT, replay=True)


@pytest.fixture
def writers(game):
    return {
        "replay": game.replay.save,
        "world": game.world.save,
        "html": lambda path: fiefdom.watch(game.replay, out=path, open_browser=False),
        "gif": lambda path: fiefdom.watch(game.replay, gif=path),
    }


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["replay", "world", "html", "gif"])
def test_an_output_replaces_its_own_kind_and_no_other(tmp_path, writers, kind):
    (tmp_path / "scenario").write_text("extends: duel\n")
    (tmp_path / "page").write_text("<!doctype html><title>My thesis</title>")
    Image.new("P", (1, 1)).save(tmp_path / "photo", "GIF")
    with zipfile.ZipFile(tmp_path / "model", "w") as archive:
        archive.writestr("data", "{}")
    for other in writers.keys() - {kind}:
        writers[other](tmp_path / f"ours.{other}")
    for other in [*tmp_path.iterdir(), SAMPLES / "policy-v1.safetensors"]:
        path = shutil.copyfile(other, tmp_path / f"taken.{kind}")
        before = contents(tmp_path)
        with pytest.raises(InputError, match=f"taken.{kind} exists and is not a"):
            writers[kind](path)
        assert contents(tmp_path) == before
    path.write_bytes(b"")  # as `mkstemp` leaves it
    for _ in range(2):
        writers[kind](path)
        assert path.stat().st_size > 0


@pytest.mark.parametrize(
    ("kind", "sample"),
    [
        ("replay", SAMPLES / "replay-v1.replay"),
        ("world", SAMPLES / "world-v1.npz"),
        ("gif", ROOT / "docs" / "images" / "skirmish.gif"),
    ],
)
def test_an_output_replaces_its_own_kind_from_the_first_release(tmp_path, writers, kind, sample):
    writers[kind](path := shutil.copyfile(sample, tmp_path / f"old.{kind}"))
    assert path.read_bytes() != sample.read_bytes()


@pytest.mark.parametrize("name", ["mine.yaml", ".", "missing/game.replay"])
def test_a_match_refuses_its_replays_path_before_it_plays(tmp_path, monkeypatch, name):
    monkeypatch.setattr("fiefdom.arena.matches.play_in", no_game)
    (tmp_path / "mine.yaml").write_text("extends: duel\n")
    with pytest.raises(InputError, match=r"is not a Fiefdom replay|cannot write"):
        fiefdom.match("idle", replay=tmp_path / name)
    assert contents(tmp_path) == {tmp_path / "mine.yaml": b"extends: duel\n"}


def balance(out, **changes):
    return fiefdom.balance(games=2, agents="idle", overrides=SHORT, workers=1, out=out, **changes)


def tournament(out, **changes):
    return fiefdom.tournament(["idle", "random"], games=2, overrides=SHORT, out=out, **changes)


@pytest.mark.parametrize("name", ["balance.json", "balance.html"])
def test_overwriting_a_balance_report_spares_other_files_by_its_names(tmp_path, name):
    (tmp_path / name).write_text("precious")
    with pytest.raises(InputError, match=f"{name} exists and is not"):
        balance(tmp_path, overwrite=True, progress=no_game)
    assert contents(tmp_path) == {tmp_path / name: b"precious"}


@pytest.mark.parametrize("name", ["games.csv", "report.html"])
def test_resuming_a_tournament_spares_other_files_by_its_names(tmp_path, name):
    tournament(tmp_path)
    (tmp_path / name).write_text("precious")
    with pytest.raises(InputError, match=f"{name} exists and is not"):
        tournament(tmp_path, progress=no_game)
    assert (tmp_path / name).read_text() == "precious"


def test_two_balance_reports_cannot_share_a_folder(tmp_path):
    def start_another(*_):
        with pytest.raises(InputError, match="another process"):
            balance(tmp_path, overwrite=True)

    balance(tmp_path, progress=start_another)
    assert (tmp_path / "balance.json").exists()


KILLED = """
import fcntl, os, socket, sys
from pathlib import Path
def flock(*_):
    raise OSError({code}, "no flock")
fcntl.flock, socket.gethostname = flock, lambda: {host!r}
from fiefdom.arena import stores
stores.LEASE_SECONDS = 0.3
with stores.claim_folder(Path(sys.argv[1])):
    os._exit(9)
"""


def lose_flock(monkeypatch, code):
    def flock(*_):
        raise OSError(code, "no flock")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)


@pytest.mark.slow
@pytest.mark.parametrize("host", [socket.gethostname(), "another-node"], ids=["here", "elsewhere"])
def test_without_flock_a_killed_run_does_not_keep_its_folder(tmp_path, monkeypatch, host):
    lose_flock(monkeypatch, errno.ENOSYS)
    monkeypatch.setattr(stores, "LEASE_SECONDS", 0.3, raising=False)
    program = KILLED.format(code=errno.ENOSYS, host=host)
    assert subprocess.run([sys.executable, "-c", program, tmp_path]).returncode == 9
    with stores.claim_folder(tmp_path) as claimed:
        assert claimed == tmp_path


def test_without_flock_a_run_killed_as_it_took_its_folder_does_not_keep_it(tmp_path, monkeypatch):
    lose_flock(monkeypatch, errno.ENOSYS)
    for name in ("results.lock", "results.lock.lease"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    with stores.claim_folder(tmp_path) as claimed:
        assert claimed == tmp_path


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
def test_without_flock_a_live_run_keeps_its_folder(tmp_path, monkeypatch, code):
    lose_flock(monkeypatch, code)
    monkeypatch.setattr(stores, "WAIT_SECONDS", 0, raising=False)
    with stores.claim_folder(tmp_path), pytest.raises(InputError, match="another process"):
        stores.claim_folder(tmp_path).__enter__()
    assert not list(tmp_path.glob("*.lease"))
