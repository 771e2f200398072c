"""docs/games.md is true."""

import re
from pathlib import Path

import pytest
from pydantic import BaseModel

import fiefdom
from fiefdom.configs import attendance, buildings, game, scenario, setups, technologies
from fiefdom.configs.documents import parse_document
from fiefdom.configs.schema import Settings

PAGE = (Path(__file__).parents[2] / "docs" / "games.md").read_text(encoding="utf-8")
MODELS = {
    model.__name__: model
    for module in (attendance, buildings, game, scenario, setups, technologies)
    for model in vars(module).values()
    if isinstance(model, type) and issubclass(model, Settings)
    if model not in (Settings, game.Range)
}


@pytest.mark.parametrize("name", MODELS)
def test_every_key_is_listed_with_its_default(name):
    section = re.search(rf"^#+ {name}\n(.*?)^#", PAGE, re.DOTALL | re.MULTILINE)[1]
    rows = re.findall(r"^\| (`[^|]+)\|([^|]+)\|", section, re.MULTILINE)
    listed = {key: cell.strip() for keys, cell in rows for key in re.findall(r"\w+", keys)}
    fields = MODELS[name].model_fields
    assert listed.keys() == fields.keys()
    for key in fields.keys() - {"name"}:
        assert fields[key].is_required() == (not listed[key]), key
        if listed[key]:
            default = {} if isinstance(fields[key].default, BaseModel) else fields[key].default
            assert parse_document(listed[key].strip("`"), key).data == default, key


def test_the_examples_play_and_the_error_is_as_shown(tmp_path, monkeypatch, refusal):
    monkeypatch.chdir(tmp_path)
    for text, name in re.findall(r"```yaml\n(# (\S+)\n.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(text)
    world = fiefdom.World("siege.yaml", seed=0)
    world.step(["train:soldier:1"])
    assert len(world.standings()) == 6
    Path("siege.yaml").write_text(Path("siege.yaml").read_text().replace("attack", "atack"))
    assert f"```text\n{refusal('siege.yaml')}\n```" in PAGE
