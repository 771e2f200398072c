"""Writing a file whole or not at all."""

from pathlib import Path

import pytest

from fiefdom import InputError
from fiefdom.configs import files

OLD = files.FileKind("old", b"old")


@pytest.fixture
def held_open(monkeypatch):
    """Make the next few replacements fail, as on Windows while a reader has the file."""
    replace, refusals = Path.replace, []

    def refusing(self, target):
        if refusals:
            raise refusals.pop()
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(files, "RETRY_SECONDS", (0, 0))
    return lambda times: refusals.extend([PermissionError(13, "in use")] * times)


def test_a_file_that_is_briefly_held_open_is_still_replaced(tmp_path, held_open):
    held_open(2)
    files.write_text(tmp_path / "file", OLD, "new")
    assert (tmp_path / "file").read_bytes() == b"new"


def test_a_file_that_stays_held_open_keeps_what_it_had(tmp_path, held_open):
    (tmp_path / "file").write_bytes(b"old")
    held_open(3)
    with pytest.raises(InputError, match="in use"):
        files.write_text(tmp_path / "file", OLD, "new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
