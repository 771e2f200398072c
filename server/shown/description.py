"""What a client needs to draw a game. It is the same for everyone, and holds no seed."""

from typing import Any

from fiefdom.configs.version import VERSION
from fiefdom.engine.mechanics.seats.placement import COMPASS
from fiefdom.engine.tables.rulebook import Rulebook
from fiefdom.viewer.page.header import describe_game
from fiefdom.viewer.palette import marks_of
from fiefdom.viewer.replays.action_log import names_of
from fiefdom.viewer.replays.header import Header
from fiefdom.viewer.replays.recorder import setting_of


def describe_for_clients(book: Rulebook) -> dict[str, Any]:
    scenario, teams = book.scenario, book.scenario.team_by_seat
    header = Header.model_construct(**setting_of(scenario), names=names_of(book), version=VERSION)
    in_rings = scenario.frontier is None and not scenario.map.starts
    marks = zip(marks_of(teams), teams, strict=True)
    return describe_game(header) | {
        "scenario": header.scenario,
        "players": [mark._asdict() | {"team": team} for mark, team in marks],
        "directions": COMPASS if in_rings else (),
    }
