"""What keeps the suite quick: one thread a process, and no work that is done twice."""

import compileall
import gc
import os
import shutil
from pathlib import Path
from py_compile import PycInvalidationMode

import pytest

pytest.register_assert_rewrite("support.invariants")

os.environ["SDL_VIDEODRIVER"] = "dummy"  # "human" mode opens its windows in memory
os.environ["FIEFDOM_SPECIALISE"] = "0"  # or each large game would be compiled for itself
# There is a worker for each core already. A test that is about processes asks for them by number.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"):
    os.environ[name] = "1"

LAYERS = ("agents", "arena", "cli", "configs", "engine", "envs", "server", "training", "viewer")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
FEW_RESAMPLES = 79  # the limits of 95% fall on the second from each end


def is_whole_suite(config):
    return config.args_source != config.ArgsSource.ARGS and not config.option.keyword


def pytest_configure(config):
    """Dozens of Pythons start. Where none may write bytecode, each would compile our sources."""
    if os.environ.get("PYTHONDONTWRITEBYTECODE") and is_whole_suite(config) and not worker(config):
        for folder in LAYERS:
            compileall.compile_dir(
                Path(__file__).parents[1] / folder,
                quiet=2,
                invalidation_mode=PycInvalidationMode.CHECKED_HASH,
            )


def worker(config):
    return getattr(config, "workerinput", {}).get("workerid")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The libraries' million objects last to the end, so the collector need not look at them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def compiled(request):
    """Two workers compile a size class each, or one would wait for the other."""
    from support.compiling import compile_for

    scenario = {"gw0": "duel", "gw1": "polis"}.get(worker(request.config))
    if scenario and is_whole_suite(request.config):
        compile_for(scenario)


@pytest.fixture(scope="session", autouse=True)
def few_resamples():
    """The bootstrap is most of what a small tournament costs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fiefdom.arena.ratings.RESAMPLES", FEW_RESAMPLES)
        yield


@pytest.fixture(scope="module")  # Playwright holds the thread's event loop for as long as it runs
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which(os.environ.get("FIEFDOM_CHROMIUM", "chromium"))
    if path is None:
        give_up = pytest.fail if os.environ.get("FIEFDOM_REQUIRE_BROWSER") else pytest.skip
        give_up("the browser's tests need `chromium` on PATH, or its path in FIEFDOM_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)
