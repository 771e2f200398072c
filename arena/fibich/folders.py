"""The experiment's folder: the files beside the results, and which folders it refuses."""

import json
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from fiefdom.agents.hosted.contents import CSV_FILE
from fiefdom.configs.files import FileKind, write_text
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.text import inert

from ..stores import check_own_folder, write_rows
from . import plots
from .games import COUNTS, PlayedGame
from .ledger import KIND, check_same_experiment
from .players import Parameters, parameter_sets
from .variants import Variant
from .write_up import write_up

JSON_FILE, WRITE_UP_FILE = "findings.json", "findings.md"
PLOTS = {
    "best_parameters.svg": plots.best_parameters,
    "champions.svg": plots.champions,
    "random_place.svg": plots.random_place,
}
FILES = {
    CSV_FILE: FileKind("the experiment's list of games", rb"game_offensive,game_defensive,"),
    JSON_FILE: FileKind("the experiment's findings", rb'\{\s*"experiment": "fibich"'),
    WRITE_UP_FILE: FileKind("the experiment's write-up", rb"# Fibich's experiment\s+Fiefdom "),
    **dict.fromkeys(PLOTS, FileKind("the experiment's plot", rb"<svg .*\. Games in each cell: ")),
}
PARAMETERS = (*Parameters._fields, "buildings", "defensive")


def check_folder(folder: Path, centre: Scenario, seed: int) -> None:
    check_own_folder(folder, KIND, FILES, partial(check_same_experiment, centre=centre, seed=seed))


def write_findings(folder: Path, summary: Mapping[str, Any]) -> None:
    texts = {name: draw(summary) for name, draw in PLOTS.items()}
    texts[JSON_FILE] = json.dumps(summary, indent=2) + "\n"
    texts[WRITE_UP_FILE] = write_up(summary, PLOTS)
    for name, text in texts.items():
        write_text(folder / name, FILES[name], text)


def write_csv(folder: Path, games: Iterable[PlayedGame], centre: Scenario) -> None:
    """A row for each player of each game, with the columns of Fibich's section 4.4."""
    limit, [nation] = (centre.ending.steps or 0) * centre.step_seconds, centre.game.nations
    kinds: list[tuple[Any, ...]] = [
        ("rule", *one, 100 - one.military, 100 - one.offensive) for one in parameter_sets()
    ]
    kinds.append(("random", *["N/A"] * len(PARAMETERS)))
    players = [(player, inert(nation), *kind) for player, kind in enumerate(kinds)]
    header = (
        *(f"game_{corner}" for corner in Variant._fields),
        *(*PlayedGame._fields[1:-1], "limit_second", "player", "nation", "type", *PARAMETERS),
        *("rank", "outcome", *COUNTS),
    )
    rows = (
        (*game.variant, *game[1:-1], limit, *player, *result)
        for game in games
        for player, result in zip(players, game.players.tolist(), strict=True)
    )
    write_rows(folder / CSV_FILE, FILES[CSV_FILE], header, rows)
