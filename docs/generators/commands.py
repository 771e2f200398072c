"""Each command's help, and the keys that a small run of it prints."""

import json
import re
import subprocess
import sys
from functools import cache
from tempfile import TemporaryDirectory

from .markdown import code, fenced, listing, paragraphs, table

SHORT = "--set ending.steps=20"
RUNS = {
    "new": "agent bot.py",
    "check": "rule",
    "match": f"rule random --journal --replay game.replay {SHORT}",
    "evaluate": f"rule --games 2 --rows {SHORT}",
    "tournament": f"rule random --games 2 --workers 1 --out tournament {SHORT}",
    "reproduce": f"fibich --repeats 4 --variants 20:20:60 --workers 1 --out experiment {SHORT}",
    "benchmark": f"rule --games 12 --workers 1 {SHORT}",
    "balance": f"duel --agents rule random --games 4 --vary map_size=15,17 --workers 1 {SHORT}",
    "watch": "game.replay --verify",
    "battle": "--game compact --attackers knight=1",
}
# Objects whose keys come from the game or the user.
BY_NAME = re.compile(r"(attackers|defenders|_lost|parameters|settings|endings|troops|resources)$")


def run(words, folder=None):
    command = [sys.executable, "-m", "fiefdom", *words.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"fiefdom {words}: {done.stderr}")
    return done.stdout


@cache
def built_in():
    """The descriptions of scenarios, games, agents and presets, by name."""
    return json.loads(run("list --json"))


@cache
def sample_runs():
    """A folder with what the runs wrote, and what each printed."""
    folder = TemporaryDirectory()
    printed = {name: run(f"{name} {words} --json", folder.name) for name, words in RUNS.items()}
    return folder, {name: json.loads(text) for name, text in printed.items()}


def keys(value, path=""):
    """A row for each object within `value`: where it is, and its keys."""
    if isinstance(value, list) and value:
        yield from keys(value[-1], f"{path}[]")
    elif isinstance(value, dict) and value and not BY_NAME.search(path):
        yield code(path) if path else "top level", listing(value)
        for key, item in value.items():
            yield from keys(item, f"{path}.{key}".lstrip("."))


def page():
    overview = run("--help")
    parts = [fenced(overview)]
    for name in re.findall(r"^  (\w+)  ", overview.partition("Commands:")[2], re.MULTILINE):
        parts += [f"## `fiefdom {name}`", fenced(run(f"{name} --help"))]
        parts.append(table(("In its JSON", "Keys"), keys(sample_runs()[1].get(name))))
    return paragraphs(parts)
