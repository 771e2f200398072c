"""The results in plain words. A claim is made only where the games leave no doubt of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fiefdom.arena.balance.tables import Row, clear_wins
from fiefdom.configs.scenario import Scenario
from fiefdom.envs.casting import count_sides
from fiefdom.viewer.balance import amount, describe

FAIR_OUTCOME = 0.05  # a seat or nation whose mean outcome is within this of 0 is fair enough
MANY_DRAWS = 0.05
MANY_TIMEOUTS = 0.5
RARE_ORDERS = 0.01  # for each seat and game
SHOWN = 8  # of a list in a sentence


@dataclass(frozen=True)
class Finding:
    topic: str  # seats, nations, agents, endings, usage or differences
    warning: bool  # it is likely a flaw of the game
    text: str


def find(scenario: Scenario, agents: Sequence[str], tables: Row) -> list[Finding]:
    rivalry = [*_fairness(scenario, tables), *_rivalry(agents, tables)]
    solo = scenario.players == 1
    return [*([] if solo else rivalry), *_endings(scenario, tables), *_usage(agents, tables)]


def find_differences(first: str, differences: Sequence[Row]) -> Finding:
    changes = [
        f"{describe(row)} {'rises' if row['difference'] > 0 else 'falls'} from "
        f"{amount(row['measure'], row['before'])} to {amount(row['measure'], row['after'])}"
        for row in differences
        if row["clear"]
    ]
    text = _listed(changes, "; ") or "nothing changes by more than chance could explain"
    return Finding("differences", False, f"Against {first}: {text}.")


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
    if not clear:
        bound = max(max(-row["mean_outcome_low"], row["mean_outcome_high"]) for row in rows)
        text = f"No {key} is clearly favoured. Every interval lies within {bound:.2f} of even."
        return Finding(f"{key}s", False, text)
    unfair = abs(clear[0]["mean_outcome"]) > FAIR_OUTCOME
    outcomes = (
        f"{'seat ' * (key == 'seat')}{row[key]} {row['mean_outcome']:+.3f}" for row in clear
    )
    verdict = "are unequal" if unfair else "differ slightly"
    text = f"The {key}s {verdict}, in mean outcome between equal agents: {_listed(outcomes)}."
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
    if len(agents) > 2 and not tables["cycles"]:
        text = (
            "No three agents clearly beat each other in a cycle, so some plan may lack a counter."
        )
        yield Finding("agents", True, text)
    elif len(agents) == 2 and not ranked:
        yield Finding("agents", False, "Neither agent clearly beats the other.")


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
        yield Finding("usage", flaw, f"No agent ever uses {_by_kind(unused)}.")
    else:
        yield Finding("usage", False, "Every unit, building and kind of action is used.")
    if rare := [row for row in usage if 0 < row["orders"] < RARE_ORDERS]:
        yield Finding("usage", False, f"Under one seat in a hundred uses {_by_kind(rare)}.")
    own, common = agents.index(strongest), [row for row in usage if row["orders"] >= RARE_ORDERS]
    if spared := [row for row in common if not row["by_agent"][own]]:
        text = f"Against itself {strongest}, the strongest, does without {_by_kind(spared)}."
        yield Finding("usage", False, text)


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
