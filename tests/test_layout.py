"""The shape of the source."""

import ast
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
LAYERS = [name for name in PROJECT["tool"]["setuptools"]["package-dir"].values() if name != "api"]
LINKS = ROOT / "src" / "fiefdom"
with_links = pytest.mark.skipif(not (LINKS / "engine").is_dir(), reason="this clone has no links")


@pytest.fixture(scope="module")
def modules():
    """By name: its package, and its syntax tree."""
    paths = (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py"))
    trees = {}
    for path in paths:
        if "templates" not in path.parts:
            package = ".".join(["fiefdom", *path.parent.relative_to(ROOT).parts])
            name = package if path.stem == "__init__" else f"{package}.{path.stem}"
            trees[name] = package, ast.parse(path.read_bytes())
    assert len(trees) > 200
    return trees


@with_links
def test_the_links_are_laid_out_as_the_package_is():
    wanted = [*(ROOT / "api").glob("*.*"), *(ROOT / layer for layer in LAYERS)]
    found = {link.name: link.resolve() for link in LINKS.iterdir() if link.is_symlink()}
    assert found == {path.name: path.resolve() for path in wanted}


@pytest.mark.slow
def test_no_class_name_is_used_twice(modules):
    nodes = (node for _, tree in modules.values() for node in tree.body)
    classes = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in classes.items() if count > 1] == []


def test_imports_within_a_layer_are_relative_and_form_no_circle(modules):
    """Those in functions and for type checkers count too."""
    imports = {name: set() for name in modules}
    for name, (package, tree) in modules.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                origin = resolve_name("." * node.level + (node.module or ""), package)
                assert node.level or origin.split(".")[:2] != name.split(".")[:2], name
                members = (f"{origin}.{alias.name}" for alias in node.names)
                imports[name] |= {one if one in modules else origin for one in members}
    TopologicalSorter(imports).prepare()  # raises, and names the circle
