"""The manual's examples run."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

TOO_SLOW = {"training.md"}  # it trains for minutes
PAGES = [
    page.relative_to(ROOT).as_posix()
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if "```python" in page.read_text("utf-8") and page.name not in TOO_SLOW
]


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    names = {}
    assert examples
    for example in examples:
        exec(example, names)
