import ast
import subprocess
import sys
from pathlib import Path

import pettingzoo
import pytest

import fiefdom


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_names_that_editors_see_are_the_names_that_load():
    tree = ast.parse(Path(fiefdom.__file__).read_text(encoding="utf-8"))
    block = next(node for node in tree.body if isinstance(node, ast.If))
    declared = {alias.asname: line.module for line in block.body for alias in line.names}
    declared["orders"] += ".orders"
    assert declared == {name: f"fiefdom.{home}" for name, home in fiefdom._HOMES.items()}


@pytest.mark.parametrize("name", sorted(fiefdom._HOMES.keys() - fiefdom._NEED_TRAIN_EXTRA))
def test_a_public_name_is_listed_and_loads(name):
    assert name in dir(fiefdom)
    assert callable(fiefdom.orders.parse_order if name == "orders" else getattr(fiefdom, name))


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(fiefdom, "evalute")


def test_importing_the_package_and_its_commands_loads_no_large_library():
    loaded = run_python("import sys, fiefdom.cli.main; print(*sys.modules)").split()
    assert not {"torch", "numba", "numpy", "pydantic", "rich.console"} & set(loaded)


@pytest.mark.skipif(not hasattr(pettingzoo, "spec"), reason="this PettingZoo has no registry")
@pytest.mark.parametrize("order", ["fiefdom, pettingzoo", "pettingzoo, fiefdom"])
def test_the_environments_are_registered_whichever_is_imported_first(order):
    code = f"""
import {order}, gymnasium
print(gymnasium.spec("fiefdom/Duel-v0").kwargs["scenario"])
print(pettingzoo.spec("parallel", "fiefdom/Duel-v0").kwargs["scenario"])
"""
    assert run_python(code).split() == ["duel-v0", "duel-v0"]


def test_without_the_extra_training_names_the_install_command_and_help_still_works():
    code = """
import pydoc, sys
sys.modules.update(dict.fromkeys(["torch", "stable_baselines3", "sb3_contrib", "safetensors"]))
import fiefdom
pydoc.render_doc(fiefdom)
try:
    fiefdom.train
except fiefdom.InputError as error:
    print(error)
"""
    [line] = run_python(code).splitlines()
    assert 'pip install ".[train]"' in line
