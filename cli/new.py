"""`fiefdom new`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fiefdom.cli.common import JsonOption, emit_json
from fiefdom.configs.catalogue import ROOT
from fiefdom.configs.errors import InputError


class Kind(StrEnum):
    GAME = "game"
    SCENARIO = "scenario"
    AGENT = "agent"


SUFFIXES = {Kind.GAME: (".yaml", ".yml"), Kind.SCENARIO: (".yaml", ".yml"), Kind.AGENT: (".py",)}
FIRST_GAME = {
    Kind.GAME: "fiefdom match rule random --set game={}",
    Kind.SCENARIO: "fiefdom match rule random --scenario {}",
    Kind.AGENT: "fiefdom match {} random",
}


def new(
    kind: Annotated[Kind, typer.Argument(metavar="game|scenario|agent", help="What to write.")],
    path: Annotated[str, typer.Argument(metavar="PATH", help="Where. It must not exist yet.")],
    as_json: JsonOption = False,
) -> None:
    """Write a commented file to start from."""
    target = _with_suffix(Path(path), kind)
    _create(target, (ROOT / "templates" / f"{kind}{SUFFIXES[kind][0]}").read_bytes())
    word = f'"{target}"' if " " in str(target) else target
    print(f"Wrote {target}. Try it: {FIRST_GAME[kind].format(word)}")
    if as_json:
        emit_json({"kind": kind, "path": str(target)})


def _with_suffix(path: Path, kind: Kind) -> Path:
    if path.suffix in SUFFIXES[kind]:
        return path
    if path.suffix or path.name in ("", ".."):
        raise InputError(f"{path}: the {kind}'s file needs a name that ends in {SUFFIXES[kind][0]}")
    return path.with_suffix(SUFFIXES[kind][0])


def _create(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"cannot create {path}: {error.strerror}") from None
