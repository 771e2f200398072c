"""`fiefdom watch`, and the commands that write what it shows."""

import json
import sqlite3
import webbrowser
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image
from support.recordings import BRAWL, rewrite

import fiefdom
from fiefdom.viewer.replays.verification import first_difference

SHORT = ["--scenario", str(BRAWL), "--set", "ending.steps=3"]


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    """What a browser was asked to open."""
    addresses = []
    monkeypatch.setattr(webbrowser, "open", addresses.append)
    return addresses


@pytest.fixture
def game(run):
    run(["match", "hawk=random", "idle", *SHORT, "--replay", "my.game.replay"])
    return "my.game.replay"


def written():
    return {path.name for path in Path().iterdir()}


def test_the_page_goes_beside_the_replay_and_is_opened(run, game, opened):
    assert run(f"watch {game}").stdout == "wrote my.game.html\n"
    assert opened == [Path("my.game.html").resolve().as_uri()]
    assert Path("my.game.html").read_text("utf-8").lower().startswith("<!doctype html>")
    shown = json.loads(run(f"watch {game} --out other.html --no-open --json").stdout)
    assert (shown["page"], shown["steps"], shown["verified"]) == ("other.html", 3, None)
    assert len(opened) == 1


@pytest.mark.parametrize(
    ("words", "name"),
    [("--gif", "my.game.gif"), ("--gif --verify", "my.game.gif"), ("--gif a.gif", "a.gif")],
)
def test_a_gif_is_written_in_place_of_the_page(run, game, opened, words, name):
    run(f"watch {game} {words}")
    assert (written(), opened) == ({game, name}, [])
    with Image.open(name) as gif:
        assert gif.n_frames == 4


def test_verify_exits_1_and_names_the_step_that_differs(run, game):
    assert run(f"watch {game} --verify").stdout == "all 3 steps play as they were recorded\n"
    assert written() == {game}

    def change(_, arrays):
        arrays["clock.second"][2] += 1

    rewrite(Path(game), Path("edited.replay"), change)
    assert run("watch edited.replay --verify", code=1).stdout.startswith("step 2 is the first")
    shown = json.loads(run("watch edited.replay --verify --json", code=1).stdout)
    assert (shown["verified"], shown["difference"]["step"]) == (False, 2)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("none.replay", "No such file"),
        (". --verify", "is a folder"),
        (". --game 1", "no such file"),
        ("my.game.replay --game 1", "not a database"),
        ("my.game.replay --out my.game.replay", "name ends in .html"),
        ("my.game.replay --gif my.game.replay", "name ends in .gif"),
        ("my.game.replay --gif nowhere/a.gif", "cannot write"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(run, game, words, message):
    before = Path(game).read_bytes()
    assert message in run(f"watch {words}", code=2).stderr
    assert (written(), Path(game).read_bytes()) == ({game}, before)


def test_a_replay_that_is_named_like_a_page_is_not_written_over(run, game):
    Path(game).rename("game.html")
    assert "not a Fiefdom replay page" in run("watch game.html", code=2).stderr


def test_evaluate_writes_each_game_under_its_result_and_changes_none(run):
    line = ["evaluate", "a=random", "--against", "idle", *SHORT, "--games", "3", "--rows", "--json"]
    plain, recorded = (json.loads(run(line + more).stdout) for more in ([], ["--replays", "seen"]))
    for number, row in enumerate(recorded["rows"]):
        assert row | {"replay": None} == plain["rows"][number]
        assert (
            Path(row["replay"]) == Path.cwd() / "seen" / f"game-0000{number}-{row['result']}.replay"
        )
        replay = fiefdom.Replay.load(row["replay"])
        seat = replay.header.players[row["seat"]]
        assert (replay.header.seed, seat.label, seat.rank) == (row["seed"], "a", row["rank"])
        assert first_difference(replay) is None


def test_a_tournaments_game_is_rebuilt_and_checked_against_its_result(run):
    agents, short = ["random", "idle", "other=rule"], {"ending.steps": 3}
    stored = fiefdom.tournament(agents, BRAWL, 3, out="cup", workers=1, overrides=short).rows[0]
    shown = json.loads(run(f"watch cup --game {stored.id[:9]} --gif --verify --json").stdout)
    assert (shown["seed"], shown["verified"]) == (stored.seed, True)
    assert Path(shown["gif"]) == Path("cup", f"game-{stored.id}.gif")
    for edit, message in (
        ("seats SET points = points + 1", "no longer plays as it did"),
        ("games SET actions = x'789c6b68000001820101'", "has actions that its scenario lacks"),
        ("games SET actions = x'00'", "damaged"),
    ):
        with closing(sqlite3.connect("cup/results.sqlite", isolation_level=None)) as database:
            database.execute(f"UPDATE {edit}")
        assert message in run(f"watch cup --game {stored.id}", code=2).stderr
