"""Kernels that call the kernels of several verbs."""

from collections.abc import Callable, Mapping
from typing import Any

from ..jit.kernels import inlined

Arguments = tuple[Any, ...]


def switch(cases: Mapping[Any, Callable[..., Any]]) -> Callable[[int, Arguments], Any]:
    """It calls the case of a verb with some arguments, and raises if there is none."""
    (own, case), *others = cases.items()
    code, rest = int(own), switch(dict(others)) if others else None

    def last(verb: int, arguments: Arguments) -> Any:
        _ = (code,)[verb - code]  # an IndexError for any other: kernels have no `raise`
        return case(*arguments)

    def first(verb: int, arguments: Arguments) -> Any:
        return case(*arguments) if verb == code else rest(verb, arguments)  # type: ignore[misc]

    return inlined(first if rest else last)


def in_turn(first: Callable[..., None], *others: Callable[..., None]) -> Callable[..., None]:
    """It calls each of these kernels, which take the same four arguments."""
    if not others:
        return first
    rest = in_turn(*others)

    @inlined
    def call(one: Any, two: Any, three: Any, four: Any) -> None:
        first(one, two, three, four)
        rest(one, two, three, four)

    return call
