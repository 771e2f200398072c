"""The files that ship with the package, and finding a file from a name or a path."""

import os
import re
from pathlib import Path
from typing import Literal

from .errors import ConfigError, unknown

Kind = Literal["game", "scenario", "preset"]
ROOT = Path(__file__).parent
POLICIES = ROOT / "policies"


def versioned(name: str) -> str:
    """A bare name means version 0, for ever."""
    return name if re.search(r"-v\d+$", name) else f"{name}-v0"


def shipped(kind: Kind) -> dict[str, Path]:
    """The shipped files of `kind`, by versioned name."""
    return {path.stem: path for path in sorted((ROOT / f"{kind}s").glob("*.yaml"))}


def shipped_policies() -> dict[str, list[Path]]:
    """By the agent's versioned name: its files, each named for the scenario that it plays."""
    found: dict[str, list[Path]] = {}
    for file in sorted(POLICIES.glob("*/*.safetensors")):
        found.setdefault(file.parent.name, []).append(file)
    return found


def locate(kind: Kind, reference: str | Path, folder: Path = Path()) -> Path:
    """The file that `reference` means: a shipped name, else a path from `folder`."""
    files = shipped(kind)
    if isinstance(reference, str) and versioned(reference) in files:
        return files[versioned(reference)]
    path = folder / os.path.expanduser(reference)
    try:
        if path.is_file():
            return path
    except OSError as error:
        raise ConfigError(f"{path!s:.200}: {error.strerror}") from None
    if isinstance(reference, Path) or path.suffix or len(Path(reference).parts) > 1:
        raise ConfigError(f"{path}: no such {kind} file")
    raise ConfigError(unknown(kind, reference, [name.removesuffix("-v0") for name in files]))
