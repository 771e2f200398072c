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
STYLES = [
    WEB / "styles" / f"{name}.css" for name in ("base", "layout", "panels", "controls", "politics")
]
# The scripts share one scope. Others use these two as they load, and `main.js` starts the page.
_FIRST = [WEB / "model" / "basics.js", WEB / "model" / "views.js"]
SCRIPTS = [*_FIRST, *sorted({*WEB.glob("*/*.js")} - {*_FIRST}), WEB / "main.js"]


def render_page(replay: Replay) -> str:
    """The page's text. Write it as UTF-8."""
    style, script = joined_text(STYLES), '"use strict";\n' + joined_text(SCRIPTS)
    header, every = replay.header, detail_every(replay)
    return Template(joined_text([WEB / "page.html"])).substitute(
        policy=_policy(style, script),
        title=html.escape(f"{header.name}, seed {header.seed} · Fiefdom"),
        style=style,
        script=script,
        replay=pack(describe(replay) | {"detail_every": every}, page_tables(replay, every)),
    )


def joined_text(files: Iterable[Path]) -> str:
    return "\n".join(file.read_text("utf-8") for file in files)


def _policy(style: str, script: str) -> str:
    return (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
