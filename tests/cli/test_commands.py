import json
from pathlib import Path

import pytest

import fiefdom

SHORT = "--set ending.steps=20"


def write_bot(name, line):
    text = f"class Bot:\n    def act(self, observation, action_mask):\n        {line}\n"
    Path(name).write_text(text, encoding="utf-8")


def test_version_is_the_packages(run):
    assert run("--version").stdout == f"fiefdom {fiefdom.__version__}\n"


@pytest.mark.slow
def test_all_that_is_listed_is_described_and_passes_its_check(run):
    listed, text = json.loads(run("list --json").stdout), run("list").stdout
    assert {"duel-v0", "skirmish-v0"} <= listed["scenarios"].keys() & listed["presets"].keys()
    for section, descriptions in listed.items():
        for name, description in descriptions.items():
            assert description
            assert name in text
            kind = "scenario" if name in listed["scenarios"] else section.removesuffix("s")
            assert kind == "preset" or f" {kind} (" in run(f"check {name}").stdout


def test_evaluate_prints_what_the_function_returns(run):
    line = f"evaluate rule --scenario skirmish --against random --games 3 --seed 2 {SHORT}"
    result = fiefdom.evaluate("rule", "skirmish", "random", 3, 2, overrides={"ending.steps": 20})
    assert json.loads(run(f"{line} --json").stdout) == result.to_json()
    assert json.loads(run(f"{line} --json --rows").stdout) == result.to_json(rows=True)
    assert f"{result.win_rate_low:.1%} to {result.win_rate_high:.1%}" in run(line).stdout


@pytest.mark.parametrize(
    "words",
    [
        "idle --against random rule --games 2",
        "idle --games 2 --against random --against rule",
        "idle --against=random rule --games 2",
        "--against random rule --games 2 idle",
    ],
)
def test_against_takes_every_word_up_to_the_next_option(run, words):
    fields = json.loads(run(f"evaluate {words} {SHORT} --json").stdout)
    assert (fields["agent"], fields["against"]) == ("idle-v0", ["random-v0", "rule-v0"])


def test_match_prints_the_journal_and_the_map_when_asked(run):
    result = fiefdom.match(["rule", "idle"], seed=3, overrides={"ending.steps": 20})
    line = f"match rule idle --seed 3 {SHORT}"
    plain, full = run(line).stdout, run(f"{line} --journal --map").stdout
    for part in ("\n".join(map(str, result.journal)), ". . . . ."):
        assert part in full
        assert part not in plain
    assert full.endswith(plain)
    assert json.loads(run(f"{line} --map --json").stdout) == result.to_json()


@pytest.mark.parametrize("command", ["check", "match", "evaluate --games 1"])
def test_with_json_an_agents_prints_go_to_stderr(run, command):
    write_bot("noisy.py", "return print('thinking') or 0")
    result = run(f"{command} noisy.py {SHORT} --json")
    assert json.loads(result.stdout)["scenario"] == "duel-v0 (modified)"
    assert "thinking" in result.stderr


@pytest.mark.parametrize("command", ["match", "evaluate --games 1"])
def test_names_are_printed_as_they_were_typed(run, command):
    assert "[/b][red]x" in run(f"{command} {SHORT} idle --set name='[/b][red]x'").stdout
    assert "[red]x[b]" in run(f"{command} {SHORT} [red]x[b]=idle").stdout


def test_a_module_in_the_current_folder_is_a_spec(run):
    write_bot("bot_in_this_folder.py", "return 0")
    assert "a working agent" in run("check bot_in_this_folder:Bot").stdout


def test_check_counts_an_agents_illegal_actions(run):
    write_bot("stubborn.py", "return action_mask.argmin()")
    fields = json.loads(run(f"check stubborn.py {SHORT} --json").stdout)
    assert (fields["steps"], fields["illegal_actions"]) == (20, 2 * 20)


def test_check_prints_a_resolved_scenario_that_loads_to_the_same_rules(run):
    Path("mine.yaml").write_text("extends: duel\nmap_size: 21")
    Path("resolved.json").write_text(run("check mine.yaml --set game.sight=3 --json").stdout)
    expected = fiefdom.load_scenario("duel", {"map_size": 21, "game.sight": 3})
    assert fiefdom.load_scenario("resolved.json").digest == expected.digest


def test_a_count_may_have_an_exponent(run):
    assert "seed 1500" in run(f"evaluate idle --against idle --games 2 --seed 1.5e3 {SHORT}").stdout


def test_check_validates_a_preset(run):
    Path("wide.yaml").write_text("network: {hidden: [256, 256]}")
    fields = json.loads(run("check wide.yaml --set ppo.gamma=0.9 --json").stdout)
    assert (fields["network"]["hidden"], fields["gamma"]) == ([256, 256], 0.9)
    Path("wide.yaml").write_text("gama: 0.9")
    assert "did you mean 'gamma'?" in run("check wide.yaml", code=2).stderr


def test_ctrl_c_exits_quietly(run):
    write_bot("interrupted.py", "raise KeyboardInterrupt")
    assert run("evaluate interrupted.py --games 1 --json", code=130).output == ""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("evaluate rul", "did you mean 'rule'"),
        ("evaluate rule --scenario dual", "did you mean 'duel'"),
        ("evaluate rule --games 0", "games is a whole number"),
        ("evaluate rule --games many", "--games"),
        ("evaluate rule --against", "--against"),
        ("evaluate rule --seed -1", "a seed is"),
        ("evaluate rule --games 1,000", "--games: 1,000 has a comma"),
        ("evaluate rule --games=1.000", "--games: the dot in 1.000"),
        ("train duel --minutes 1,5", "--minutes: 1,5 has a comma"),
        ("balance duel --vary ending.steps=1,000,2,000", "1,000,2,000 has a comma"),
        ("evaluate rule --set players", "expected dotted.key=value"),
        ("evaluate rule --set ending.stepz=3", "did you mean 'steps'"),
        ("evaluate rule --set ending.steps=null", "no step limit"),
        ("evaluate broken.py --games 1", "ZeroDivisionError"),
        ("match idle idle idle", "too few for 3 agents"),
        ("match idle [/b]", "[/b]: no such file"),
        ("check broken.py", "broken.py, line 3"),
        ("check broken.yaml", "broken.yaml, line 2: playerz"),
        ("check absent.yaml", "absent.yaml: no such file"),
        ("check skirmsh", "did you mean 'skirmish'"),
        ("check compact --set sight=-1", "sight"),
        ("new bot x.py", "'game', 'scenario', 'agent'"),
        ("new agent x.yaml", "ends in .py"),
        ("new game .", "ends in .yaml"),
        ("new game broken.py/x.yaml", "cannot create"),
    ],
)
def test_bad_input_exits_2_with_the_cause_and_nothing_on_stdout(run, line, cause):
    write_bot("broken.py", "return 1 / 0")
    Path("broken.yaml").write_text("extends: duel\nplayerz: 3")
    result = run(f"{line} --json" if not line.endswith("--against") else line, code=2)
    assert cause in result.stderr
    assert result.stdout == ""


def test_check_refuses_a_caretaker_that_is_no_shipped_bot(run):
    inactivity = "inactivity={steps: {min: 1, max: 1}, caretaker: rulle}"
    assert "inactivity.caretaker" in run(["check", "duel", "--set", inactivity], code=2).stderr


def test_evaluate_names_the_allies(run):
    line = "evaluate idle --scenario teams --allies rule random --games 1 --set ending.steps=2"
    assert "idle with rule-v0, random-v0 against rule-v0" in run(line).stdout


def test_a_match_of_teams_shows_them(run):
    assert "team" in run("match idle --scenario teams --set ending.steps=2").stdout.split()


def test_evaluate_prints_the_same_with_workers_and_checks_a_clusters_address(run):
    line = "evaluate rule --against random --games 4 --set ending.steps=60 --json --rows"
    assert run(f"{line} --workers 1").stdout == run(line).stdout
    assert "workers is a whole number" in run(f"{line} --workers 0", code=2).stderr
    assert "address is like tcp://" in run(f"{line} --cluster 127.0.0.1", code=2).stderr
