"""The findings as Markdown and as pictures, from the fields of the experiment's JSON."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Any

from fiefdom.viewer.triangles import Cell, Panel, Shares, render_triangles

from .design import NAMED, PLAYERS, SETS, Parameters, Variant
from .findings import LEADERS, Fields
from .inference import FEWEST_REPEATS


def headlines(summary: Fields) -> list[str]:
    """The main findings, a paragraph each."""
    variants = summary["variants"]
    early = sum(one["ended_early"] for one in variants) / summary["games"]
    places = sorted(one["random_place"] for one in variants)
    return [
        f"Games: {len(variants)} x {summary['repeats']:,} (variants x repeats), with seed "
        f"{summary['seed']}. {early:.0%} ended before the time limit.",
        *_verdict(summary["hypothesis"], len(variants)),
        f"Random's place of {PLAYERS} by mean outcome: {places[0]} at best, {median(places):g} "
        f"in the median variant and {places[-1]} at worst.",
    ]


def write_up(summary: Fields) -> str:
    """All the findings. The `PLOTS` lie beside the page."""
    parts = [
        "# Fibich's experiment",
        "Fiefdom {version}, {scenario} with digest {scenario_digest}.".format_map(summary),
        *headlines(summary),
        *(f"![{name.removesuffix('.svg').replace('_', ' ')}]({name})" for name in PLOTS),
        "## His games beside ours\n\nBy his measure for each. Intervals are at 95%.",
        *(_beside(one, summary) for one in summary["reported"]),
        "## Each variant\n\nBy mean outcome. A star marks a significant gain over the all-rounder.",
        _table(map(_variant_row, summary["variants"])),
        "## The parameter sets\n\nBest first, by mean outcome over all games.",
        _table(map(_set_row, sorted(summary["sets"], key=lambda one: -one["mean_outcome"]))),
    ]
    return "\n\n".join(parts) + "\n"


def _verdict(test: Fields | None, variants: int) -> Iterator[str]:
    if test is None:
        yield f"The hypothesis is not tested: that takes {FEWEST_REPEATS} repeats or more."
        return
    yield (
        f"The hypothesis that none of the {SETS} sets is best in every variant is "
        f"{'supported' if test['supported'] else 'not shown'}: p = {test['p_value']:.2g}, "
        f"for set {test['hardest_to_refute']}, the hardest to refute."
    )
    yield (
        f"A variant's champion beats the all-rounder, set {test['all_rounder']}, by "
        f"{_interval(test, 'gain', '+.3f')} in outcome on average, and significantly in "
        f"{test['significant_gains']} of {variants}."
    )


def _beside(game: Fields, summary: Fields) -> str:
    leaders = [summary["sets"][player] for player in game["leaders"]]
    values = ", ".join(
        f"{name} {'/'.join(str(one[name]) for one in leaders)}" for name in Parameters._fields
    )
    rows = {
        "ended before the limit": ("yes", f"{game['ended_early']} of {summary['repeats']}"),
        "best parameters": (game["his_best"], f"the top {LEADERS}, best first: {values}"),
        "the champion's score": ("", _interval(game, "champion_score", ".1f")),
        "place of the set like his winners": ("", _interval(game, "his_winner_place", "d")),
        "Random's place": (game["his_random_place"], _interval(game, "random_place", "d")),
        "Random's score": ("", "{random_score:.2f}, tied with {random_ties} sets".format_map(game)),
    }
    title = f"{game['variant']}, by {game['measure'].replace('_', ' ')}"
    return _table({title: name, "his": his, "ours": ours} for name, (his, ours) in rows.items())


def _variant_row(one: Fields) -> Fields:
    return {
        "variant": one["variant"],
        "ended early": one["ended_early"],
        "champion": one["champion"],
        "its outcome": _interval(one, "champion_score", "+.2f"),
        "its gain": _interval(one, "gain", "+.2f") + (" \\*" if one["gain_significant"] else ""),
        "Random's place": _interval(one, "random_place", "d"),
    }


def _set_row(one: Fields) -> Fields:
    parameters = {name: one[name] for name in Parameters._fields}
    return {"set": one["player"], **parameters, "mean outcome": f"{one['mean_outcome']:+.3f}"}


def _interval(fields: Fields, name: str, form: str) -> str:
    value, low, high = (fields[name + suffix] for suffix in ("", "_low", "_high"))
    if low is None:
        return "" if value is None else format(value, form)
    return f"{value:{form}} ({low:{form}} to {high:{form}})"


def _table(rows: Iterable[Fields]) -> str:
    listed = list(rows)
    lines: list[Sequence[Any]] = [list(listed[0]), ["---"] * len(listed[0])]
    lines += [list(row.values()) for row in listed]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def best_parameters(summary: Fields) -> str:
    values = {shares: one["leaders_parameters"] for shares, one in _by_shares(summary).items()}
    panels = [
        Panel(name, {at: Cell(f"{own[name]:.0f}", own[name] / 100) for at, own in values.items()})
        for name in Parameters._fields
    ]
    legend = f"Each parameter's mean over the {LEADERS} sets with the best mean outcome"
    return _render(summary, "The best parameters in each game", legend, panels)


def random_place(summary: Fields) -> str:
    places = {shares: one["random_place"] for shares, one in _by_shares(summary).items()}
    cells = {
        at: Cell(str(place), (PLAYERS - place) / (PLAYERS - 1)) for at, place in places.items()
    }
    legend = "By mean outcome. 1 is best, and darker is better"
    return _render(summary, f"Random's place of {PLAYERS}", legend, [Panel("", cells)])


def champions(summary: Fields) -> str:
    variants, numbers, gains = _by_shares(summary), {}, {}
    most = max(0.01, *(one["gain"] or 0 for one in variants.values()))
    for at, one in variants.items():
        numbers[at] = Cell(str(one["champion"]), (one["gain"] or 0) / most, one["gain_significant"])
        if one["gain"] is not None:
            gains[at] = numbers[at]._replace(text=f"{100 * one['gain']:z.0f}")
    panels = [Panel("the champion's number", numbers), Panel("its gain in outcome, x 100", gains)]
    legend = "Darker is a larger gain, and a ring a significant one"
    return _render(summary, "Each game's champion against the all-rounder", legend, panels)


def _by_shares(summary: Fields) -> dict[Shares, Fields]:
    return {NAMED[one["variant"]]: one for one in summary["variants"]}


def _render(summary: Fields, title: str, legend: str, panels: list[Panel]) -> str:
    legend = f"{legend}. Games in each cell: {summary['repeats']:,}."
    corners = [f"{corner} game" for corner in Variant._fields]
    return render_triangles(title, legend, corners, panels)


PLOTS = {
    "best_parameters.svg": best_parameters,
    "champions.svg": champions,
    "random_place.svg": random_place,
}
