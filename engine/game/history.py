"""Reading the journal: each entry as plain values, and as a line of text."""

from dataclasses import dataclass
from typing import Any

from ..state.codes import NONE, Ending, Happening
from ..tables.rulebook import Rulebook
from .values import Place, optional, place

# What each happening puts in an entry. For armies, `place` is their home and `other_place` where
# they were sent. `resources` is always the change to the stock at `place`.
_WORDING = {
    Happening.STARTED: "{player} starts at {place} as {subject}",
    Happening.FOUNDED: "{player} founds {place}",
    Happening.FOUNDING_PAID: "{player} at {place} pays to found {other_place}",
    Happening.UPGRADE_ORDERED: "{player} at {place} orders {subject} up to {amount}",
    Happening.UPGRADED: "{player} at {place} has {subject} up to {amount}",
    Happening.DOWNGRADE_ORDERED: "{player} at {place} orders {subject} down to {amount}",
    Happening.DOWNGRADED: "{player} at {place} has {subject} down to {amount}",
    Happening.TRAINING_ORDERED: "{player} at {place} trains {troops}",
    Happening.EXCHANGED: "{player} at {place} exchanges",
    Happening.ATTACK_SENT: "{player} at {place} attacks {other_place} with {troops}, due {amount}",
    Happening.SUPPORT_SENT: "{player} at {place} sends {troops} to {other_place}, due {amount}",
    Happening.SUPPORT_ARRIVED: "{player} from {place} stations {troops} at {other_place}",
    Happening.HEADING_HOME: "{player} turns {troops} from {other_place} to {place}, due {amount}",
    Happening.RETURNED: "{player} at {place} has {troops} back from {other_place}",
    Happening.BATTLE: "{player} from {place} fights {other_player} at {other_place} and {result}",
    Happening.ATTACKERS_LOST: "{player}, attacking {place}, loses {troops}",
    Happening.DEFENDERS_LOST: "{player}, defending {place}, loses {troops}",
    Happening.WALL_BROKEN: "{player} at {place} has {subject} rammed down to {amount}",
    Happening.LOOTED: "{player} at {place} is looted by {other_player}",
    Happening.BOUNTY_PAID: "{player} at {place} is paid for {amount} kills at {other_place}",
    Happening.CAPTURED: "{player} captures {place} from {other_player}, spending {troops}",
    Happening.DISBANDED: "{troops} from {place} disband",
    Happening.EVENT_APPEARED: "{subject} appears at {place} with {troops}",
    Happening.EVENT_REGREW: "the guard at {place} regains {troops}",
    Happening.EVENT_GONE: "{subject} at {place} is gone",
    Happening.ELIMINATED: "{player} is out, in place {amount}",
    Happening.ENDED: "the game ends by {subject}",
    Happening.PLACE_EXPIRED: "the place for a player at {place} becomes a barrier",
    Happening.MAP_CLOSED: "the map closes at {place}",
    Happening.RESEARCH_ORDERED: "{player} at {place} researches {subject}, due {amount}",
    Happening.RESEARCHED: "{player} at {place} knows {subject}",
}
# What `subject` is an index into.
SUBJECTS = {
    Happening[happening]: kind
    for kind, happenings in {
        "nations": "STARTED FOUNDED",
        "buildings": "UPGRADE_ORDERED UPGRADED DOWNGRADE_ORDERED DOWNGRADED WALL_BROKEN",
        "events": "EVENT_APPEARED EVENT_GONE",
        "technologies": "RESEARCH_ORDERED RESEARCHED",
        "endings": "ENDED",
        "slots": "ATTACK_SENT SUPPORT_SENT SUPPORT_ARRIVED HEADING_HOME RETURNED BATTLE DISBANDED",
    }.items()
    for happening in happenings.split()
}


@dataclass(frozen=True)
class JournalEntry:
    second: int
    kind: str  # a `Happening`, in lower case
    player: int | None
    place: Place | None
    other_player: int | None
    other_place: Place | None
    subject: str | int | None  # the name of a thing or an ending; or an army's slot at home
    amount: int  # a level, second of arrival, count of kills or rank; 1 for a battle that was won
    resources: dict[str, int]
    troops: dict[str, int]

    def __str__(self) -> str:
        def who(player: int | None) -> str:
            return "the event" if player is None else f"player_{player}"

        words = vars(self) | {
            "player": who(self.player),
            "other_player": who(self.other_player),
            "troops": ", ".join(f"{count} {unit}" for unit, count in self.troops.items()) or "none",
            "result": "wins" if self.amount else "does not win",
        }
        change = ", ".join(f"{amount:+} {name}" for name, amount in self.resources.items())
        text = _WORDING[Happening[self.kind.upper()]].format_map(words)
        text += f" with {words['troops']}" if self.kind == "started" and self.troops else ""
        return f"{self.second:>6}  {text}" + (f" ({change})" if change else "")


def read_journal(book: Rulebook, rows: Any) -> list[JournalEntry]:
    return [
        JournalEntry(
            second=int(row["second"]),
            kind=Happening(row["happening"]).name.lower(),
            player=optional(row["player"]),
            place=_optional_place(row["tile"]),
            other_player=optional(row["other_player"]),
            other_place=_optional_place(row["other_tile"]),
            subject=name_subject(book, Happening(row["happening"]), int(row["subject"])),
            amount=int(row["amount"]),
            resources={key: n for key, n in book.name_amounts(row["resources"]).items() if n},
            troops=book.name_troops(row["troops"]),
        )
        for row in rows
    ]


def _optional_place(tile: int) -> Place | None:
    return None if tile == NONE else place(tile)


def name_subject(names: object, happening: Happening, subject: int) -> str | int | None:
    """`names` has the lists that `SUBJECTS` refers to, as a `Rulebook` does."""
    kind = SUBJECTS.get(happening)
    if kind == "endings":
        return Ending(subject).name.lower()
    if kind == "slots":
        return subject
    return kind and str(getattr(names, kind)[subject])
