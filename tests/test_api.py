import os
import subprocess
import sys

import pettingzoo
import pytest

import fiefdom


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", sorted({*fiefdom.__all__} - {"sb3_vec_env", "train"}))
def test_a_public_name_is_listed_and_loads(name):
    assert name in dir(fiefdom)
    assert callable(fiefdom.orders.parse_order if name == "orders" else getattr(fiefdom, name))


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(fiefdom, "evalute")


def test_importing_the_package_loads_no_engine_and_hooks_no_import():
    code = """
import sys, gymnasium, pettingzoo
finders = list(sys.meta_path)
import fiefdom.cli.main
assert sys.meta_path == finders
print(*sys.modules)
"""
    assert not {"torch", "numba", "pydantic", "rich.console"} & set(run_python(code).split())


@pytest.mark.parametrize("as_module", [False, True])
def test_the_commands_help_loads_no_large_library(as_module, tmp_path):
    script = tmp_path / "bin" / "fiefdom"
    script.parent.mkdir()
    script.write_text("from fiefdom.cli.main import main; main()")
    command = [sys.executable, *(["-m", "fiefdom"] if as_module else [script]), "--help"]
    variables = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=variables, check=True)
    loaded = set(done.stderr.split())
    assert "typer" in loaded
    assert not {"torch", "numba", "numpy", "pydantic", "rich.console"} & loaded


@pytest.mark.skipif(not hasattr(pettingzoo, "spec"), reason="this PettingZoo has no registry")
@pytest.mark.parametrize("order", ["fiefdom, pettingzoo", "pettingzoo, fiefdom"])
def test_the_environments_are_registered_whichever_is_imported_first(order):
    code = f"""
import {order}, gymnasium
print(gymnasium.spec("fiefdom/Duel-v0").kwargs["scenario"])
print(pettingzoo.spec("parallel", "fiefdom/Duel-v0").kwargs["scenario"])
"""
    assert run_python(code).split() == ["duel-v0", "duel-v0"]


@pytest.mark.slow
def test_without_the_extra_training_names_the_install_command_and_help_still_works():
    code = """
import pydoc, sys, scipy.stats  # which would take the None below for PyTorch
sys.modules.update(dict.fromkeys(["torch", "stable_baselines3", "sb3_contrib"]))
import fiefdom
assert "class BatchEnv" in pydoc.plain(pydoc.render_doc(fiefdom))
from fiefdom import *
try:
    fiefdom.train
except fiefdom.InputError as error:
    print(error)
"""
    [line] = run_python(code).splitlines()
    assert 'pip install ".[train]"' in line


def test_without_ray_rllib_env_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(fiefdom.InputError, match=r'pip install "\.\[rllib\]"'):
        fiefdom.rllib_env()
