"""Fixed-priority scripts for the duel: the dull tricks that must not beat `veteran`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.task import Task

ECONOMY = "upgrade:mine upgrade:vault upgrade:farm upgrade:hall"
FOUND = "found:site0 upgrade:mine"
DEFEND = "upgrade:wall train:spearman:max upgrade:farm upgrade:barracks"
SUPPORT = "recall:support0 support:own0:guards"
AXES = "train:axeman:max upgrade:farm upgrade:barracks"
CONQUER = "attack:rival0:conquest train:lord:1"
# No script, but the same trick played well: `veteran` with its attacks off, tuned against itself.
PACIFIST = (
    "veteran:margin=100,fresh=9999,army=0,reach=0,bargain=9999,"
    "scouts=1.5,payback=1.1,founding=38,guard=0.083,caution=1.1,burden=17,sprint=47,dread=1.8"
)


class Script:
    """Plays the first legal action of a list. The game is split evenly among several lists."""

    def __init__(self, *phases: str) -> None:
        self.phases = [[*phase.split(), "wait"] for phase in phases]

    def setup(self, task: Task) -> None:
        self.clock = task.feature_names.index("clock.time_left")
        self.ranks = np.zeros((len(self.phases), len(task.action_names)), np.int64)
        for ranks, names in zip(self.ranks, self.phases, strict=True):
            for rank, name in enumerate(reversed(names), start=1):
                ranks[task.action_names.index(name)] = rank

    def act_batch(self, observations: NDArray[Any], masks: NDArray[Any], *_: Any) -> Any:
        phases = ((1 - observations[:, self.clock]) * len(self.phases)).astype(np.int64)
        return (self.ranks[phases] * masks).argmax(axis=1)


SCRIPTS = {
    "economy only": Script(ECONOMY),
    "economy and walls": Script(f"upgrade:mine upgrade:wall {ECONOMY}"),
    "economy and defenders": Script(f"{ECONOMY} upgrade:barracks", *[f"upgrade:mine {DEFEND}"] * 7),
    "every building": Script(f"{FOUND} {ECONOMY} upgrade:wall upgrade:barracks"),
    "found at once": Script("found:site0", *[f"{FOUND} upgrade:vault"] * 7),
    "found, then defend": Script(FOUND, FOUND, *[DEFEND] * 3, *[f"{ECONOMY} {DEFEND}"] * 2),
    "found and defend by turns": Script(
        *[f"{FOUND} upgrade:vault", f"{FOUND} upgrade:vault", f"upgrade:mine {DEFEND}"] * 8
    ),
    "defend, then build": Script("upgrade:mine", *[DEFEND] * 4, *[f"{FOUND} {ECONOMY}"] * 3),
    "defend and support": Script(FOUND, *[f"{SUPPORT} {DEFEND}", f"{FOUND} {ECONOMY}"] * 3),
    "raid without pause": Script(f"attack:rival0:raid upgrade:mine {AXES}"),
    "rush with axemen": Script("upgrade:barracks", *[AXES, f"attack:rival0:assault {AXES}"] * 12),
    "rush with knights": Script(
        "upgrade:mine upgrade:barracks",
        *["train:knight:max upgrade:farm", "attack:rival0:assault train:knight:max"] * 4,
    ),
    "rush with a lord": Script(
        f"{ECONOMY} upgrade:barracks", *[AXES, f"{CONQUER} upgrade:vault upgrade:hall"] * 4
    ),
}
