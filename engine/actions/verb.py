"""What a verb consists of. Each module of `verbs/` ends in its `DEFINITION`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from pydantic import Field

from fiefdom.configs.limits import MAX_POPULATION
from fiefdom.configs.schema.base import Settings, Whole
from fiefdom.configs.schema.scenario import Scenario

from ..jit.records import Array
from ..state.codes import Happening, Refusal, Verb
from ..state.layout import State
from ..state.rows import Aims, CityRow, OrderRow
from ..state.rules import Action, Rules

EVERY = -1  # building or unit, as bits
FIRST_POLITICAL = int(Verb.INVITE)


@dataclass(frozen=True)
class Stored:
    """Where an order's field goes in an `OrderRow`. A name is stored as its index in the game."""

    field: str
    kind: str = ""  # "place"; or of a name: "building", "unit", "technology", "resource" or "word"


Place = tuple[Whole, Whole]
Count = Annotated[Whole, Field(ge=1, le=MAX_POPULATION)]
Target = Annotated[Place, Stored("tile", "place")]
TroopCounts = Annotated[dict[str, Count], Field(min_length=1), Stored("troops", "unit")]


class BaseOrder(Settings):
    """An exact order. A subclass adds its `verb`, and fields that say where they are `Stored`."""

    city: Place

    def to_json(self) -> str:
        return self.model_dump_json()


class ActionTarget(NamedTuple):
    """A slot of a feature group."""

    group: str
    slot: int


class TableRow(NamedTuple):
    name: str
    verb: Verb
    subject: int = 0  # the building, unit, technology, slot, or resource given
    variant: int = 0  # the training amount, army preset, or resource received
    target: ActionTarget | None = None


@dataclass(frozen=True)
class VerbDefinition:
    """All but `order`, `rows` and `journal` are kernels.

    Legality depends only on the current city and its `Aims`, which its owner knows, so a mask leaks
    nothing. No reason from `check` may tell a player what they could not know.
    """

    order: type[BaseOrder]  # named as its member of `Verb` is
    rows: Callable[[Scenario], Iterable[TableRow]]  # none, unless the scenario has the verb
    allows: Callable[[Rules, CityRow, Aims, Action], bool]
    check: Callable[[Rules, State, CityRow, OrderRow], Refusal]  # an exact order
    apply: Callable[[Rules, State, CityRow, OrderRow], None]  # one that was legal when decoded
    # Its entries' wording, as in `game/history.py`. The replay page lists the first as the order.
    journal: Mapping[Happening, str] = field(default_factory=dict)
    # Sets the mask for all its rows at once. By default, `allows` is asked for each.
    mask: Callable[[Rules, CityRow, Aims, Array[int]], None] | None = None
    # Completes the order of a legal action. The verb and the subject are already there.
    decode: Callable[[Rules, CityRow, Aims, Action, OrderRow], None] | None = None
    reads_aims: bool = True  # or they need not be worked out before its action is decoded


@dataclass(frozen=True)
class PoliticalVerb:
    """A verb whose legality depends on other players, so that its kernels read the world.

    They may use only what `view/acquaintances.py` says that the player knows.
    """

    order: type[BaseOrder]
    key: str  # of `Game`, without which it has no such orders
    rows: Callable[[Scenario], Iterable[TableRow]]
    offer: Callable[[Rules, State, CityRow, Aims], None]  # marks its legal actions in the aims
    decode: Callable[[Rules, State, Aims, Action, OrderRow], None]  # the order has its city
    check: Callable[[Rules, State, CityRow, OrderRow], Refusal]
    apply: Callable[[Rules, State, CityRow, OrderRow], None]
    journal: Mapping[Happening, str]


def slot_rows(verb: Verb, **counts: int) -> Iterator[TableRow]:
    """A row for each slot of these groups. Their subjects count on through the groups."""
    targets = (
        ActionTarget(group, slot) for group, count in counts.items() for slot in range(count)
    )
    for index, target in enumerate(targets):
        name = f"{verb.name.lower()}:{target.group}{target.slot}"
        yield TableRow(name, verb, index, target=target)
