import json
import re
from pathlib import Path

import pytest

import fiefdom


@pytest.mark.parametrize("kind", ["game", "scenario", "agent"])
def test_a_new_file_passes_its_check_and_plays_with_the_command_that_is_suggested(run, kind):
    result = run(f"new {kind} deep/mine --json")
    assert f" {kind} (" in run(["check", json.loads(result.stdout)["path"]]).stdout
    assert "ended by" in run(result.stderr.partition("Try it: fiefdom ")[2]).stdout


@pytest.mark.parametrize(("kind", "key"), [("game", "technologies"), ("scenario", "teams")])
def test_a_new_file_is_valid_with_every_key_that_it_suggests(run, kind, key):
    run(f"new {kind} mine.yaml")
    text = re.sub(r"(?m)^( *)# ( *[a-z_]+:( |$))", r"\1\2", Path("mine.yaml").read_text("utf-8"))
    Path("mine.yaml").write_text(text, "utf-8")
    assert json.loads(run("check mine.yaml --json").stdout)[key]


@pytest.mark.parametrize("scenario", ["duel", "skirmish"])
def test_the_new_agent_plays_any_game_legally_and_beats_the_idle_bot(run, scenario):
    run("new agent bot.py")
    result = fiefdom.evaluate("bot.py", scenario, "idle", 2, overrides={"ending.steps": 200})
    assert (result.mean_outcome, result.illegal_actions) == (1, 0)


def test_a_file_is_never_overwritten(run):
    Path("mine.yaml").write_text("precious")
    assert "exists" in run("new game mine", code=2).stderr
    assert Path("mine.yaml").read_text() == "precious"


def test_a_full_disk_leaves_nothing_behind(run):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        run("new game deep/mine", code=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(Path().iterdir())
    run("new game deep/mine")
