import sys

import pytest
from typer.testing import CliRunner

from fiefdom.cli.main import app


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.fixture
def run():
    """Run a command line in this process, and check its exit code."""

    def run(line, code=0):
        words = line.split() if isinstance(line, str) else line
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
