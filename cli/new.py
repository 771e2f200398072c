"""`fiefdom new`."""

import os
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fiefdom.configs.catalogue import ROOT
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, atomic_write, quoted, user_path

from .common import JsonOption, emit_json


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
    target = _with_suffix(user_path(path), kind)
    _create(target, (ROOT / "templates" / f"{kind}{SUFFIXES[kind][0]}").read_bytes())
    print(f"Wrote {target}. Try it: {FIRST_GAME[kind].format(quoted(target))}")
    if as_json:
        emit_json({"kind": kind, "path": str(target)})


def _with_suffix(path: Path, kind: Kind) -> Path:
    if path.suffix in SUFFIXES[kind]:
        return path
    if path.suffix or path.name in ("", ".."):
        raise InputError(f"{path}: the {kind}'s file needs a name that ends in {SUFFIXES[kind][0]}")
    return path.with_suffix(SUFFIXES[kind][0])


def _create(path: Path, content: bytes) -> None:
    """If it fails, the folders that were made for it go too."""
    missing = [folder for folder in path.parents if not os.path.lexists(folder)]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path, FileKind("empty", rb"\Z")) as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"cannot create {path}: {error.strerror}") from None
    finally:
        for folder in missing:
            with suppress(OSError):  # which it is when the folder holds the file
                folder.rmdir()
