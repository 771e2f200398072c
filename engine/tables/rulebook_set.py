"""The rulebooks that one batch of worlds plays by. Each game's seed draws one of them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.configs.limits import MAX_SCENARIOS

from ..state.codes import NONE
from .rulebook import Rulebook, draw_among


class RulebookSet:
    """Its books have the same seats, features, actions and sizes. It is never changed once made."""

    def __init__(self, listed: Sequence[Rulebook], seeds: Sequence[int] | None = None) -> None:
        """A book with variants stands for them all, or for those that these `seeds` draw."""
        for index, book in enumerate(listed):
            if fault := _misfit(book, listed[0]):
                raise InputError(
                    f"scenario {index} of the list, {book.scenario.name}, does not fit with "
                    f"the first, {listed[0].scenario.name}: {fault}"
                )
        every = [(book, index) for book in listed for index in range(book.variant_count)]
        if len(every) > MAX_SCENARIOS:
            raise InputError(
                f"the list has {len(every):,} scenarios, counting each variant; "
                f"the limit is {MAX_SCENARIOS}"
            )
        self._given, self._count = (listed, seeds), len(every)
        drawn = range(len(every)) if seeds is None else {draw_among(len(every), s) for s in seeds}
        self._places = {draw: place for place, draw in enumerate(sorted(drawn))}
        self.books = books = tuple(Rulebook.variant(*every[draw]) for draw in self._places)
        for book in books:
            book.link_hooks()
        # A row for each book, as entries take them.
        self.table = books[0].table
        if len(books) > 1:
            self.table = np.concatenate([book.table.view(np.uint8) for book in books])
            self.table = self.table.view(books[0].table.dtype)
        self.curves = np.array([book.features.curves for book in books])
        self.nations = np.full((len(books), books[0].scenario.players), NONE, np.int64)
        for by_seat, book in zip(self.nations, books, strict=True):
            if book.scenario.nations:
                by_seat[:] = [book.nations.index(name) for name in book.scenario.nations]

    @cached_property
    def overview_curves(self) -> NDArray[np.float32]:
        return np.array([book.overview.curves for book in self.books])

    @cached_property
    def rule_values(self) -> NDArray[np.float32]:
        return np.array([list(book.rule_features.values()) for book in self.books], np.float32)

    def __reduce__(self) -> tuple[Any, ...]:
        return RulebookSet, self._given

    def __deepcopy__(self, _: Any) -> Self:
        return self

    def draw(self, seed: int) -> int:
        """The place in `books` of that of the game with this seed."""
        return self._places[draw_among(self._count, seed)]


def _misfit(book: Rulebook, first: Rulebook) -> str:
    if book is first:
        return ""
    if book.scenario.players != first.scenario.players:
        return (
            f"it has {book.scenario.players} players where the first has {first.scenario.players}"
        )
    for kind, names, wanted in (
        ("feature", book.feature_names, first.feature_names),
        ("action", book.action_names, first.action_names),
    ):
        for index, (own, other) in enumerate(zip_longest(names, wanted, fillvalue="nothing")):
            if own != other:
                return f"as {kind} {index} it has {own} where the first has {other}"
    return ""
