"""Each example runs, on a tiny budget."""

import re

import pytest
from support.examples import EXAMPLES, run_example

ROOT = EXAMPLES.parent
# Arguments, and what the output must then hold.
RUNS = {
    "custom_bot.py": ("--games 2", r"won \d of 2 games against rule.*the game ends by"),
    "custom_game.py": ("--games 2", r"train:corsair:max.*attack=60:.*Games last"),
    "maskable_ppo.py": ("--steps 256 --envs 2 --games 2", r"maskable_ppo.zip won \d of 2 games"),
    "pettingzoo_loop.py": ("--steps 20", r"(step 20: player_\d finishes with outcome \S+\n){6}"),
    "planning_bot.py": ("--games 1 --steps 6", r"Dreamer: mean outcome.*osla: mean outcome"),
    "selfplay_ppo.py": ("--worlds 2 --updates 2 --games 4", r"Policy +\d+ +\d+% against"),
}


def test_each_example_is_run_by_a_test_and_listed_in_its_readme():
    names = {path.name for path in EXAMPLES.glob("*.py")}
    elsewhere = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/libraries/*.py"))
    trained = re.findall(r'train\(\s*f?"(\w+\.py)', elsewhere)
    assert names == {*RUNS, *trained, "language_model.py"}  # tests/envs/text runs the last
    assert names == set(re.findall(r"\]\((\w+\.py)\)", (EXAMPLES / "README.md").read_text("utf-8")))


def test_the_guide_to_libraries_quotes_its_examples():
    """Its `py` blocks need those libraries, so they are not run as its `python` blocks are."""
    guide = (ROOT / "docs" / "guides" / "libraries.md").read_text("utf-8")
    excerpts = re.findall(r"```py\n# (\S+)\n(.*?)```", guide, re.DOTALL)
    assert len(excerpts) == guide.count("```py\n") > 0
    for name, excerpt in excerpts:
        lines = map(str.strip, (ROOT / name).read_text("utf-8").splitlines())
        assert {*map(str.strip, excerpt.splitlines())} <= {*lines}, name


@pytest.mark.slow
@pytest.mark.parametrize("name", RUNS)
def test_an_example_runs(name, tmp_path, capsys):
    arguments, expected = RUNS[name]
    run_example(f"{name} {arguments}", tmp_path)
    assert re.search(expected, capsys.readouterr().out, re.DOTALL)
