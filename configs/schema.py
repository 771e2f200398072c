"""What all settings classes share: strictness, field types, and errors that name the cause."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from fiefdom.configs.errors import ConfigError, KeyPath, WrongKeyError, nearest, unknown
from fiefdom.configs.limits import MAX_AMOUNT, MAX_ICON_LENGTH, MAX_NAME_LENGTH, MAX_SECONDS

SHOWN_ERRORS = 5


class Settings(BaseModel):
    """A frozen group of settings that refuses keys it does not know."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            require_known("key", data, cls.model_fields, ())
        return data


def require_known(kind: str, names: Iterable[str], known: Iterable[str], path: KeyPath) -> None:
    """Refuse the first of `names`, the keys or items at `path`, that is not among `known`."""
    choices = list(known)
    for index, name in enumerate(names):
        if name not in choices:
            key = name if isinstance(names, Mapping) else index
            raise WrongKeyError((*path, key), unknown(kind, str(name), choices))


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"expected a number, not {str(value).lower()}")
    return value


def _usable_name(name: str) -> str:
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise ValueError(f"a name has 1 to {MAX_NAME_LENGTH} characters")
    if not name.isprintable() or set(name) & set(".:,="):
        raise ValueError(f"the name {name!r} may hold no control character and none of . : , =")
    return name


def _usable_icon(icon: str) -> str:
    if not 0 < len(icon) <= MAX_ICON_LENGTH:
        raise ValueError(f"an icon is text of 1 to {MAX_ICON_LENGTH} characters, such as an emoji")
    # Joiners hold some emoji together. An emoji newer than this Python counts as unassigned, "Cn".
    kinds = {unicodedata.category(letter) for letter in icon.replace("\N{ZERO WIDTH JOINER}", "")}
    if kinds & {"Cc", "Cf", "Cs", "Zl", "Zp"}:
        raise ValueError(f"the icon {icon!r} may hold no control character")
    return icon


def _without_repeats(items: list[Any]) -> list[Any]:
    seen = set()
    for index, item in enumerate(items):
        if item in seen:
            raise WrongKeyError((index,), f"{item!r} is listed twice")
        seen.add(item)
    return items


class Merged(dict[Any, Any]):
    """Settings from several layers. `cleared` has the keys that had a value, and now have null."""

    cleared: frozenset[Any] = frozenset()


def _without_nulls(entries: Any) -> Any:
    """`name: null` removes an entry that an extended file defined.

    Any other null is a slip: YAML reads `{gold:80}` and `{gold: 1,000}` as holding a bare key.
    """
    if not isinstance(entries, Mapping):
        return entries
    kept = {name: entry for name, entry in entries.items() if entry is not None}
    cleared = entries.cleared if isinstance(entries, Merged) else frozenset()
    for name in entries:
        if name not in kept and name not in cleared:
            near = nearest(str(name), map(str, kept))
            advice = f"did you mean {near!r}?" if near else "write 'name: 1000.5', with no comma"
            raise WrongKeyError((name,), f"has no value, and is no entry to remove; {advice}")
    return kept


def limited_to(limit: int) -> BeforeValidator:
    """Refuse a list or mapping that has too many entries, before any of them is checked."""

    def check(entries: Any) -> Any:
        entries = _without_nulls(entries)
        if isinstance(entries, Mapping | list | tuple) and len(entries) > limit:
            raise ValueError(f"has {len(entries):,} entries; the limit is {limit:,}")
        return entries

    return BeforeValidator(check)


Item = TypeVar("Item")
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
Amount = Annotated[Whole, Field(ge=0, le=MAX_AMOUNT)]
Quantity = Annotated[Number, Field(ge=0, le=MAX_AMOUNT)]
Fraction = Annotated[Number, Field(ge=0, le=1)]
Seconds = Annotated[Whole, Field(ge=1, le=MAX_SECONDS)]
Name = Annotated[str, AfterValidator(_usable_name)]
Icon = Annotated[str, AfterValidator(_usable_icon)]  # for pictures; it has no effect on play
Distinct = Annotated[list[Item], AfterValidator(_without_repeats)]
Named = Annotated[dict[Name, Item], BeforeValidator(_without_nulls)]

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], data: Any, blame: str | Callable[[KeyPath, str], str]) -> Model:
    """Check `data`, or raise a `ConfigError` with a line for each fault.

    `blame` is the source's name, or a function that words the line from a key and its cause.
    """
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = [_fault(details) for details in error.errors()]
    lines = [
        fault_line(blame, path, cause) if isinstance(blame, str) else blame(path, cause)
        for path, cause in faults[:SHOWN_ERRORS]
    ]
    if len(faults) > SHOWN_ERRORS:
        lines.append(f"... and {len(faults) - SHOWN_ERRORS} more")
    raise ConfigError("\n".join(lines))


def fault_line(place: str, path: KeyPath, cause: str) -> str:
    """One line of an error message: where, which key, and why."""
    key = ".".join(f"{part!s:.80}" for part in path)
    return ": ".join(part for part in (place, key, cause) if part)


def _fault(details: Mapping[str, Any]) -> tuple[KeyPath, str]:
    # pydantic puts "[key]", and the tags of unions, among the keys. Our tags are bracketed too.
    path = tuple(key for key in details["loc"] if not str(key).startswith("["))
    cause = details.get("ctx", {}).get("error")
    if isinstance(cause, WrongKeyError):
        return path + cause.path, str(cause)
    if isinstance(cause, ValueError):
        return path, str(cause)
    if details["type"] == "missing":
        return path, "this key is required"
    message = details["msg"].replace("Input should", "should").replace(" after validation", "")
    if details["type"] in ("model_type", "dict_type"):
        message = "should be a mapping of keys to values"
    if details["type"] == "too_short":
        message = "needs at least one entry"
    given = details["input"]
    return path, message if isinstance(given, dict | list) else f"{message}, not {given!r:.60}"
