"""What a player knows now of politics. It is all in `KnownFacts.politics`."""

from collections.abc import Iterator, Sequence

from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.political_values import HeardWord, LeagueEntry, Politics
from fiefdom.engine.game.values import KnownCity, Place
from fiefdom.engine.mechanics.cities import FULL_LOYALTY

from ..words import amounts, by_name, counted, joined, players, section

MAX_LISTED = 8  # invitations, words, dealings or wonders
MAX_LEAGUE = 16  # lines of the league table
LEADERS = 5  # who are always among those


def describe_politics(scenario: Scenario, known: KnownFacts, rivals: Sequence[KnownCity]) -> str:
    """`rivals` are the cities that the position lists, the most pressing first."""
    if not (politics := known.politics):
        return ""
    now = known.second
    return joined(
        section("Your alliance:", _alliance(scenario, known, politics) if politics.league else ()),
        section("Invitations:", _invitations(politics, now), MAX_LISTED),
        section("Words heard:", _words(politics, now), MAX_LISTED),
        section("Past dealings:", _dealings(politics, now), MAX_LISTED),
        section("Wonders:", _wonders(scenario, politics), MAX_LISTED),
        section("League table:", _league(known, politics, rivals)),
        politics.prices and f"Market prices: {by_name(politics.prices)}",
        by="\n\n",
    )


def protection(known: KnownFacts, player: int | None) -> str:
    """Empty for a player who can be attacked."""
    if not known.politics or player is None or player not in known.politics.protected:
        return ""
    return f"protected for {known.politics.protected[player] - known.second} s more"


def enemies_of_the_alliance(known: KnownFacts) -> list[Place]:
    """The cities whose attacks on the player or an ally are under way, or are remembered."""
    if not known.politics:
        return []
    remembered = (one.attacked_from for one in known.politics.dealings.values())
    return [*(attack.source for attack in known.incoming), *filter(None, remembered)]


def capacity(scenario: Scenario, known: KnownFacts, home: Place) -> int:
    """What the merchants at home in one of the player's cities can carry."""
    shipments = scenario.game.shipments
    return known.politics.merchants[home] * shipments.load if known.politics and shipments else 0


def city_lines(scenario: Scenario, known: KnownFacts, home: Place) -> Iterator[str]:
    """For one of the player's cities."""
    if not (politics := known.politics):
        return
    if home in politics.loyalty:
        yield f"loyalty: {politics.loyalty[home]} of {FULL_LOYALTY}"
    if home in politics.merchants:
        room = capacity(scenario, known, home)
        yield f"merchants at home: {politics.merchants[home]}, who can carry {room}"
    for one in (one for one in politics.shipments if one.home == home):
        way = "returning from" if one.returning else "on the way to"
        yield (
            f"{counted(one.merchants, 'merchant')} {way} {one.target}, arriving in "
            f"{one.arrival_second - known.second} s with {amounts(one.cargo)}"
        )


def quoted(word: HeardWord) -> str:
    return joined(f'"{word.word}"', word.about and f"about {word.about}", by=" ")


def notice(entry: LeagueEntry, now: int) -> str:
    return f"notice runs out in {entry.leaves_second - now} s" if entry.leaves_second else ""


def _alliance(scenario: Scenario, known: KnownFacts, politics: Politics) -> Iterator[str]:
    own, wonder, now = politics.league[known.player], scenario.game.wonder, known.second
    for ally in (politics.league[seat] for seat in politics.allies):
        seconds = now - max(own.allied_second or 0, ally.allied_second or 0)
        short = wonder.tenure_seconds - seconds if wonder else 0
        yield f"player {ally.player}: " + joined(
            f"your ally for {seconds} s",
            short > 0 and f"{short} s short of sharing a wonder's win",
            ally.leaves_second and f"their {notice(ally, now)}",
        )
    if not politics.allies:
        yield "You have no allies."
    if own.leaves_second:
        yield f"Your {notice(own, now)}."


def _invitations(politics: Politics, now: int) -> Iterator[str]:
    for seat in politics.invitations:
        if until := politics.dealings[seat].their_invitation:
            yield f"from player {seat}, open for {until - now} s more"
    for seat, one in politics.dealings.items():
        if one.own_invitation:
            yield f"yours to player {seat}, open for {one.own_invitation - now} s more"


def _words(politics: Politics, now: int) -> Iterator[str]:
    """The newest first."""
    heard = [(seat, one.word) for seat, one in politics.dealings.items() if one.word]
    for seat, word in sorted(heard, key=lambda pair: -pair[1].second):
        yield f"player {seat} said {quoted(word)}, {now - word.second} s ago"


def _dealings(politics: Politics, now: int) -> Iterator[str]:
    """The latest quarrel first."""

    def latest(seat: int) -> int:
        one = politics.dealings[seat]
        return -max(one.attacked_second or 0, one.parted_second or 0)

    for seat in sorted(politics.dealings, key=latest):
        one = politics.dealings[seat]
        left = "you left them" if one.deserted else "they left you"
        facts = joined(
            one.attacked_second
            and f"attacked you or an ally {now - one.attacked_second} s ago, "
            f"from {one.attacked_from}",
            one.parted_second and f"{left} {now - one.parted_second} s ago",
            one.received and f"has shipped you {one.received} in all",
        )
        yield facts and f"player {seat}: {facts}"


def _wonders(scenario: Scenario, politics: Politics) -> Iterator[str]:
    if wonder := scenario.game.wonder:
        top = scenario.game.buildings[wonder.building].max_level
        for one in politics.wonders:
            yield f"{one.place}: player {one.owner}, level {one.level} of {top}"


def _league(known: KnownFacts, politics: Politics, rivals: Sequence[KnownCity]) -> Iterator[str]:
    """Of those who have a city. A long table is cut to the players who matter most to this one."""
    table = sorted((one for one in politics.league if one.cities), key=lambda one: -one.points)
    seats, points = [one.player for one in table], [one.points for one in table]
    wanted = (
        *(known.player, *seats[:LEADERS], *politics.allies, *politics.invitations),
        *(one.owner for one in politics.wonders[:MAX_LISTED]),
        *(city.owner for city in rivals),
        *seats,
    )
    shown = [seat for seat in dict.fromkeys(wanted) if seat in seats][:MAX_LEAGUE]
    for one in (one for one in table if one.player in shown):
        you = " (you)" * (one.player == known.player)
        yield f"{points.index(one.points) + 1}. player {one.player}{you}: " + joined(
            f"{counted(one.points, 'point')}, {counted(one.cities, 'city', 'cities')}",
            one.allies and f"allied with {players(one.allies)}",
            notice(one, known.second),
        )
    if len(table) > len(shown):
        yield f"... and {len(table) - len(shown)} more"
