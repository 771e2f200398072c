"""The manual's examples run, and what it lists is complete."""

import importlib
import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

import fiefdom
from fiefdom.agents.hosted.bundles import bundle_spec
from fiefdom.cli.main import app
from fiefdom.engine.state.codes import Happening

ROOT = next(folder for folder in Path(__file__).parents if (folder / "pyproject.toml").exists())
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if page.name != "architecture.md"  # its code is excerpts
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def save_files(page):
    """Write each YAML example under the name in its first line."""
    files = {Path(text.split()[1]): text for text in blocks(page, "yaml")}
    for file, text in files.items():
        file.write_text(text, "utf-8")
    return list(files)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_a_pages_examples_run_in_order(page):
    names = {}
    for example in blocks(page, "python"):
        exec(example, names)
    assert names.keys() - {"__builtins__"}


def test_every_command_that_is_shown_has_real_options():
    commands = get_command(app).commands
    scripts = "".join(script for page in PAGES for script in blocks(page, "sh"))
    shown = re.findall(r"\bfiefdom (.*)", scripts.replace("\\\n", " "))
    assert shown
    for name, *words in map(shlex.split, shown):
        commands[name].make_context(name, words).close()  # or --json would hold on to stdout


def test_a_mistake_is_reported_as_shown():
    save_files("docs/games.md")
    assert len(fiefdom.World("siege.yaml", seed=0).standings()) == 6
    Path("siege.yaml").write_text(Path("siege.yaml").read_text().replace("attack", "atack"))
    with pytest.raises(fiefdom.ConfigError) as caught:
        fiefdom.load_scenario("siege.yaml")
    assert blocks("docs/games.md", "text") == [f"{caught.value}\n"]


def test_the_drawn_map_is_crossed_at_its_ford():
    world = fiefdom.World(*save_files("docs/guides/terrain.md"), seed=0)
    assert (4, 2) in world.atlas().path(*world.scenario.map.starts)


def test_the_example_drill_starts_with_no_army():
    world = fiefdom.World(save_files("docs/games.md")[-1], seed=0)
    assert world.view(0).city.garrison == {"scout": 4}


@pytest.mark.slow
def test_the_tutorials_bot_beats_random_and_loses_to_rule():
    names = {}
    exec(blocks("docs/tutorial.md", "python")[0], names)
    assert fiefdom.evaluate(names["Builder"], "duel-v1", "random", games=2).wins == 2
    assert fiefdom.evaluate(names["Builder"], "duel-v1", "rule", games=2).losses == 2


def test_every_group_of_features_is_explained():
    heads = " ".join(re.findall(r"^\| ([^|]+)", PAGES["docs/environments.md"], re.MULTILINE))
    for scenario in ("skirmish", "teams", "polis"):
        for group in fiefdom.BatchEnv(scenario, rule_features=True).feature_groups:
            assert f"`{group}`" in heads


def test_every_page_is_in_the_contents():
    linked = {f"docs/{link}" for link in re.findall(r"\]\((.*?)\)", PAGES["docs/index.md"])}
    assert PAGES.keys() - linked == {"README.md", "docs/index.md"}


def test_every_key_of_a_scenario_has_a_comment_for_the_reference(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs")
    settings = importlib.import_module("generators.settings")
    schemas = settings.schemas(fiefdom.Scenario)
    assert "game.units.NAME" in schemas.values()
    for schema in schemas:
        assert schema.model_fields.keys() <= settings.meanings(schema).keys(), schema


def test_the_journals_kinds_are_listed_in_order():
    page = (ROOT / "docs" / "reference" / "files.md").read_text("utf-8")
    listed = re.findall(r"`(\w+)`", page.partition("in this order:")[2].partition(".")[0])
    assert listed == [happening.name.lower() for happening in Happening]


def test_the_leaderboards_champions_are_those_that_ship():
    champion = bundle_spec("champion-v1").digest
    files = (ROOT / "docs" / "results" / "leaderboard").glob("*.json")
    results = [one for one in map(fiefdom.load_benchmark, files) if one.protocol == "ladder-v1"]
    met = {rung.digest for one in results for rung in one.ladder if rung.name == "champion-v1"}
    assert met == {champion}


def test_the_leaderboard_is_what_its_files_give(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs")
    page = importlib.import_module("generators.leaderboard").page()
    assert page == PAGES["docs/results/leaderboard.md"]
