"""The manual's examples run."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/rules.md",
        "docs/environments.md",
        "docs/replays.md",
        "docs/fibich.md",
        "docs/drills.md",
        "docs/generalisation.md",
        "docs/tournaments.md",
        "docs/ratings.md",
        "docs/balance.md",
        "docs/protocol.md",
    ],
)
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    names = {}
    assert examples
    for example in examples:
        exec(example, names)
