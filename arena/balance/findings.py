"""The results in plain words. A claim is made only where the games leave no doubt of it.

That holds for "no difference" too: where an interval is wide, there were too few games to tell.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, permutations

from fiefdom.configs.schema.scenario import Scenario
from fiefdom.envs.sides import count_sides
from fiefdom.viewer.balance import (
    LITTLE_CHANGE,
    MECHANIC_NAMES,
    TOO_FEW_GAMES,
    amount,
    describe,
    is_usage,
    tally_in_words,
)

from .measures import SMALL
from .tables import Row, clear_wins

MANY_DRAWS = 0.05
MANY_TIMEOUTS = 0.5
RARE_ORDERS = 0.01  # for each seat and game
SHOWN = 8  # of a list in a sentence


@dataclass(frozen=True)
class Finding:
    topic: str  # seats, nations, agents, endings, usage, politics or differences
    warning: bool  # it is likely a flaw of the game
    text: str


def find(scenario: Scenario, agents: Sequence[str], tables: Row) -> list[Finding]:
    rivalry = [*_fairness(scenario, tables), *_rivalry(agents, tables)] * (scenario.players > 1)
    return [*rivalry, *_endings(scenario, tables), *_usage(agents, tables), *_politics(tables)]


def find_differences(first: str, differences: Sequence[Row]) -> Finding:
    results = _changes("results", [row for row in differences if not is_usage(row)])
    usage = _changes("use", [row for row in differences if is_usage(row)])
    return Finding("differences", False, " ".join([f"Against {first}.", *results, *usage]))


def _changes(topic: str, rows: Sequence[Row]) -> Iterator[str]:
    """What clearly changes, by the greatest factor first, and how much is left open."""

    def factor(row: Row) -> float:
        return float(abs(row["difference"]) / (abs(row["before"]) + abs(row["after"])))

    changes = [
        f"{describe(row)} {row['verdict']} from "
        f"{amount(row['measure'], row['before'])} to {amount(row['measure'], row['after'])}"
        for row in sorted((row for row in rows if row["clear"]), key=factor, reverse=True)
    ]
    if changes:
        text, unit = _listed(changes, "; "), " (orders for each seat and game)" * is_usage(rows[0])
        yield f"{text[0].upper()}{text[1:]}{unit}."
    verdicts, of = [row["verdict"] for row in rows], f"of the {len(rows)} measures of {topic}"
    if undecided := verdicts.count(TOO_FEW_GAMES):
        yield f"Too few games to tell for {undecided} {of}."
    if steady := verdicts.count(LITTLE_CHANGE):
        yield f"Any change is small in {steady} {of}."


def _fairness(scenario: Scenario, tables: Row) -> Iterator[Finding]:
    if scenario.goal:
        yield Finding("seats", False, "One seat plays for a goal, so seats differ by design.")
    elif scenario.joining:
        yield Finding("seats", False, "Some players join late, so seats differ by design.")
    elif len(set(scenario.teams or ())) > 1:
        yield Finding("seats", False, "The teams are unequal, so seats differ by design.")
    elif len(set(scenario.nations or ())) > 1:
        yield Finding("seats", False, "Nations are pinned, so seats differ as their nations do.")
    else:
        yield _favour("seat", tables["by_seat"])
    if scenario.placement.kind == "mirrored" and not scenario.nations:
        if len(scenario.game.nations) > 1:
            advice = "Both sides always have the same nations. To compare two, use --nations."
            yield Finding("nations", False, advice)
    elif len(tables["by_nation"]) > 1:
        yield _favour("nation", tables["by_nation"])


def _favour(key: str, rows: Sequence[Row]) -> Finding:
    clear = sorted((row for row in rows if row["clear"]), key=lambda row: -abs(row["mean_outcome"]))
    bound = max(max(-row["mean_outcome_low"], row["mean_outcome_high"]) for row in rows)
    unfair = any(abs(row["mean_outcome"]) > SMALL for row in clear)
    if unfair:
        text = f"The {key}s are unequal."
    elif bound > SMALL:
        text = (
            f"Too few games to tell whether the {key}s are fair: "
            f"a mean outcome may be up to {bound:.3f} from even."
        )
    else:
        text = f"The {key}s are fair: every mean outcome is within {bound:.3f} of even."
    outcomes = (
        f"{'seat ' * (key == 'seat')}{row[key]} {row['mean_outcome']:+.3f}" for row in clear
    )
    if clear:
        text += f" Clearly off even, between equal agents: {_listed(outcomes)}."
    return Finding(f"{key}s", unfair, text)


def _rivalry(agents: Sequence[str], tables: Row) -> Iterator[Finding]:
    wins, rest, ranked = clear_wins(tables["pairings"]), list(agents), []
    while best := [
        a for a in rest if len(rest) > 1 and all((a, b) in wins for b in rest if b != a)
    ]:
        ranked.append(best[0])
        rest.remove(best[0])
    if ranked:
        order = f" Of the rest, so does {', and then '.join(ranked[1:])}." if ranked[1:] else ""
        yield Finding("agents", False, f"{ranked[0]} beats every other agent.{order}")
    for a, b, c in tables["cycles"][:SHOWN]:
        yield Finding("agents", False, f"A cycle: {a} beats {b}, {b} beats {c}, and {c} beats {a}.")
    possible = wins | _open_wins(tables["pairings"])
    if len(agents) == 2 and not ranked:
        text = "Too few games to tell which agent is the stronger."
        level = f"The agents are level: each one's score is within {SMALL:.0%} of a half."
        yield Finding("agents", False, text if possible else level)
    elif len(agents) > 2 and not tables["cycles"]:
        if any({(a, b), (b, c), (c, a)} <= possible for a, b, c in permutations(agents, 3)):
            text = "Too few games to tell whether three agents beat each other in a cycle."
            yield Finding("agents", False, text)
        else:
            text = "No three agents beat each other in a cycle, so some plan may lack a counter."
            yield Finding("agents", True, text)


def _open_wins(pairings: Sequence[Row]) -> set[tuple[str, str]]:
    """Who may yet prove to beat whom, by more than a small margin."""
    unclear = [row for row in pairings if not row["clear"]]
    ahead = {(row["agent"], row["against"]) for row in unclear if row["score_high"] > 0.5 + SMALL}
    behind = {(row["against"], row["agent"]) for row in unclear if row["score_low"] < 0.5 - SMALL}
    return ahead | behind


def _endings(scenario: Scenario, tables: Row) -> Iterator[Finding]:
    shares = {row["ending"]: row["share"] for row in tables["endings"]}
    ways = _listed(f"{ending.replace('_', ' ')} ({share:.1%})" for ending, share in shares.items())
    text = f"Games last {tables['mean_steps']:,.0f} steps on average, and end by {ways}."
    slow = (
        shares.get("time", 0) > MANY_TIMEOUTS and count_sides(scenario) == 2 and not scenario.goal
    )
    yield Finding("endings", slow, text + " Most run to the clock." * slow)
    if tables["draw_rate"] >= MANY_DRAWS:
        yield Finding("endings", True, f"{tables['draw_rate']:.1%} of games have no sole winner.")


def _usage(agents: Sequence[str], tables: Row) -> Iterator[Finding]:
    usage, strongest = tables["usage"], tables["strongest"]
    if unused := [row for row in usage if not row["orders"]]:
        flaw = any(row["kind"] != "action" for row in unused)
        games = sum(row["games"] for row in tables["endings"])
        yield Finding("usage", flaw, f"In {games:,} games, no agent used {_by_kind(unused)}.")
    else:
        yield Finding("usage", False, "Every unit, building and kind of action is used.")
    if rare := [row for row in usage if 0 < row["orders"] < RARE_ORDERS]:
        yield Finding("usage", False, f"Under one seat in a hundred uses {_by_kind(rare)}.")
    own, common = agents.index(strongest), [row for row in usage if row["orders"] >= RARE_ORDERS]
    if spared := [row for row in common if not row["by_agent"][own]]:
        text = f"Against itself {strongest}, the strongest, does without {_by_kind(spared)}."
        yield Finding("usage", False, text)


def _politics(tables: Row) -> Iterator[Finding]:
    """A mechanic's first row says whether it was used. Protection works without being used."""
    unused = []
    for mechanic, own in groupby(tables.get("politics", ()), lambda row: row["mechanic"]):
        rows, name = list(own), MECHANIC_NAMES[mechanic]
        if rows[0]["mean"] or mechanic == "protection_seconds":
            figures = ", ".join(tally_in_words(row["name"], row["mean"]) for row in rows)
            yield Finding(
                "politics", False, f"{name.capitalize()}, on average for a game: {figures}."
            )
        else:
            unused.append(name)
    if unused:
        games = sum(row["games"] for row in tables["endings"])
        text = f"In {games:,} games, these rules never came into play: {_listed(unused)}."
        yield Finding("politics", True, text)


def _by_kind(rows: Sequence[Row]) -> str:
    names: dict[str, list[str]] = {}
    for row in rows:
        names.setdefault(row["kind"], []).append(row["name"])
    return "; ".join(
        f"the {_plural(kind) if own[1:] else kind} {_listed(own)}" for kind, own in names.items()
    )


def _plural(kind: str) -> str:
    return "technologies" if kind == "technology" else f"{kind}s"


def _listed(items: Iterable[str], between: str = ", ") -> str:
    every = list(items)
    more = f" and {len(every) - SHOWN} more" if len(every) > SHOWN else ""
    return between.join(every[:SHOWN]) + more
