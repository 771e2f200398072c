"""A class competition: whether its folders keep out of each other's way, and how long it takes.

    python benchmarks/competition.py

Each folder holds an `agent.py` and a `utils.py`. A third of them print, and four are faulty. It
exits with 1 unless just those four forfeit, each log holds only its own agent's words, and the
command's output is one JSON object.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

AGENT = """
import utils

class Student:
    def reset(self, seed):
        self.turns = 0

    def act(self, observation, action_mask):
        assert utils.NUMBER == {number}, "this is another student's utils.py"
        self.turns += 1
        if self.turns == 3:
            {deed}
        return utils.choose(action_mask.nonzero()[0], self.turns)
"""
UTILS = """
NUMBER = {number}

def choose(legal, turns):
    return legal[turns * (NUMBER + 1) % len(legal)]
"""
FAULTS = {  # by the words that the recorded cause must hold
    "ZeroDivisionError": "1 / 0",
    "an action is an integer or a name": "return 0.5",
    "ended with code 3": "import os; os._exit(3)",
    "took over": "import time; time.sleep(600)",
}


def hand_in(folder: Path, students: int) -> list[str]:
    """Write the class's folders, of which the first few are faulty. Return their names."""
    names = [f"student{number:02}" for number in range(students)]
    for number, name in enumerate(names):
        talk = "pass" if number % 3 else f"print({name!r})"
        deed = [*FAULTS.values()][number] if number < len(FAULTS) else talk
        (folder / name).mkdir()
        (folder / name / "agent.py").write_text(AGENT.format(number=number, deed=deed))
        (folder / name / "utils.py").write_text(UTILS.format(number=number))
    return names


def compete(folder: Path, students: int, *options: str) -> list[str]:
    """Hold the competition in `folder`, and list whatever went wrong."""
    names, games = hand_in(folder, students), 2 * (students - 1)
    command = [sys.executable, "-m", "fiefdom", "tournament", *names, "--games", str(games)]
    printed = subprocess.check_output([*command, "--out", "out", "--json", *options], cwd=folder)
    causes = {row["agent"]: row for row in json.loads(printed)["forfeit_causes"]}
    misses = [f"{name} forfeited" for name in names[len(FAULTS) :] if name in causes]
    for name, words in zip(names, FAULTS, strict=False):
        if name not in causes or words not in causes[name]["cause"]:
            misses.append(f"{name} has no forfeit for {words!r}")
    for number, name in list(enumerate(names))[len(FAULTS) :]:
        log = "".join(path.read_text() for path in folder.glob(f"out/logs/{name}-*.log"))
        if log.split() != ([] if number % 3 else [name] * games):
            misses.append(f"the log of {name} is not what it printed")
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--steps", type=int, default=720, help="of each duel")
    arguments, began = parser.parse_args(), time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        options = "--move-seconds", "2", "--set", f"ending.steps={arguments.steps}"
        misses = compete(Path(folder), arguments.students, *options)
    duels = arguments.students * (arguments.students - 1)
    print(*misses, f"{duels:,} duels in {time.perf_counter() - began:.0f} s", sep="\n")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
