"""What all settings classes share: strictness, field types, and errors that name the cause."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from ..errors import ConfigError, KeyPath, WrongKeyError, fault_line, nearest, unknown
from ..limits import MAX_AMOUNT, MAX_ICON_LENGTH, MAX_NAME_LENGTH, MAX_SECONDS
from .numerals import check_count, check_number, check_quantity

SHOWN_ERRORS = 5
_INTEGER = TypeAdapter(int)


class Settings(BaseModel):
    """A frozen group of settings that refuses keys it does not know."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    if not TYPE_CHECKING:

        def __init__(self, /, **values: Any) -> None:
            try:
                super().__init__(**values)
            except ValidationError as error:
                raise explain_faults(error.errors(), type(self).__name__) from None

        __init__.__pydantic_base_init__ = True  # or pydantic would call it for each nested model

        def __setattr__(self, name: str, value: Any) -> None:
            raise ConfigError(
                f"{type(self).__name__}.{name} cannot be changed; make another, as with overrides"
            )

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

    Any other null is a slip: YAML reads `{gold:80}` as holding a bare key.
    """
    if not isinstance(entries, Mapping):
        return entries
    kept = {name: entry for name, entry in entries.items() if entry is not None}
    cleared = entries.cleared if isinstance(entries, Merged) else frozenset()
    for name in entries:
        if name not in kept and name not in cleared:
            advice = "give it one, which is {} for an entry with no settings"
            if ":" in str(name):
                advice = "put a space after the colon"
            elif near := nearest(str(name), map(str, kept)):
                advice += f", or did you mean {near!r}?"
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


def count_or(*words: str, most: int) -> PlainValidator:
    """A count from 1 to `most`, or one of `words`."""

    def check(value: Any) -> int | str:
        if isinstance(value, str) and value in words:
            return value
        value = check_count(value)
        with suppress(ValidationError):
            if 1 <= (count := _INTEGER.validate_python(value)) <= most:
                return count
        choices = " or ".join(map(repr, words))
        raise ValueError(f"expected a count from 1 to {most} or {choices}, not {value!r:.60}")

    return PlainValidator(check)


Item = TypeVar("Item")
Whole = Annotated[int, BeforeValidator(check_count)]
Number = Annotated[float, BeforeValidator(check_number)]
Amount = Annotated[Whole, Field(ge=0, le=MAX_AMOUNT)]
Quantity = Annotated[Number, Field(ge=0, le=MAX_AMOUNT)]
Strength = Annotated[Quantity, BeforeValidator(check_quantity)]
Fraction = Annotated[Number, Field(ge=0, le=1)]
Pace = Annotated[Number, Field(ge=0.001, le=10**6)]
Seconds = Annotated[Whole, Field(ge=1, le=MAX_SECONDS)]
Description = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]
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
        raise explain_faults(error.errors(), blame) from None


def explain_faults(
    errors: Iterable[Mapping[str, Any]], blame: str | Callable[[KeyPath, str], str]
) -> ConfigError:
    """pydantic's errors in plain words."""
    faults = [_fault(details) for details in errors]
    lines = [
        fault_line(blame, path, cause) if isinstance(blame, str) else blame(path, cause)
        for path, cause in faults[:SHOWN_ERRORS]
    ]
    if len(faults) > SHOWN_ERRORS:
        lines.append(f"... and {len(faults) - SHOWN_ERRORS} more")
    return ConfigError("\n".join(lines))


def _fault(details: Mapping[str, Any]) -> tuple[KeyPath, str]:
    # pydantic puts "[key]", and the tags of unions, among the keys. Our tags are bracketed too.
    path = tuple(key for key in details["loc"] if not str(key).startswith("["))
    cause = details.get("ctx", {}).get("error")
    if isinstance(cause, WrongKeyError):
        return path + cause.path, str(cause)
    if isinstance(cause, ValueError):
        return path, str(cause)
    if details["type"] == "missing":
        if path and isinstance(path[-1], int):
            return path[:-1], f"has too few items: {details['input']!r:.60}"
        return path, "this key is required"
    message = details["msg"].replace("Input should", "should").replace(" after validation", "")
    if details["type"] in ("model_type", "dict_type"):
        message = "should be a mapping of keys to values"
    if details["type"] == "too_short":
        message = "needs at least one entry"
    message = message.replace(", unable to parse string as an integer", "")
    message = message.replace(", unable to parse string as a number", "")
    given = details["input"]
    if details["type"] == "string_type" and isinstance(given, int | float | None):
        return path, "should be text; put in quotes what YAML reads as a number, true or null"
    if given is None:
        return path, f"has no value; it {message}"
    return path, message if isinstance(given, dict | list) else f"{message}, not {given!r:.60}"
