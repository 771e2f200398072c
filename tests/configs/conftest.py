import shutil
from pathlib import Path

import pytest

import fiefdom


@pytest.fixture
def feud(tmp_path):
    """A copy of a scenario file, with its game "hamlet.yaml" beside it."""
    for name in ("feud.yaml", "hamlet.yaml"):
        shutil.copy(Path(__file__).with_name(name), tmp_path)
    return tmp_path / "feud.yaml"


@pytest.fixture
def write(feud):
    """Writes a file beside the scenario."""

    def write_file(name, text):
        path = feud.parent / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file


@pytest.fixture
def refusal():
    """The message with which a scenario is refused."""

    def message(scenario, overrides=None):
        with pytest.raises(fiefdom.ConfigError) as caught:
            fiefdom.load_scenario(scenario, overrides)
        return str(caught.value)

    return message
