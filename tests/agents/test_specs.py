import pickle
import sys
from pathlib import Path
from textwrap import dedent

import pytest

import fiefdom
from fiefdom import InputError, make_agent
from fiefdom.agents.spec_syntax import Spec, parse_spec

BOT = """
class Bot:
    def __init__(self, depth=1, careful=False, word=""):
        self.settings = depth, careful, word

    def act(self, observation, action_mask):
        return 0
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(dedent(text), encoding="utf-8")


def instance_of(spec):
    return make_agent(spec).make(None, 0)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("rule", Spec("rule")),
        ("hawk=rule:military=75,urge=70", Spec("rule", "hawk", None, "military=75,urge=70")),
        ("my hawk = rule", Spec("rule", "my hawk")),
        ("team/ann=rule", Spec("rule", "team/ann")),
        ("ppo:v2=rule:urge=70", Spec("rule", "ppo:v2", None, "urge=70")),
        ("rule:hawk=rule:military=75", Spec("rule", "rule:hawk", None, "military=75")),
        (r"lr=0.1\12:30 = idle", Spec("idle", r"lr=0.1\12:30")),
        ("rule:miltary=idle", Spec("rule", None, None, "miltary=idle")),
        ("rulle:military=idle", Spec("rulle", None, None, "military=idle")),
        ("gone:Bot:fallback=rule", Spec("gone", None, "Bot", "fallback=rule")),
        ("gone.py:fallback=rule", Spec("gone.py", None, None, "fallback=rule")),
        ("bots/mine.py:MyBot", Spec("bots/mine.py", None, "MyBot")),
        ("pack.mine:MyBot:depth=2", Spec("pack.mine", None, "MyBot", "depth=2")),
        (r"C:\bots\mine.py", Spec(r"C:\bots\mine.py")),
        (
            r"a=C:\my bots\b.py:Bot:file=D:\w.pt",
            Spec(r"C:\my bots\b.py", "a", "Bot", r"file=D:\w.pt"),
        ),
        ("C:/runs/a:deterministic=true", Spec("C:/runs/a", None, None, "deterministic=true")),
        (
            "runs/lr=3/policy:deterministic=true",
            Spec("runs/lr=3/policy", None, None, "deterministic=true"),
        ),
    ],
)
def test_a_spec_splits_into_label_source_class_and_options(text, parts):
    assert parse_spec(text) == parts


def test_a_label_with_a_slash_or_a_colon_may_name_a_users_agent():
    write({"ann/agent.py": BOT})
    assert make_agent("class:a/ann=ann/agent.py").label == "class:a/ann"
    assert parse_spec("ann:fallback=rule") == Spec("ann", None, None, "fallback=rule")


def test_a_path_that_exists_is_never_read_as_a_label():
    write({"depth=3/agent.py": BOT})
    assert make_agent("depth=3").label == "depth=3"


def test_a_bare_name_means_version_zero_and_the_label_is_what_was_typed():
    names = [(one.label, one.name) for one in map(make_agent, ["rule", "x=rule-v0:urge=1"])]
    assert names == [("rule", "rule-v0"), ("x", "rule-v0:urge=1")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("", "is no agent spec"),
        ("rul", "did you mean 'rule'"),
        ("rule-v9", "unknown agent 'rule-v9'"),
        ("rule:militry=5", r"did you mean 'military'\? \(military, .*aggressiveness, urge\)"),
        ("rule:zzz=5", "choose from military, .*aggressiveness, urge"),
        ("rule:military=101", "military: should be less than or equal to 100"),
        ("rule:military=lots", "military: should be a valid number"),
        ("rule:military=60,buildings=60", "military, buildings must add up to 100, not 120"),
        ("rule:urge=1,urge=2", "'urge' is given twice"),
        ("rule:urge=1,military", "expected key=value"),
        ("rule:urge", "write urge=VALUE"),
        ("idle:speed=1", "unknown parameter 'speed'"),
        ("planner:depth=3", "nodes.*growth"),
        ("planner:nodes=257", "nodes.*256"),
        ("planner:peace=2", "peace.*1"),
        ("planner:army_price=-1", "army_price.*0"),
        ("planner:loyal=1", "loyal.*boolean"),
        ("npc:mood=3", "construction, research, recruitment"),
        ("npc:military=101", "military.*100"),
        ("npc:sleep=2", "sleep.*boolean"),
        ("mcts:depth=3", "budget, horizon, stride, samples, script, rivals, exploration"),
        ("osla:exploration=1", "unknown parameter 'exploration'"),
        ("rhea:population=0", "population: should be greater than or equal to 1, not 0"),
        ("mcts:budget=100000000", "budget: should be less than or equal to 10000000"),
        ("mcts:script=mcts", "'idle', 'random', 'rule'"),
        ("veteran:military=50", "payback"),
        ("rusher:payback=1", "aggressiveness"),
        ("veteran:margin=-1", "margin.*0"),
        ("boomer:urge=101", "urge.*100"),
        ("absent.py", "absent.py: no such file"),
        ("runs/absent", "no such file"),
        (7, "is no agent: it has none of act_batch, act_knowledge, act_view, act"),
    ],
)
def test_a_bad_spec_is_refused_with_the_cause(spec, cause):
    with pytest.raises(InputError, match=cause):
        make_agent(spec)


@pytest.mark.parametrize(
    "source", ["mine/agent.py", "mine/agent.py:Bot", "mine", "é b/my-bot.v2.py"]
)
def test_options_reach_the_class_as_typed_values(source):
    write({"mine/agent.py": BOT, "é b/my-bot.v2.py": BOT})
    assert instance_of(f"{source}:depth=3,careful=true,word=no").settings == (3, True, "no")


def test_an_importable_module_is_a_source(tmp_path, monkeypatch):
    write({"site/specs_pack/__init__.py": "", "site/specs_pack/mine.py": BOT})
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert instance_of("specs_pack.mine:Bot:depth=2").settings[0] == 2
    with pytest.raises(InputError, match="no such file, folder or module"):
        make_agent("specs_pack.absent")


@pytest.mark.parametrize("fault", ["import absent_library", "1 / 0"])
def test_a_module_in_a_broken_package_reports_the_packages_fault(tmp_path, monkeypatch, fault):
    write({"site/broken_pack/__init__.py": fault, "site/broken_pack/mine.py": BOT})
    monkeypatch.syspath_prepend(tmp_path / "site")
    with pytest.raises(InputError, match=r"__init__\.py, line 1"):
        make_agent("broken_pack.mine")


@pytest.mark.parametrize(
    ("text", "spec", "cause"),
    [
        (BOT, "bot.py:Bott", "did you mean 'Bot'"),
        (BOT, "bot.py:dept=2", r"Bot\(depth=1, careful=False, word=''\).*'dept'"),
        (BOT + "class Other(Bot): pass", "bot.py", "holds Bot, Other; name one"),
        ("x = 1", "bot.py", "no class in it has a method"),
        ("def act(:", "bot.py", "SyntaxError.*line 1"),
        ("\nimport absent_library", "bot.py", r"absent_library.*bot\.py, line 2"),
        ("raise SystemExit(3)", "bot.py", "SystemExit"),
    ],
)
def test_a_file_that_gives_no_agent_is_refused_with_the_cause(text, spec, cause):
    write({"bot.py": text})
    with pytest.raises(InputError, match=cause):
        make_agent(spec)


def test_a_base_class_from_a_neighbour_is_not_taken_for_the_agent():
    write({"base.py": BOT, "bot.py": "from base import Bot\nclass Mine(Bot): pass"})
    assert type(instance_of("bot.py")).__name__ == "Mine"


def test_a_file_that_is_edited_is_read_again():
    write({"bot.py": BOT})
    make_agent("bot.py")
    write({"bot.py": BOT.replace("depth=1", "depth=9")})
    assert instance_of("bot.py").settings[0] == 9


STUDENT = """
import utils
from lib.deep import OWNER

class Bot:
    def __init__(self):
        self.notes = utils.Notes()

    def act(self, observation, action_mask):
        import late
        return utils.OWNER, OWNER, late.OWNER
"""


def write_student(name):
    write(
        {
            f"{name}/agent.py": STUDENT,
            f"{name}/utils.py": f"OWNER = {name!r}\nclass Notes: pass",
            f"{name}/lib/deep.py": "from utils import OWNER",
            f"{name}/late.py": "from utils import OWNER",
        }
    )


def test_folders_with_the_same_file_names_each_import_their_own(monkeypatch):
    monkeypatch.setitem(sys.modules, "utils", pytest)  # the program has one of its own, too
    write_student("ann")
    write_student("bob")
    ann, bob = instance_of("ann"), instance_of("bob")
    assert (bob.act(None, None), ann.act(None, None)) == (("bob",) * 3, ("ann",) * 3)
    assert sys.modules["utils"] is pytest


def test_a_neighbour_hides_neither_the_standard_library_nor_an_installed_package():
    write({"random.py": "1 / 0", "yaml/notes.txt": ""})
    write({"bot.py": "from random import Random\nfrom yaml import safe_load" + BOT})
    assert make_agent("bot.py").form == "act"


def test_an_agent_and_its_memory_unpickle_where_its_file_was_never_imported():
    write_student("ann")
    stored = pickle.dumps((make_agent("a=ann"), instance_of("ann")))
    package = type(instance_of("ann")).__module__.partition(".")[0]
    for name in [name for name in sys.modules if name.startswith(package)]:
        del sys.modules[name]
    agent, instance = pickle.loads(stored)
    assert (agent.label, instance.act(None, None)) == ("a", ("ann",) * 3)
    assert type(instance.notes).__name__ == "Notes"


@pytest.mark.slow
def test_a_path_object_is_a_spec():
    write({"rule/agent.py": BOT})
    result = fiefdom.match([Path("rule"), "idle"], overrides={"ending.steps": 2})
    assert [one.agent for one in result.standings] == ["rule", "idle-v0"]
