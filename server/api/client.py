"""The browser's client: the files in `web/`, after those that it shares with the replay page."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from fiefdom.viewer.page.render import WEB, joined_text

OWN = Path(__file__).parent.with_name("web")
SHARED = [
    *(WEB / "model" / f"{name}.js" for name in ("basics", "game")),
    *sorted(WEB.glob("map/*.js")),
    *(WEB / "ui" / f"{name}.js" for name in ("canvas", "dom", "tips", "words", "political-words")),
    WEB / "panels" / "report.js",
]
SCRIPTS = [*SHARED, *sorted(OWN.glob("*/*.js")), OWN / "main.js"]  # they share one scope
STYLES = [WEB / "styles" / f"{name}.css" for name in ("base", "panels", "controls", "politics")]
STYLES += sorted(OWN.glob("styles/*.css"))
router = APIRouter(include_in_schema=False)


@router.get("/")
async def page() -> Response:
    return HTMLResponse(_text(OWN / "index.html"))


@router.get("/client.js")
async def script() -> Response:
    return Response('"use strict";\n' + _text(*SCRIPTS), media_type="text/javascript")


@router.get("/client.css")
async def style() -> Response:
    return Response(_text(*STYLES), media_type="text/css")


@cache
def _text(*files: Path) -> str:
    return joined_text(files)
