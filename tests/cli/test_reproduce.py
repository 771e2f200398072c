"""`fiefdom reproduce`."""

import json
from pathlib import Path

LINE = "reproduce fibich --repeats 1 --variants 20:20:60 --set ending.steps=20 --workers 1 --out a"


def test_it_prints_the_main_findings_or_all_as_json(run):
    assert "is not tested: that takes 4 repeats" in run(LINE).stdout
    printed = json.loads(run(f"{LINE} --json").stdout)
    assert printed == json.loads(Path("a/findings.json").read_text())
    assert [one["variant"] for one in printed["variants"]] == ["20:20:60"]


def test_an_unknown_experiment_is_refused(run):
    assert "did you mean 'fibich'" in run("reproduce fibick --out a", 2).stderr
