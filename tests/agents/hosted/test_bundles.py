import os
import pickle
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import torch

import fiefdom
from fiefdom import InputError, make_agent, orders
from fiefdom.agents.hosted import bundles
from fiefdom.agents.hosted.bundles import bundle, bundle_spec
from fiefdom.agents.hosted.fingerprints import fingerprint
from fiefdom.agents.policies.weights import read_tensors, write_tensors

POLICY = Path(__file__).parents[2] / "samples" / "policy-v1.safetensors"
BOT = """
from pathlib import Path
import utils

class Bot:
    def __init__(self, book="", depth=1):
        self.book = book

    def act(self, observation, action_mask):
        from lib.deep import WORD
        table = Path(__file__).parent / "data" / "table.txt"
        return utils.WORD, WORD, table.read_text(), self.book and Path(self.book).read_text()
"""
FILES = {
    "ann/agent.py": BOT,
    "ann/utils.py": "import importlib\nWORD = importlib.import_module('words').WORD",
    "ann/words.py": "WORD = 'near'",
    "ann/lib/deep.py": "from .deeper import WORD",
    "ann/lib/deeper.py": "WORD = 'deep'",
    "ann/data/table.txt": "table",
}


@pytest.fixture(autouse=True)
def beside_ann(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    write(FILES)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def digest(spec):
    return bundle_spec(spec).digest


def test_a_shipped_bot_is_its_parameters_however_they_are_written():
    assert digest("rule") == digest("x=rule-v0:military=50,urge=50.0")
    assert len({digest(spec) for spec in ("rule", "rule:urge=51", "random", "idle")}) == 4


@pytest.mark.parametrize("spec", ["a=rule:urge=1", "a=ann:depth=2", "ann/agent.py:Bot", POLICY])
def test_a_spec_and_its_agent_have_one_bundle(spec):
    write({"ann/notes.txt": "", "ann/utils.py": ""})
    made, packed = make_agent(spec), bundle_spec(spec)
    assert (packed.label, packed.name) == (made.label, made.name)
    assert packed.digest == bundle(made).digest
    assert packed.is_users == ("ann" in made.name)


def test_a_policy_is_its_weights_wherever_they_lie():
    write({"run/result.json": "{}"})
    stored = Path(shutil.copy(POLICY, "run/policy.safetensors"))
    before = bundle_spec("run")
    assert before.digest == digest(POLICY) != digest("run:deterministic=true")
    header, weights = read_tensors(stored, "policy", 1)
    retrained = {name: one + 1 for name, one in weights.items()}
    write_tensors(stored, "policy", 1, header, retrained)
    assert digest("run") != before.digest
    shutil.rmtree("run")
    assert bundle(pickle.loads(pickle.dumps(before)).open(Path())).digest == before.digest


@pytest.mark.parametrize("spec", ["ann", "ann/agent.py"])
@pytest.mark.parametrize("file", FILES)
def test_a_change_to_any_file_that_an_agent_uses_makes_a_new_entrant(spec, file):
    before = digest(spec)
    write({file: FILES[file] + "\n# changed"})
    assert digest(spec) != before


@pytest.mark.parametrize("spec", ["{}", "{}/agent.py"])
def test_moving_an_agent_or_cluttering_its_folder_changes_nothing(spec):
    before = digest(spec.format("ann"))
    Path("ann").rename("bob")
    clutter = ["__pycache__/utils.pyc", ".git/HEAD", "venv/pyvenv.cfg", "venv/lib/a.py"]
    output = ["results.sqlite", "results.sqlite-wal", "results.lock", "games.csv", "report.html"]
    output.append("logs/ann-0123abcd.log")
    write({f"bob/{name}": "x" for name in [*clutter, *output, *(f"out/{one}" for one in output)]})
    assert digest("label=" + spec.format("bob")) == before


def test_a_file_is_not_changed_by_its_name_or_by_neighbours_that_it_does_not_use():
    file, folder = digest("ann/agent.py"), digest("ann")
    write({"ann/rival.py": BOT, "ann/data/other.txt": ""})
    assert digest("ann/agent.py") == digest("ann/rival.py") == file
    assert digest("ann") != folder


def test_parameters_count_and_a_file_among_them_counts_by_its_content():
    write({"a.txt": "one", "b.txt": "one", "c.txt": "two"})
    assert digest("ann:book=a.txt,depth=2") == digest("ann:depth=2,book=b.txt")
    specs = ["ann", "ann:depth=2", "ann:book=a.txt", "ann:book=c.txt", "ann:book=absent.txt"]
    assert len(set(map(digest, specs))) == len(specs)


def test_a_word_that_happens_to_name_a_folder_stays_a_word():
    write({"ann/utils.py": "", "fast/file": ""})
    assert bundle_spec("ann:book=fast").open(Path("far")).make(None, 0).book == "fast"


@pytest.mark.parametrize("spec", ["ann", "ann/agent.py"])
def test_a_bundle_plays_where_its_files_never_were(spec):
    write({"books/first.txt": "book", "ann/utils.py": "from words import WORD"})
    sent = pickle.dumps(bundle_spec(f"a={spec}:book=books/first.txt"))
    shutil.rmtree("ann")
    shutil.rmtree("books")
    for _ in range(2):  # the second finds the files unpacked
        agent = pickle.loads(sent).open(Path("far"))
        assert agent.make(None, 0).act(None, None) == ("near", "deep", "table", "book")
    assert agent.label == "a"


def test_a_module_travels_with_its_package_and_neighbours():
    write({"site/far_pack/__init__.py": "", "site/far_word.py": "WORD = 7"})
    write({"site/far_pack/bot.py": "from far_word import WORD\nclass Bot:\n act = lambda _: WORD"})
    sys.path.append(str(Path("site").resolve()))
    packed = bundle_spec("far_pack.bot:Bot")
    write({"site/far_word.py": "WORD = 8"})
    assert digest("far_pack.bot:Bot") != packed.digest
    shutil.rmtree("site")
    assert packed.open(Path("far")).make(None, 0).act() == 7


@pytest.mark.parametrize("spec", ["site/loud/bot.py", "loud.bot", "site/typo.py"])
def test_bundling_runs_none_of_a_users_code(spec):
    loud = "open('ran', 'w').close()\n'\\d'"
    write({"site/loud/__init__.py": loud, "site/loud/bot.py": loud, "site/typo.py": "def act(:"})
    sys.path.append(str(Path("site").resolve()))
    assert bundle_spec(spec).is_users
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("rul", "did you mean 'rule'"), ("absent.py", "no such file"), ("ann/data", "holds neither")],
)
def test_an_unknown_entrant_is_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        bundle_spec(spec)


def test_an_agent_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(bundles, "MAX_BUNDLE_BYTES", 2**20)
    write({"ann/video.bin": "x" * 2**20})
    with pytest.raises(InputError, match="ann: passes the limit of 1 MiB"):
        bundle_spec("ann")


class Keeper:
    def __init__(self, kept):
        self.kept = kept

    def act(self, observation, action_mask):
        return 0


@pytest.mark.parametrize(
    "make", [int, np.array, lambda n: {n}, lambda n: torch.tensor([n]), lambda n: lambda: n]
)
def test_an_instance_is_its_state(make):
    assert digest(Keeper(make(1))) == digest(Keeper(make(1))) != digest(Keeper(make(2)))


def test_an_instance_that_cannot_be_pickled_is_refused():
    with pytest.raises(InputError, match=r"Keeper cannot be sent.*lock"):
        bundle_spec(Keeper(threading.Lock()))


SCRIPT = """
import dataclasses
from fiefdom.agents.hosted.bundles import bundle_spec

def helper():
    return {answer}

@dataclasses.dataclass
class Bot:
    likes: frozenset = frozenset("abcdefgh")

    def act(self, observation, action_mask):
        return helper()
"""


@pytest.mark.slow
def test_a_class_of_a_script_is_its_code_in_every_run():
    def in_a_notebook(answer):
        cell = {"__name__": "__main__"}
        exec(SCRIPT.format(answer=answer), cell)
        return digest(cell["Bot"]())

    script = "\n\n" + SCRIPT.format(answer=1) + "print(bundle_spec(Bot()).digest)"
    settings = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=settings, text=True)
    assert printed.strip() == in_a_notebook(1) != in_a_notebook(2)


def test_fiefdoms_own_names_hash_as_they_did_in_the_first_release():
    names = [fiefdom.World, fiefdom.View, fiefdom.Knowledge, fiefdom.Scenario, fiefdom.roll_out]
    names += [fiefdom.battle, orders.Upgrade, orders.Refusal.TOO_POOR, orders.parse_order]
    assert fingerprint([*names, make_agent]) == "04cce6d30858e329"


def test_an_instance_that_holds_a_policy_is_the_same_entrant_at_each_loading():
    assert fingerprint([make_agent(POLICY)]) == fingerprint([make_agent(POLICY)])


def test_a_parameter_that_a_bot_gained_since_changes_its_hash_only_if_it_is_used():
    assert fingerprint(make_agent("planner")) == "38ce45d14d15aa43"
    assert fingerprint(make_agent("planner:trading=false")) != "38ce45d14d15aa43"
