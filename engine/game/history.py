"""Reading the journal: each entry as plain values, and as a line of text."""

import re
from dataclasses import dataclass
from typing import Any

from ..actions.table import VERBS
from ..state.codes import NONE, Ending, Happening
from ..tables.rulebook import GameNames
from .values import Place, optional, place

# What each happening puts in an entry; the verbs word their own. `subject` goes by the word for its
# kind. An army's `place` is its {home}, its `subject` its slot there, and `other_place` its goal.
# `resources` is always the change to the stock at `place`.
WORDING = {
    Happening.STARTED: "{player} starts at {place} as {nation}",
    Happening.FOUNDED: "{player} founds {place}",
    Happening.SUPPORT_ARRIVED: "{player} from {home} stations {troops} at {other_place}",
    Happening.HEADING_HOME: "{player} turns {troops} from {other_place} to {home}, due {amount}",
    Happening.RETURNED: "{player} at {home} has {troops} back from {other_place}",
    Happening.BATTLE: "{player} from {home} fights {other_player} at {other_place} and {result}",
    Happening.ATTACKERS_LOST: "{player}, attacking {place}, loses {troops}",
    Happening.DEFENDERS_LOST: "{player}, defending {place}, loses {troops}",
    Happening.WALL_BROKEN: "{player} at {place} has {building} rammed down to {amount}",
    Happening.LOOTED: "{player} at {place} is looted by {other_player}",
    Happening.BOUNTY_PAID: "{player} at {place} is paid for {amount} kills at {other_place}",
    Happening.CAPTURED: "{player} captures {place} from {other_player}, spending {troops}",
    Happening.DISBANDED: "{troops} from {home} disband",
    Happening.EVENT_APPEARED: "{event} appears at {place} with {troops}",
    Happening.EVENT_REGREW: "the guard at {place} regains {troops}",
    Happening.EVENT_GONE: "{event} at {place} is gone",
    Happening.ELIMINATED: "{player} is out, in place {amount}",
    Happening.ENDED: "the game ends by {ending}",
    Happening.PLACE_EXPIRED: "the place for a player at {place} becomes a barrier",
    Happening.MAP_CLOSED: "the map closes at {place}",
    Happening.BETRAYED: "{player} at {place} betrays {other_player}, attacking {other_place}",
    Happening.WONDER_RAMMED: "{other_player} rams {building} at {place} down to {amount}",
    Happening.LOYALTY_LOWERED: "{other_player} lowers the loyalty of {place} to {amount}",
    Happening.PROTECTION_FORFEITED: "{player} at {place} gives up their protection",
} | {happening: text for verb in VERBS.values() for happening, text in verb.journal.items()}
_LISTS = {f"{{{word}}}": f"{word}s" for word in ("nation", "building", "event", "ending", "word")}
_LISTS |= {"{technology}": "technologies", "{home}": "slots"}
_WORDS = {*_LISTS, "{player}", "{other_player}", "{place}", "{other_place}", "{amount}", "{troops}"}
_PHRASES = {"{result}", "{about}"}
for _one in Happening:
    if _one not in WORDING or not {*re.findall("{.*?}", WORDING[_one])} <= _WORDS | _PHRASES:
        raise ImportError(f"{_one!r} needs a wording, which may use {', '.join(sorted(_WORDS))}")
# What `subject` is an index into.
SUBJECTS = {Happening.FOUNDED: "nations"} | {
    one: kind for one in Happening for word, kind in _LISTS.items() if word in WORDING[one]
}


@dataclass(frozen=True)
class JournalEntry:
    second: int
    kind: str  # such as "battle"
    player: int | None
    place: Place | None
    other_player: int | None
    other_place: Place | None
    subject: str | int | None  # the name of a thing or an ending; or an army's slot at home
    amount: int  # a level, second, loyalty, rank, or count of kills or loss; 1 for a won battle
    resources: dict[str, int]
    troops: dict[str, int]

    def __str__(self) -> str:
        def who(player: int | None) -> str:
            return "the event" if player is None else f"player_{player}"

        words = {word.strip("{}"): self.subject for word in _LISTS} | vars(self)
        words |= {
            "player": who(self.player),
            "other_player": who(self.other_player),
            "troops": ", ".join(f"{count} {unit}" for unit, count in self.troops.items()) or "none",
            "home": self.place,
            "result": "wins" if self.amount else "does not win",
            "about": f", about {self.other_place}" if self.other_place else "",
        }
        change = ", ".join(f"{amount:+} {name}" for name, amount in self.resources.items())
        text = WORDING[Happening[self.kind.upper()]].format_map(words)
        text += f" with {words['troops']}" if self.kind == "started" and self.troops else ""
        return f"{self.second:>6}  {text}" + (f" ({change})" if change else "")


def read_journal(names: GameNames, rows: Any) -> list[JournalEntry]:
    return [
        JournalEntry(
            second=int(row["second"]),
            kind=Happening(row["happening"]).name.lower(),
            player=optional(row["player"]),
            place=_optional_place(row["tile"]),
            other_player=optional(row["other_player"]),
            other_place=_optional_place(row["other_tile"]),
            subject=_name_subject(names, Happening(row["happening"]), int(row["subject"])),
            amount=int(row["amount"]),
            resources={key: n for key, n in names.name_amounts(row["resources"]).items() if n},
            troops=names.name_troops(row["troops"]),
        )
        for row in rows
    ]


def _optional_place(tile: int) -> Place | None:
    return None if tile == NONE else place(tile)


def _name_subject(names: GameNames, happening: Happening, subject: int) -> str | int | None:
    kind = SUBJECTS.get(happening)
    if kind == "endings":
        return Ending(subject).name.lower()
    if kind == "slots":
        return subject
    return kind and str(getattr(names, kind)[subject])
