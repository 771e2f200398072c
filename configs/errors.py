"""The errors that bad input raises. The command line prints them without a traceback."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

KeyPath = tuple[str | int, ...]


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""


class ConfigError(InputError):
    """A game, scenario or other settings file is wrong."""


class MissingExtraError(InputError, ImportError):
    """A feature needs an optional part of the package that is not installed."""


class WrongKeyError(ValueError):
    """Raised inside a schema's validator to blame one key below the model being checked."""

    def __init__(self, path: KeyPath, cause: str) -> None:
        super().__init__(cause)
        self.path = path


def fault_line(place: str, path: KeyPath, cause: str) -> str:
    """One line of an error message: where, which key, and why."""
    key = ".".join(f"{part!s:.80}" for part in path)
    return ": ".join(part for part in (place, key, cause) if part)


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a slip for."""
    folded = {one.casefold(): one for one in known}
    return next(map(folded.get, difflib.get_close_matches(str(name).casefold(), folded, n=1)), None)


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `kind`, with the near name or else the choices."""
    choices = list(known)
    if near := nearest(name, choices):
        return f"unknown {kind} {name!r:.80}; did you mean {near!r}?"
    shown = ", ".join(choices[:24]) + (", ..." if len(choices) > 24 else "")
    advice = f"choose from {shown}" if choices else "there are none"
    return f"unknown {kind} {name!r:.60}; {advice}"


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import inside the block into one line that names the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}: "
            f"run 'pip install \".[{extra}]\"' in your copy of Fiefdom"
        ) from error
