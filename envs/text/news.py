"""What is new: the difference between what a player knew and what they know."""

from collections import Counter
from collections.abc import Iterator

from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.values import City, Report

from .politics.news import political_news
from .words import amounts, counted, finish_second, joined, section

MAX_NEWS = 24  # lines


def describe_news(before: KnownFacts, known: KnownFacts) -> str:
    """The most pressing first. It is empty if nothing has happened."""
    had, has = ({city.place: city for city in one.cities} for one in (before, known))
    kept = [(had[place], has[place]) for place in has if place in had]
    attacks = Counter(known.incoming) - Counter(before.incoming)
    fallen = before.players_alive - known.players_alive
    lines = [
        *(f"You lost the city {place}." for place in had if place not in has),
        *(f"You gained the city {place}." for place in has if place not in had),
        *(f"An attack from {one.source} set out for {one.target}." for one in attacks.elements()),
        *(_battle(report) for report in known.reports if report.second > before.second),
        *political_news(before, known),
        *(line for old, city in kept for line in _finished(old, city, known.second)),
        *_arrivals(before, known),
        fallen > 0 and f"{counted(fallen, 'player is', 'players are')} out.",
        *_sightings(before, known),
    ]
    return section("News:", lines, MAX_NEWS)


def _battle(report: Report) -> str:
    kind = "raid" if report.raid else "attack"
    whose = {
        "attacker": f"Your {kind} from {report.source} on {report.target}",
        "defender": f"Player {report.attacker}'s {kind} from {report.source} on your city "
        f"{report.target}",
        "supporter": f"Player {report.attacker}'s {kind} from {report.source} on "
        f"{report.target}, which you support,",
    }
    result = "succeeded" if report.attack_won else "failed"
    if not report.attack_won and not report.attackers_lost:
        result = "came through unharmed"  # scouts cannot win
    defenders = "Your support" if report.side == "supporter" else "Defenders"
    facts = joined(
        f"{whose[report.side]} {'captured it' if report.captured else result}",
        f"Attackers: {amounts(report.attackers)}; lost {amounts(report.attackers_lost, 'none')}",
        "Nobody came back to tell of the defenders"
        if report.defenders is None
        else f"{defenders}: {amounts(report.defenders, 'none')}; "
        f"lost {amounts(report.defenders_lost or {}, 'none')}",
        report.wall_before != report.wall_after
        and f"The wall fell from level {report.wall_before} to {report.wall_after}",
        report.loyalty is not None and f"The city's loyalty is {report.loyalty}",
        any(report.loot.values()) and f"Loot: {amounts(report.loot)}",
        by=". ",
    )
    return f"{facts}."


def _finished(old: City, city: City, now: int) -> Iterator[str]:
    for building, level in city.levels.items():
        if level != old.levels[building]:
            yield f"The {building} in {city.place} is now level {level}."
    for batch in old.training_queue:
        if finish_second(batch) <= now:
            yield f"{city.place} has finished training {batch.unit}."
    if old.study and old.study != city.study and old.study.technology in city.technologies:
        yield f"{city.place} has researched {old.study.technology}."


def _arrivals(before: KnownFacts, known: KnownFacts) -> Iterator[str]:
    homes = {city.place for city in known.cities}
    for army in before.armies:
        if army.mission == "return" and army.arrival_second <= known.second and army.home in homes:
            loot = f" with {amounts(army.loot)}" * any(army.loot.values())
            yield f"{amounts(army.troops)} came home to {army.home}{loot}."
    walking = {(one.home, one.support_slot) for one in before.armies if one.mission == "support"}
    for army in known.armies:
        if army.mission == "stationed" and (army.home, army.support_slot) in walking:
            yield f"Your support from {army.home} reached {army.target}."


def _sightings(before: KnownFacts, known: KnownFacts) -> Iterator[str]:
    earlier = *before.rivals, *before.events, *before.allies  # an ally may have become a rival
    seen = {(city.place, city.owner, city.event) for city in earlier}
    for city in (*known.rivals, *known.events):
        if (city.place, city.owner, city.event) not in seen:
            yield f"Newly seen at {city.place}: {city.event or f'a city of player {city.owner}'}."
