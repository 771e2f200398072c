import pytest
from argon2 import PasswordHasher
from support.servers import POLITICS, options, served


@pytest.fixture(autouse=True)
def quick_hashes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fiefdom.server.people.accounts.HASHER", PasswordHasher(1, 8, 1))
        yield


@pytest.fixture
def server(tmp_path):
    """A paused world of `compact`."""
    with served(tmp_path / "world") as running:
        yield running


@pytest.fixture
def council(tmp_path):
    """One with politics, in which all see each other."""
    with served(tmp_path / "world", options("council", POLITICS)) as running:
        yield running
