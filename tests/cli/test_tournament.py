import json
from pathlib import Path

import fiefdom

LINE = "tournament idle [red]r=rule --games 4 --workers 1 --set ending.steps=60"


def test_the_table_lists_the_best_first_with_names_as_text(run):
    title, _, first, second = run(f"{LINE} --out cup").stdout.splitlines()
    assert title == "4 games of duel-v0 (modified), seed 0"
    assert (first.split()[:2], second.split()[:2]) == (["1", "[red]r"], ["2", "idle"])
    assert {"results.sqlite", "games.csv", "report.html"} <= {
        path.name for path in Path("cup").iterdir()
    }


def test_json_holds_the_fields_of_the_python_function(run):
    result = fiefdom.tournament(["idle", "[red]r=rule"], games=4, overrides={"ending.steps": 60})
    assert json.loads(run(f"{LINE} --json").stdout) == result.to_json()
    assert not list(Path().iterdir())


def test_a_duplicate_entrant_exits_with_its_cause(run):
    assert "duplicate entrants" in run("tournament rule rule", code=2).stderr


def test_a_second_run_says_what_it_found_stored(run):
    run(f"{LINE} --out cup")
    assert "Played 2 games, and found 4 stored" in run(f"{LINE} --out cup --games 6").stderr


def test_no_name_can_command_the_terminal(run):
    words = ["tournament", "idle", "\x1b[2Jr=rule", "--games", "2", "--set", 'name="\\e[2J"']
    printed = run(words).output
    assert "\x1b" not in printed
    assert printed.count("\\x1b[2J") == 2


def test_a_star_that_the_shell_left_alone_names_each_folder(run):
    for name in ("ann", "bob"):
        Path("[class]", name).mkdir(parents=True)
        Path("[class]", name, "agent.py").write_text("handed_in = 'twice'")
    refusal = run("tournament [class]/*", code=2).stderr
    assert f"{Path('[class]', 'ann')} and {Path('[class]', 'bob')} are the same agent" in refusal
    assert "nobody/*: no such file" in run("tournament nobody/* idle", code=2).stderr
