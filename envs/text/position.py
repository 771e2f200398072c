"""What a player knows now: their cities and armies, the attacks on them, and their neighbours."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.game.knowledge import AlliedCity, IncomingAttack, KnownFacts
from fiefdom.engine.game.values import Army, City, Intel, KnownCity, Place, Report
from fiefdom.engine.game.view_values import View

from .politics import position as politics
from .words import amounts, by_name, counted, distance, finish_second, joined, section

MAX_LISTED = 12  # attacks, rivals, allies or event tiles


def describe_position(scenario: Scenario, known: KnownFacts, view: View | None = None) -> str:
    """With the player's `view`, a game with terrain also gives the routes that the view holds."""

    def neighbours(title: str, cities: Sequence[KnownCity]) -> str:
        lines = (_neighbour(scenario, known, view, city) for city in cities)
        return section(title, lines, MAX_LISTED)

    rivals = _by_urgency(scenario, known, known.rivals)
    return joined(
        _heading(scenario, known),
        section("Attacks on their way:", _incoming(known), MAX_LISTED),
        *(section(_title(known, city), _city(scenario, known, city)) for city in known.cities),
        neighbours("Rival cities:", rivals),
        section("Attackers out of sight:", _unseen_attackers(scenario, known), MAX_LISTED),
        neighbours("Allied cities:", _by_urgency(scenario, known, known.allies)),
        neighbours("Event tiles:", _by_urgency(scenario, known, known.events)),
        politics.describe_politics(scenario, known, rivals[:MAX_LISTED]),
        by="\n\n",
    )


def _by_urgency(
    scenario: Scenario, known: KnownFacts, cities: Sequence[KnownCity]
) -> list[KnownCity]:
    """Those in an attack that is under way, then those that lately attacked, then the nearest."""
    now = {place for attack in known.incoming for place in (attack.source, attack.target)}
    lately = {report.source for report in known.reports}

    def key(city: KnownCity) -> tuple[bool, bool, float]:
        ranges = (distance(scenario, own.place, city.place) for own in known.cities)
        return city.place not in now, city.place not in lately, min(ranges, default=0)

    return sorted(cities, key=key)


def _heading(scenario: Scenario, known: KnownFacts) -> str:
    steps = scenario.ending.steps
    end = f" of {steps * scenario.step_seconds}" if steps else ""
    team = f" of team {scenario.team_by_seat[known.player]}" if scenario.teams else ""
    points = counted(sum(city.points for city in known.cities), "point")
    shield = politics.protection(known, known.player)
    return (
        f"Second {known.second}{end}. You are player {known.player}{team}, with "
        f"{counted(len(known.cities), 'city', 'cities')} and {points}. "
        f"Players left: {known.players_alive}."
    ) + (f" You are {shield}." if shield else "")


def _incoming(known: KnownFacts) -> Iterator[str]:
    shown = [army for army in known.other_armies if army.mission == "attack"]  # without fog
    for attack in known.incoming:
        line = (
            f"from {attack.source} on {attack.target}, in {attack.arrival_second - known.second} s"
        )
        for army in shown:
            if IncomingAttack(army.arrival_second, army.home, army.target) == attack:
                line += f": {amounts(army.troops)}"
                shown.remove(army)
                break
        yield line


def _unseen_attackers(scenario: Scenario, known: KnownFacts) -> list[str]:
    """With hostile slots, an order may aim at these."""
    own = {city.place for city in known.cities}
    seen = own | {city.place for city in (*known.rivals, *known.allies)}
    sources = [attack.source for attack in known.incoming if attack.target in own]
    sources += [one.source for one in reversed(known.reports) if one.side == "defender"]
    sources += politics.enemies_of_the_alliance(known)
    return [
        joined(place, _defences(scenario, known, place), by=": ")
        for place in dict.fromkeys(sources if scenario.slots.hostile else ())
        if place not in seen
    ]


def _title(known: KnownFacts, city: City) -> str:
    ground = known.terrain.get(city.place)
    return joined(f"Your city {city.place}", city.nation, ground and f"on {ground}", by=", ") + ":"


def _city(scenario: Scenario, known: KnownFacts, city: City) -> Iterator[str]:
    now = known.second
    for name, held in city.stock.items():
        yield f"{name}: {held} of {city.storage[name]} storage, +{city.income[name]} an hour"
    yield f"population: {city.population} of {city.housing} housing"
    yield f"levels: {by_name(city.levels)}"
    yield f"troops at home: {amounts(city.garrison, 'none')}"
    if city.guests:
        yield f"support stationed here: {amounts(city.guests)}"
    if city.build_queue:
        full = " (full)" * (len(city.build_queue) == scenario.game.caps.build_queue)
        yield f"build queue{full}: " + ", ".join(
            f"{job.building} {job.change:+} done in {job.finish_second - now} s"
            for job in city.build_queue
        )
    if city.training_queue:
        yield "training: " + ", ".join(
            f"{one.count} {one.unit} done in {finish_second(one) - now} s"
            for one in city.training_queue
        )
    if city.technologies:
        yield f"technologies: {', '.join(city.technologies)}"
    if city.study:
        yield f"researching: {city.study.technology} done in {city.study.finish_second - now} s"
    yield from (_army(army, now) for army in known.armies if army.home == city.place)
    yield from politics.city_lines(scenario, known, city.place)


def _army(army: Army, now: int) -> str:
    due, support = f"arrives in {army.arrival_second - now} s", f"support {army.support_slot}"
    loot = f" with {amounts(army.loot)}" * any(army.loot.values())
    doing = {
        "attack": f"{'raid' if army.raid else 'attack'} on {army.target}, {due}",
        "support": f"{support} for {army.target}, {due}",
        "stationed": f"{support}, stationed in {army.target}",
        "return": f"returning from {army.target}{loot}, {due}",
    }
    return f"{doing[army.mission]}: {amounts(army.troops)}"


def _neighbour(scenario: Scenario, known: KnownFacts, view: View | None, city: KnownCity) -> str:
    ranges = [(distance(scenario, own.place, city.place), own.place) for own in known.cities]
    owner = f"player {city.owner}, {city.nation}, {counted(city.points, 'point')}"
    route = view and view.routes.get(city.place)
    return f"{city.place}: " + joined(
        city.event or owner,
        isinstance(city, AlliedCity) and f"troops of population {city.troop_population}",
        politics.protection(known, city.owner),
        ranges and "{:.1f} tiles from {}".format(*min(ranges)),
        view and route and f"a walk of {route:.1f} from {view.city.place}",
        _defences(scenario, known, city.place),
    )


def intel_on(scenario: Scenario, known: KnownFacts, place: Place) -> Intel | None:
    """What the player's last attack with survivors left behind or, without fog, what is there."""
    if city := next((one for one in known.other_cities if one.place == place), None):
        troops = Counter(city.garrison) + Counter(city.guests)
        walls = (n for name, n in city.levels.items() if scenario.game.buildings[name].protection)
        return Intel(known.second, dict(troops), max(walls, default=0), city.stock)
    if not (report := _last_report(known, place)):
        return None
    left = Counter(report.defenders) - Counter(report.defenders_lost)
    return Intel(report.second, dict(left), report.wall_after or 0, report.stock_left or {})


def _last_report(known: KnownFacts, place: Place) -> Report | None:
    reports = (one for one in reversed(known.reports) if one.target == place and one.stock_left)
    report = next(reports, None)
    return None if report is None or report.captured else report


def _defences(scenario: Scenario, known: KnownFacts, place: Place) -> str:
    if not (intel := intel_on(scenario, known, place)):
        return ""
    troops, stock = amounts(intel.troops, "no troops"), amounts(intel.stock, "no stock")
    facts = f"{troops}, wall level {intel.wall_level}, {stock}"
    if not scenario.fog:
        return f"it has {facts}"
    report = _last_report(known, place)
    loyalty = f", loyalty {report.loyalty}" if report and report.loyalty is not None else ""
    return f"{known.second - intel.second} s ago it had {facts}{loyalty}"
