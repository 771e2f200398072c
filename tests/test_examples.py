"""Each example runs, on a tiny budget."""

import re
import runpy
import sys
from pathlib import Path

import pytest
import torch

EXAMPLES = Path(__file__).parents[1] / "examples"
# Arguments, and what the output must then hold.
RUNS = {
    "custom_bot.py": ("--games 2", r"won \d of 2 games against rule.*the game ends by"),
    "custom_game.py": ("--games 2", r"train:corsair:max.*attack=60:.*Games last"),
    "maskable_ppo.py": ("--steps 256 --envs 2 --games 2", r"maskable_ppo.zip won \d of 2 games"),
    "pettingzoo_loop.py": ("--steps 20", r"(step 20: player_\d finishes with outcome \S+\n){6}"),
    "planning_bot.py": ("--games 1 --steps 6", r"Dreamer: mean outcome.*osla: mean outcome"),
    "selfplay_ppo.py": ("--worlds 2 --updates 2 --games 4", r"Policy +\d+ +\d+% against"),
}


def test_each_example_is_run_here_and_listed_in_its_readme():
    names = {path.name for path in EXAMPLES.glob("*.py")}
    assert names == RUNS.keys()
    assert names == set(re.findall(r"\]\((\w+\.py)\)", (EXAMPLES / "README.md").read_text("utf-8")))


@pytest.mark.slow
@pytest.mark.parametrize("name", RUNS)
def test_an_example_runs(name, tmp_path, monkeypatch, capsys, request):
    arguments, expected = RUNS[name]
    threads = torch.get_num_threads()
    request.addfinalizer(lambda: torch.set_num_threads(threads))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [name, *arguments.split()])
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    assert re.search(expected, capsys.readouterr().out, re.DOTALL)
