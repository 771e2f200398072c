"""A replay as one HTML page that needs no server, network or build step.

Its styles and scripts are the files in `web/`. Its policy lets it run those and load nothing.
"""

import base64
import hashlib
import html
from collections.abc import Iterable
from pathlib import Path
from string import Template

from fiefdom.configs.files import FileKind

from ..replays.replay import Replay
from .header import describe
from .packing import pack
from .tables import detail_every, page_tables

PAGE = FileKind("a Fiefdom replay page", "<!doctype html>.*<title>[^<]* · Fiefdom</title>".encode())
WEB = Path(__file__).parent.with_name("web")
STYLES = ("layout", "panels", "controls")
# They share one scope. Each comes after those that it uses as it loads.
SCRIPTS = (
    *("basics", "data", "game", "views", "fog", "store", "dom", "tips", "words", "moments"),
    *("camera", "realms", "land", "terrain", "cities", "armies", "map", "charts", "timeline"),
    *(
        "standings",
        "ledger",
        "city_panel",
        "report_panel",
        "policy_panel",
        "panels",
        "controls",
        "main",
    ),
)


def render_page(replay: Replay) -> str:
    """The page's text. Write it as UTF-8."""
    style, script = _joined(STYLES, "css"), '"use strict";\n' + _joined(SCRIPTS, "js")
    header, every = replay.header, detail_every(replay)
    return Template(_joined(["page"], "html")).substitute(
        policy=_policy(style, script),
        title=html.escape(f"{header.name}, seed {header.seed} · Fiefdom"),
        style=style,
        script=script,
        replay=pack(describe(replay) | {"detail_every": every}, page_tables(replay, every)),
    )


def _joined(names: Iterable[str], suffix: str) -> str:
    return "\n".join((WEB / f"{name}.{suffix}").read_text("utf-8") for name in names)


def _policy(style: str, script: str) -> str:
    return (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
